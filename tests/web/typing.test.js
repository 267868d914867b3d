// Tests of typing and of text in any script. The positions of controls are read off the screenshots.

import assert from "node:assert/strict";

import { visit } from "./suite.js";
import { DESKTOP, UPRIGHT, eventually } from "./visit.js";

/** @typedef {import("./visit.js").Point} Point */
/** @typedef {import("./visit.js").Visit} Visit */

/** @satisfies {Record<string, Point>} */
const ON_DESKTOP = { share: [890, 34], caption: [550, 437], savePng: [370, 508] };
/** @satisfies {Record<string, Point>} */
const ON_PHONE = { patterns: [225, 33], search: [200, 355], generationCounter: [260, 765] };

/** @param {Visit} tab */
const hasKeyboard = (tab) => tab.page.evaluate(`document.activeElement.id === "keyboard"`);

/** Types as an input method does: it shows each draft, and then commits `text`. @param {Visit} tab @param {string[]} drafts @param {string} text */
async function compose(tab, drafts, text) {
  for (const draft of drafts) {
    await tab.devtools.send("Input.imeSetComposition", { text: draft, selectionStart: draft.length, selectionEnd: draft.length });
  }
  await tab.page.keyboard.insertText(text);
  await tab.waitForFrames();
}

/**
 * Returns the mean column of a PNG's red pixels, and that of its blue ones.
 * @param {Visit} tab @param {Buffer} png @returns {Promise<number[]>}
 */
function redAndBlueColumns(tab, png) {
  return tab.page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(image.width, image.height).getContext("2d"));
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    /** @type {number[][]} */
    const [reds, blues] = [[], []];
    for (let index = 0; index < data.length / 4; index++) {
      const [red, green, blue] = data.subarray(4 * index);
      if (red > 200 && green < 110) reds.push(index % image.width);
      if (blue > 180 && red < 60 && green < 160) blues.push(index % image.width);
    }
    return [reds, blues].map((columns) => columns.reduce((sum, column) => sum + column, 0) / columns.length);
  }, [...png]);
}

visit("an input method types a caption, which shows in the window and in the picture", DESKTOP, async (open) => {
  const tab = await open("#pattern=block&paused");
  await tab.waitForStats((stats) => stats.population === 4);
  await tab.click(ON_DESKTOP.share);
  await tab.click(ON_DESKTOP.caption);
  await eventually(() => hasKeyboard(tab));
  await compose(tab, ["s", "sh", "sheng ming"], "生命");
  // Read from the right, the red square comes first.
  await compose(tab, [], " ب🟥ب🟦ب");
  const screenshot = await tab.screenshot("caption");
  const { bytes } = await tab.download(() => tab.click(ON_DESKTOP.savePng));
  for (const png of [screenshot, bytes]) {
    const [red, blue] = await redAndBlueColumns(tab, png);
    assert.ok(red > blue + 10, `red at ${red}, blue at ${blue}`);
  }
});

visit("an input method and the editing keys work together in a field", DESKTOP, async (open) => {
  const tab = await open("#pattern=blinker&paused");
  await tab.waitForStats((stats) => stats.population === 3);
  await tab.press("g");
  await eventually(() => hasKeyboard(tab));
  await tab.press(..."999", "Control+a", ..."145", "ArrowLeft", "Backspace");
  await compose(tab, ["e", "er", "er san"], "2");
  // Tab belongs to the input method while it composes, and must not take the focus away.
  await tab.devtools.send("Input.imeSetComposition", { text: "san", selectionStart: 3, selectionEnd: 3 });
  await tab.press("Tab");
  await compose(tab, [], "3");
  await tab.press("Enter");
  await tab.waitForStats((stats) => stats.generation === 1235);
  // The keys belong to the board again.
  await tab.press(".");
  await tab.waitForStats((stats) => stats.generation === 1236);
});

visit("a phone's keyboard types into a field", UPRIGHT, async (open) => {
  const tab = await open("#pattern=blinker&paused");
  await tab.waitForStats((stats) => stats.population === 3);
  await tab.tap(ON_PHONE.generationCounter);
  await eventually(() => hasKeyboard(tab));
  await tab.page.keyboard.insertText("1239");
  await tab.press("Backspace");
  await tab.screenshot("touch-typing");
  await tab.press("Enter");
  await tab.waitForStats((stats) => stats.generation === 123);
});

visit("a tap on a text field raises the keyboard during the touch, as an iPhone demands", UPRIGHT, async (open) => {
  const tab = await open("#pattern=blinker&paused");
  await tab.page.evaluate(`window.focusAtLifting = []; addEventListener("pointerup", () => focusAtLifting.push(document.activeElement.id))`);
  await tab.tap(ON_PHONE.patterns);
  await tab.screenshot("touch-search");
  await tab.tap(ON_PHONE.search);
  assert.deepEqual(await tab.page.evaluate("focusAtLifting"), ["board", "keyboard"]);
  await tab.press(..."pulsar", "Enter");
  await tab.waitForStats((stats) => stats.population === 48);
});
