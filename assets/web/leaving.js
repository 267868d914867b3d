// Saves when the page is hidden or closed, and asks before a closing tab would lose work.

import { finishSaves } from "./jobs.js";
import { isAllKept } from "./storage.js";

let isClosing = false;

/** While this holds, the app saves at once. */
export const isHidden = () => document.hidden || isClosing;

/** @param {"pagehide" | "pageshow"} type */
const pretend = (type) => dispatchEvent(new PageTransitionEvent(type, { persisted: true }));

/** A hidden page gets no frames. A `pagehide` event makes Bevy run one more, in which the app saves. */
function saveNow() {
  // The app begins no save while an earlier one is under way.
  finishSaves();
  pretend("pagehide");
  finishSaves();
}

/** @param {() => boolean} hasWork */
export function watchForLeaving(hasWork) {
  // A phone may end a hidden page without warning.
  document.addEventListener("visibilitychange", () => (document.hidden ? saveNow() : pretend("pageshow")));
  addEventListener("beforeunload", (event) => {
    if (!document.hidden) {
      isClosing = true;
      saveNow();
      isClosing = false;
      pretend("pageshow");
    }
    if (hasWork() && !isAllKept()) event.preventDefault();
  });
}
