// Makes the browser's Back button close a dialog, a menu or a sheet before it leaves the site.
//
// While one is open, the history has an extra entry. Going back from that entry presses Esc.

import { pressKey } from "./keys.js";

/** Whether the script itself is going back, to remove the entry. */
let isRemoving = false;
let wasCovered = false;

export function watchForBack() {
  addEventListener("popstate", () => {
    // Following a link to a pattern fires this event too.
    if (wasCovered && !isRemoving) pressKey("Escape", "Escape");
    isRemoving = false;
  });
}

/** @param {boolean} isCovered Whether there is something for Back to close. */
export function updateHistory(isCovered) {
  wasCovered = isCovered;
  if (isRemoving || isCovered === (history.state === "covered")) return;
  isRemoving = !isCovered;
  if (isCovered) history.pushState("covered", "");
  else history.back();
}
