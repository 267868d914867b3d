// Sends the page's events to the app, and provides what the app and other scripts ask of the page.

import { updateHistory, watchForBack } from "./back.js";
import { connectControls, updateControls } from "./controls.js";
import { element, isFramed } from "./device.js";
import { files } from "./files.js";
import { shareKeys } from "./keys.js";
import { watchForLeaving } from "./leaving.js";
import { listen, tell } from "./messages.js";
import { keepChanges } from "./storage.js";
import { connectTyping, updateTyping } from "./typing.js";

/**
 * How things stand after a frame. See `PageStatus` in src/app/platform/page_input.rs.
 * @typedef {Parameters<typeof updateControls>[0] & Parameters<typeof updateTyping>[0]
 *   & { title: string } & Record<"hasFocus" | "isCovered" | "hasWork", boolean>} Status
 */

/** One byte more than the app reads of any file, so that it refuses a longer one itself. */
const MOST_BYTES = (256 << 20) + 1;

/** @type {Status | undefined} */
let status;

let hasAskedToPersist = false;

/** @type {() => string | undefined} */
let figures = () => undefined;

/** @type {(value?: undefined) => void} */
let announceFrame;

export const firstFrame = new Promise((resolve) => (announceFrame = resolve));

/** @type {(value?: undefined) => void} */
let resolveReady;

export const ready = new Promise((resolve) => (resolveReady = resolve));

/** The app calls this after each frame in which no board is on its way. */
export const announceReady = () => resolveReady();

/**
 * Connects the page to the app, which calls this once as it starts.
 * @param {string[]} chords The keys that the app uses with Ctrl or Cmd, such as `shift+z`.
 * @param {import("./messages.js").Listener} listener Receives the page's messages.
 * @param {typeof figures} source Returns the board's statistics as JSON.
 */
export function connect(chords, listener, source) {
  figures = source;
  listen(listener);
  shareKeys(chords, () => status?.hasFocus === true);
  connectControls();
  watchForLeaving(() => status?.hasWork === true);
  connectTyping();
  if (isFramed()) {
    waitToBeChosen();
  } else {
    firstFrame.then(() => element("board").focus());
    watchForBack();
  }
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
}

/** Leaves the keys, the wheel and swipes to the page around an iframe, until it is clicked. */
function waitToBeChosen() {
  const shield = element("shield");
  shield.hidden = false;
  shield.onclick = () => element("board").focus();
  element("board").addEventListener("focus", () => (shield.hidden = true));
  addEventListener("blur", () => (shield.hidden = false));
  // For a mouse, the shield leaves the bottom bar free.
  addEventListener("wheel", (event) => shield.hidden || event.stopPropagation(), { capture: true, passive: true });
}

/** The app calls this after each frame. @param {string} json A `Status`. */
export function endFrame(json) {
  /** @type {Status} */
  const now = JSON.parse(json);
  if (document.title !== now.title) document.title = now.title;
  // Safari erases a site's data after a week without a visit. Firefox asks the user, so this waits
  // until there is something to lose.
  if (now.hasWork && !hasAskedToPersist && !isFramed()) {
    hasAskedToPersist = true;
    navigator.storage?.persist?.().catch(() => {});
  }
  status = now;
  announceFrame();
  updateTyping(now);
  updateControls(now);
  // A frame shares its history with the page around it.
  if (!isFramed()) updateHistory(now.isCovered);
  keepChanges();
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

export function pickFile() {
  // WebKit loses the pick of a field that is not in the document.
  const picker = /** @type {HTMLInputElement} */ (element("picker"));
  picker.value = "";
  picker.onchange = () => handOver([...(picker.files ?? [])]);
  picker.click();
}

/** Reads picked or dropped files, and then tells the app to open them all. @param {File[]} chosen */
async function handOver(chosen) {
  // Rule tables go first, because the patterns that come with them need them.
  chosen.sort((a, b) => Number(b.name.endsWith(".rule")) - Number(a.name.endsWith(".rule")));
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
