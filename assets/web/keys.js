// Decides which keys are left to the browser.

import { element } from "./device.js";

const EDITING = /^(Arrow\w+|Backspace|Delete|Home|End|Enter|Control|Meta|Shift|Alt)$/;

/** Has the app see a key being pressed and released. @param {string} key */
export function pressKey(key, code = "") {
  for (const type of ["keydown", "keyup"]) element("board").dispatchEvent(new KeyboardEvent(type, { key, code }));
}

/**
 * Keeps the browser's own shortcuts from reaching the canvas, which would swallow them.
 * @param {string[]} chords The keys that the app uses with Ctrl or Cmd, such as `shift+z`.
 * @param {() => boolean} hasFocus Says whether any of the app's controls has the keyboard focus.
 */
export function shareKeys(chords, hasFocus) {
  /** @param {KeyboardEvent} event */
  const isOurs = ({ key, code, ctrlKey, metaKey, shiftKey, altKey }) => {
    if (/^F\d+$|^Browser/.test(key)) return key === "F1";
    // Shift+Tab leaves the canvas from before its first control. The app itself passes Tab on.
    if (key === "Tab" && shiftKey && !hasFocus()) return false;
    // Alt types characters on a Mac, and with Ctrl on Windows.
    if (altKey) return !metaKey && (ctrlKey || !/^(Arrow\w+|Home|d)$/.test(key));
    if ((!ctrlKey && !metaKey) || EDITING.test(key)) return true;
    const letter = /^[a-z]$/i.test(key) ? key : code.replace("Key", "");
    const chord = (shiftKey ? "shift+" : "") + letter.toLowerCase();
    // Only the browser's own paste may read the clipboard without asking.
    return chord !== "v" && chords.includes(chord);
  };
  addEventListener("keydown", (event) => isOurs(event) || event.stopPropagation(), true);
}
