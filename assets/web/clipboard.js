// Reads and writes the clipboard, which a browser may refuse.

import { element } from "./device.js";

/** A longer text would make the page too slow to show it. */
const LONGEST_SHOWN = 1 << 20;

/**
 * Calls `then` with the clipboard's text, or with nothing if the browser refuses.
 * @param {(text?: string) => void} then
 */
export function readClipboard(then) {
  (async () => navigator.clipboard.readText())().then(then, () => then());
}

/**
 * Writes to the clipboard, and calls `then` with `""`. If the browser refuses, as it does over plain
 * http, this shows the text for the user to copy, and calls `then` with nothing.
 * @param {string} text @param {(written?: string) => void} then
 */
export async function writeClipboard(text, then) {
  const isWritten = await (async () => navigator.clipboard.writeText(text))().then(() => true, () => false);
  if (!isWritten && text.length <= LONGEST_SHOWN) {
    const field = /** @type {HTMLTextAreaElement} */ (element("text-to-copy"));
    field.value = text;
    /** @type {HTMLDialogElement} */ (element("copy")).showModal();
    field.select();
  }
  then(isWritten ? "" : undefined);
}
