// What the page tells the app, and what the app and other scripts ask of the page.

import { files } from "./files.js";
import { offerKeyboard, shareKeys } from "./keys.js";
import { isStorageOpen, keepChanges } from "./storage.js";

/** One byte more than the app reads of any file, so that it refuses a longer one itself. */
const MOST_BYTES = (256 << 20) + 1;

/** @type {(kind: string, text: string, ticket: number) => void} */
let hear = () => {};

/** @type {() => string | undefined} */
let figures = () => undefined;

/** @type {(isTyping: boolean) => void} */
let setTyping = () => {};

/** @type {(value?: undefined) => void} */
let announceFrame;

export const firstFrame = new Promise((resolve) => (announceFrame = resolve));

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {"file" | "link" | "text" | "trouble" | "job"} kind */
export const tell = (kind, text = "", ticket = 0) => hear(kind, text, ticket);

/**
 * @param {string[]} chords The keys that the app uses with Ctrl or Cmd, such as `shift+z`.
 * @param {typeof hear} listener @param {typeof figures} source
 */
export function connect(chords, listener, source) {
  [hear, figures] = [listener, source];
  shareKeys(chords);
  setTyping = offerKeyboard(element("board"), /** @type {HTMLInputElement} */ (element("keyboard")));
  if (isFramed()) waitToBeChosen();
  else firstFrame.then(() => element("board").focus());
  addEventListener("hashchange", () => {
    const link = takeLink();
    if (link) tell("link", link);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    handOver(event.dataTransfer?.files[0]);
  });
  // A hidden page gets no frames, and a phone may end it without a word. Told that the page is being
  // put away, Bevy runs one frame more, in which the app saves.
  document.addEventListener("visibilitychange", () => {
    dispatchEvent(new PageTransitionEvent(document.hidden ? "pagehide" : "pageshow", { persisted: true }));
  });
  if (!isStorageOpen()) {
    tell("trouble", "This browser blocks storage, so your work will be gone with the tab. Save it as a file");
  }
}

/** Until a frame is clicked, the keys, the wheel and swipes belong to the page around it. */
function waitToBeChosen() {
  const shield = element("shield");
  shield.hidden = false;
  shield.onclick = () => element("board").focus();
  element("board").addEventListener("focus", () => (shield.hidden = true));
  addEventListener("blur", () => (shield.hidden = false));
}

/** @param {string} title @param {boolean} isTyping */
export function endFrame(title, isTyping) {
  if (document.title !== title) document.title = title;
  announceFrame();
  setTyping(isTyping);
  // These only rename or delete, so nothing is lost if they fail.
  keepChanges().catch(() => {});
}

/** A screen reader says it. @param {string} text */
export function announce(text) {
  element("notice").textContent = text;
}

export const address = () => location.href.split("#")[0];

/** What follows the `#`. It leaves the address, so that reloading keeps what the visitor does next. */
export function takeLink() {
  const link = location.hash.slice(1);
  if (link) history.replaceState(null, "", address());
  return link || undefined;
}

export const isFramed = () => window !== top;

export const isHidden = () => document.hidden;

export const isMac = () => /Mac|iPhone|iPad/.test(navigator.platform);

export function pickFile() {
  const picker = Object.assign(document.createElement("input"), { type: "file" });
  picker.onchange = () => handOver(picker.files?.[0]);
  picker.click();
}

/** @param {File} [file] */
async function handOver(file) {
  if (!file) return;
  try {
    files.set(file.name, { bytes: new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer()), time: 0 });
    tell("file", file.name);
  } catch {
    tell("trouble", "The browser cannot read that. Is it a folder?");
  }
}

/** `then` gets nothing if the browser refuses. @param {(text?: string) => void} then */
export function readClipboard(then) {
  (async () => navigator.clipboard.readText())().then(then, () => then());
}

/** The same. @param {string} text @param {(written?: string) => void} then */
export function writeClipboard(text, then) {
  (async () => navigator.clipboard.writeText(text))().then(() => then(""), () => then());
}

/** @type {Map<number, (problem?: string) => void>} */
const unanswered = new Map();

let lastTicket = 0;

/** Opens a pattern, paused. Fails with the reason if it cannot. @param {string} text @returns {Promise<void>} */
export async function load(text) {
  await firstFrame;
  return new Promise((resolve, reject) => {
    unanswered.set(++lastTicket, (problem) => (problem ? reject(new Error(problem)) : resolve()));
    tell("text", String(text), lastTicket);
  });
}

/** @param {number} ticket @param {string} [problem] */
export function answer(ticket, problem) {
  unanswered.get(ticket)?.(problem);
  unanswered.delete(ticket);
}

/** The object that `lifescope run --stats` prints, or `null` before the first frame. */
export const stats = () => JSON.parse(figures() ?? "null");
