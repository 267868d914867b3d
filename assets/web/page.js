// Sends the page's events to the app, and provides what the app and other scripts ask of the page.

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

/** @type {(value?: undefined) => void} */
let resolveReady;

export const ready = new Promise((resolve) => (resolveReady = resolve));

/** The app calls this after each frame in which no board is on its way. */
export const announceReady = () => resolveReady();

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Sends a message to the app. @param {"file" | "link" | "text" | "drop" | "trouble" | "job"} kind */
export const tell = (kind, text = "", ticket = 0) => hear(kind, text, ticket);

/**
 * Connects the page to the app, which calls this once as it starts.
 * @param {string[]} chords The keys that the app uses with Ctrl or Cmd, such as `shift+z`.
 * @param {typeof hear} listener Receives the page's messages.
 * @param {typeof figures} source Returns the board's statistics as JSON.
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
    const text = event.dataTransfer?.getData("text/plain");
    if (event.dataTransfer?.files.length) handOver([...event.dataTransfer.files]);
    else if (text) tell("drop", text);
  });
  // A hidden page gets no frames, and a phone may end it without warning. A `pagehide` event makes
  // Bevy run one more frame, in which the app saves.
  document.addEventListener("visibilitychange", () => {
    dispatchEvent(new PageTransitionEvent(document.hidden ? "pagehide" : "pageshow", { persisted: true }));
  });
  if (!isStorageOpen()) {
    tell("trouble", "This browser blocks storage, so your work will be gone with the tab. Save it as a file");
  }
}

/** Leaves the keys, the wheel and swipes to the page around an iframe, until it is clicked. */
function waitToBeChosen() {
  const shield = element("shield");
  shield.hidden = false;
  shield.onclick = () => element("board").focus();
  element("board").addEventListener("focus", () => (shield.hidden = true));
  addEventListener("blur", () => (shield.hidden = false));
}

/** The app calls this after each frame. @param {string} title @param {boolean} isTyping */
export function endFrame(title, isTyping) {
  if (document.title !== title) document.title = title;
  announceFrame();
  setTyping(isTyping);
  // Changes made outside a job only rename or delete files, so no work is lost if they fail.
  keepChanges().catch(() => {});
}

/** Has a screen reader say the text. @param {string} text */
export function announce(text) {
  element("notice").textContent = text;
}

export const address = () => location.href.split("#")[0];

/**
 * Returns the URL's fragment and removes it from the address bar, so that a reload resumes the
 * visitor's work instead of opening the link again. A frame keeps it, as a part of its identity.
 */
export function takeLink() {
  const link = location.hash.slice(1);
  if (link && !isFramed()) history.replaceState(null, "", address());
  return link || undefined;
}

const isFramed = () => window !== top;

/** Returns the address of the page around a frame, as far as the frame may know it. */
function hostAddress() {
  try {
    return parent.location.href.split("#")[0];
  } catch {
    return document.referrer;
  }
}

/** @type {string | undefined} */
let identity;

/** A frame is known by its page, its place in that page, and the link that it began with. */
export function frameIdentity() {
  if (!isFramed()) return undefined;
  const place = Array.from({ length: parent.length }, (_, index) => parent[index]).indexOf(window);
  return (identity ??= `${hostAddress()} ${place} ${location.hash}`);
}

export const isHidden = () => document.hidden;

export const isMac = () => /Mac|iPhone|iPad/.test(navigator.platform);

export function pickFile() {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  picker.onchange = () => handOver([...(picker.files ?? [])]);
  picker.click();
}

/** Reads picked or dropped files, and then tells the app to open them all. @param {File[]} chosen */
async function handOver(chosen) {
  const reads = await Promise.allSettled(chosen.map((file) => file.slice(0, MOST_BYTES).arrayBuffer()));
  for (const [index, read] of reads.entries()) {
    const { name } = chosen[index];
    if (read.status === "fulfilled") {
      files.set(name, { bytes: new Uint8Array(read.value), time: 0 });
      tell("file", name);
    } else {
      tell("trouble", `The browser cannot read ${name}. Is it a folder?`);
    }
  }
}

/**
 * Calls `then` with the clipboard's text, or with nothing if the browser refuses.
 * @param {(text?: string) => void} then
 */
export function readClipboard(then) {
  (async () => navigator.clipboard.readText())().then(then, () => then());
}

/**
 * Writes to the clipboard. Calls `then` with `""`, or with nothing if the browser refuses.
 * @param {string} text @param {(written?: string) => void} then
 */
export function writeClipboard(text, then) {
  (async () => navigator.clipboard.writeText(text))().then(() => then(""), () => then());
}

/** The calls of `load` in progress, by ticket. @type {Map<number, (problem?: string) => void>} */
const unanswered = new Map();

let lastTicket = 0;

/**
 * Opens a pattern, paused. The promise is rejected with the reason if it cannot be opened.
 * @param {string} text @returns {Promise<void>}
 */
export async function load(text) {
  await ready;
  return new Promise((resolve, reject) => {
    unanswered.set(++lastTicket, (problem) => (problem ? reject(new Error(problem)) : resolve()));
    tell("text", String(text), lastTicket);
  });
}

/** Settles the promise of a call of `load`. @param {number} ticket @param {string} [problem] */
export function answer(ticket, problem) {
  unanswered.get(ticket)?.(problem);
  unanswered.delete(ticket);
}

/** Returns the object that `lifescope run --stats` prints, or `null` before the first frame. */
export const stats = () => JSON.parse(figures() ?? "null");
