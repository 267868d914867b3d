// Starts a hunt on a phone, and reads how far it has come. The positions are read off the screenshots.

/** @typedef {import("./visit.js").Point} Point */
/** @typedef {import("./visit.js").Visit} Visit */

/** @satisfies {Record<string, Point>} */
const ON_PHONE = { panel: [225, 33], guide: [203, 300], goHunting: [70, 436] };

/** @param {Visit} tab */
export async function goHunting(tab) {
  for (const control of Object.values(ON_PHONE)) {
    await tab.waitForFrames(10);
    await tab.tap(control);
  }
}

/** Returns the number of soups that the stored field guide has counted. @param {Visit} tab */
export async function storedSoups(tab) {
  const guide = (await tab.storedFiles())["stored/field-guide.toml"] ?? "";
  return Number(/^soups = (\d+)/m.exec(guide)?.[1] ?? 0);
}
