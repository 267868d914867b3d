// Decides which keys are left to the browser, and connects a phone's on-screen keyboard to the app.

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

/**
 * A phone shows its keyboard only for an HTML field, so an invisible one takes the focus and passes
 * on what is typed. Returns a function to call with whether the app has a text field in focus.
 * @param {HTMLElement} canvas @param {HTMLInputElement} field
 */
export function offerKeyboard(canvas, field) {
  // The field is padded, so that there is always something for Backspace to delete.
  const PADDING = " ".repeat(200);
  let [isTouched, isTyping, before] = [false, false, PADDING];

  const takeFocus = () => {
    if (!isTouched || !isTyping || document.activeElement === field) return;
    field.value = before = PADDING;
    field.focus();
  };

  // An on-screen keyboard rewrites whole words and reports no keys, so the change in the field's
  // text is replayed as key presses.
  field.oninput = () => {
    const [old, now] = [[...before], [...field.value]];
    let same = 0;
    while (same < old.length && old[same] === now[same]) same++;
    old.slice(same).forEach(() => pressKey("Backspace", "Backspace"));
    now.slice(same).forEach((letter) => pressKey(letter));
    before = field.value;
  };
  field.onkeydown = ({ key }) => void (key === "Enter" && pressKey(key, key));
  // The app receives the paste event itself, so the field must not type the text again.
  field.onpaste = (event) => event.preventDefault();
  addEventListener("blur", (event) => event.relatedTarget === field && event.stopPropagation(), true);
  canvas.addEventListener("pointerdown", (event) => (isTouched = event.pointerType !== "mouse"));
  // An iPhone lets a script focus a field only during a touch.
  canvas.addEventListener("pointerup", takeFocus);

  /** @param {boolean} hasField */
  return (hasField) => {
    if (hasField === isTyping) return;
    isTyping = hasField;
    // egui's own hidden field would take the focus, and the keyboard with it.
    document.getElementById("egui_text_agent")?.setAttribute("disabled", "");
    if (isTyping) takeFocus();
    else if (document.activeElement === field) canvas.focus();
  };
}
