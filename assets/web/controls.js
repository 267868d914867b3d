// The page's own controls and texts, for screen readers, which cannot see into the canvas.

import { element } from "./device.js";
import { tell } from "./messages.js";

const slider = () => /** @type {HTMLInputElement} */ (element("speed"));

export function connectControls() {
  element("play").onclick = () => tell("play");
  element("step").onclick = () => tell("step");
  slider().oninput = () => tell("speed", slider().value);
}

/** @param {{ description: string, isPlaying: boolean, speed: string, speedPosition: number }} status */
export function updateControls({ description, isPlaying, speed, speedPosition }) {
  for (const [id, text] of [["description", description], ["play", isPlaying ? "Pause" : "Play"]]) {
    if (element(id).textContent !== text) element(id).textContent = text;
  }
  const spoken = `${speed} generations a second`;
  if (slider().ariaValueText !== spoken) Object.assign(slider(), { ariaValueText: spoken, value: speedPosition });
}

export const focusControls = () => element("play").focus();

/** Has a screen reader say the text. @param {string} text */
export function announce(text) {
  element("notice").textContent = text;
}
