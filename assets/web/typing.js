// Lets on-screen keyboards and input methods type into the app. They work only with an HTML field,
// so an invisible one takes the focus while the app has a text field in focus, and passes on the keys.

import { element } from "./device.js";
import { pressKey } from "./keys.js";

/** A rectangle on the page. @typedef {Record<"left" | "top" | "right" | "bottom", number>} Rect */

/** The field is padded, so that there is always something for Backspace to delete. */
const PADDING = " ".repeat(200);
const MAX_TAP_MOVEMENT = 10;
/** How long the app has to focus the text field that was tapped, in milliseconds. */
const FOCUS_TIMEOUT = 2000;

const field = () => /** @type {HTMLInputElement} */ (element("keyboard"));

/** The field's text, as far as it has been passed on. */
let passedOn = PADDING;
let isTyping = false;

/** @type {Rect[]} */
let textFields = [];

function resetField() {
  field().value = passedOn = PADDING;
}

function takeFocus() {
  if (document.activeElement === field()) return;
  resetField();
  field().focus({ preventScroll: true });
}

function returnFocusUnlessTyping() {
  if (!isTyping && document.activeElement === field()) element("board").focus();
}

/**
 * Input methods rewrite whole words and report no keys, so the change in the field's text is
 * replayed as key presses.
 */
function passOnText() {
  const old = [...passedOn];
  const now = [...field().value];
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  old.slice(same).forEach(() => pressKey("Backspace", "Backspace"));
  now.slice(same).forEach((character) => pressKey(character));
  passedOn = field().value;
}

/** Passes on a key, unless it changes the field's text. @param {KeyboardEvent} event */
function passOnKey(event) {
  const { type, key, ctrlKey, metaKey, altKey } = event;
  // Safari marks the Enter that ends a composition only by this key code.
  const isComposing = event.isComposing || event.keyCode === 229 || key === "Dead";
  // Ctrl with Alt is how Windows reports AltGr.
  const isCharacter = [...key].length === 1 && !metaKey && (!ctrlKey || altKey);
  const isBackspace = key === "Backspace" && !ctrlKey && !metaKey && !altKey;
  if (type === "keydown") {
    if (key === "Tab") event.preventDefault();
    if (isComposing) return;
    if (passedOn.length < 2) resetField();
    if (isCharacter || isBackspace) return;
    event.preventDefault();
  }
  element("board").dispatchEvent(new KeyboardEvent(type, event));
}

export function connectTyping() {
  field().oninput = passOnText;
  field().onkeydown = field().onkeyup = passOnKey;
  // The app receives the paste event itself, so the field must not type the text again.
  field().onpaste = (event) => event.preventDefault();
  addEventListener("blur", (event) => event.relatedTarget === field() && event.stopPropagation(), true);

  let pressedAt = { x: 0, y: 0 };
  element("board").addEventListener("pointerdown", ({ x, y }) => (pressedAt = { x, y }));
  // An iPhone shows its keyboard only if the focus moves during the touch, before the app's frame.
  element("board").addEventListener("pointerup", ({ x, y }) => {
    const isTap = Math.hypot(x - pressedAt.x, y - pressedAt.y) < MAX_TAP_MOVEMENT;
    const isOnField = textFields.some(({ left, top, right, bottom }) => x >= left && x <= right && y >= top && y <= bottom);
    if (isTyping || (isTap && isOnField)) {
      takeFocus();
      setTimeout(returnFocusUnlessTyping, FOCUS_TIMEOUT);
    }
  });
}

/** @param {{ textFields: Rect[], focusedField: Rect | null }} status */
export function updateTyping(status) {
  textFields = status.textFields;
  // An input method shows its choices beside the field.
  const { left = 0, bottom = 0 } = status.focusedField ?? {};
  field().style.translate = `${left}px ${Math.min(bottom, innerHeight) - 8}px`;
  if (isTyping === (status.focusedField !== null)) return;
  isTyping = !isTyping;
  // egui's own hidden field would take the focus, and the keyboard with it.
  document.getElementById("egui_text_agent")?.setAttribute("disabled", "");
  if (isTyping) takeFocus();
  else returnFocusUnlessTyping();
}
