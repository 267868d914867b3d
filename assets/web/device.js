// What the app needs to know of the device and the browser's window.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export const isFramed = () => window !== top;

export const isMac = () => /Mac|iPhone|iPad/.test(navigator.platform);

export const isTouchFirst = () => matchMedia("(hover: none)").matches;

/** An iPhone has no full screen, and a frame has it only if its page allows. */
export const hasFullScreen = () => Boolean(document.fullscreenEnabled);

/** @type {"off" | "asked for" | "on" | "refused"} */
let fullScreen = "off";

/**
 * Enters or leaves full screen. Returns whether it is still wanted, which it is not once the user or
 * the browser has ended it.
 * @param {boolean} isWanted
 */
export function syncFullScreen(isWanted) {
  const hasEnded = fullScreen === "refused" || (fullScreen === "on" && !document.fullscreenElement);
  if (hasEnded || (fullScreen === "on" && !isWanted)) {
    if (document.fullscreenElement) document.exitFullscreen();
    fullScreen = "off";
    return false;
  }
  if (isWanted && fullScreen === "off") {
    fullScreen = "asked for";
    document.documentElement.requestFullscreen().then(() => (fullScreen = "on"), () => (fullScreen = "refused"));
  }
  return isWanted;
}
