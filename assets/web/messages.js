// Sends messages from the page to the app. `receive_message` in browser/page.rs reads them.

/** @typedef {"file" | "folder" | "link" | "text" | "drop" | "trouble" | "storage" | "play" | "step" | "speed" | "job"} Kind */
/** @typedef {(kind: Kind, text: string, ticket: number) => void} Listener */

/** The messages that were sent before the app began to listen. @type {Parameters<Listener>[]} */
const early = [];

/** @type {Listener} */
let listener = (...message) => void early.push(message);

/** @param {Kind} kind */
export const tell = (kind, text = "", ticket = 0) => listener(kind, text, ticket);

/** @param {Listener} app */
export function listen(app) {
  listener = app;
  for (const message of early.splice(0)) app(...message);
}
