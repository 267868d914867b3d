// Measures and draws a line of text with the browser's fonts, for what the app's own fonts lack.

/** @type {CanvasRenderingContext2D | undefined} */
let shared;

/** Returns a cleared canvas's context. @param {number} fontSize In pixels. */
function contextFor(fontSize, width = 1, height = 1) {
  shared ??= /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d", { willReadFrequently: true })
  );
  Object.assign(shared.canvas, { width, height });
  shared.font = `${fontSize}px system-ui, sans-serif`;
  return shared;
}

/** @param {string} text @param {number} fontSize */
export const textWidth = (text, fontSize) => contextFor(fontSize).measureText(text).width;

/**
 * Returns an image's RGBA bytes. The text's baseline begins at `x`, `y`.
 * @param {string} text @param {number} fontSize @param {string} colour
 * @param {number} width @param {number} height @param {number} x @param {number} y
 */
export function drawText(text, fontSize, colour, width, height, x, y) {
  const context = contextFor(fontSize, width, height);
  context.fillStyle = colour;
  context.fillText(text, x, y);
  return new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
}
