// What the tests in Chromium share. Importing this starts the server and the browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Visit, openSite } from "./visit.js";

export const site = await openSite();
after(site.close);

export const EMPTY = "#pattern=x%3D0%2Cy%3D0%0A!&paused";

/** Controls in the `DESKTOP` window. @satisfies {Record<string, import("./visit.js").Point>} */
export const ON_DESKTOP = {
  slowSpeed: [315, 575],
  fastSpeed: [500, 575],
  share: [890, 34],
  menu: [966, 34],
  fullScreen: [800, 497],
  saveGif: [255, 508],
  copyLink: [490, 508],
};

/**
 * Defines a test with a browser profile of its own, in which no tab may have a fault.
 * @param {string} name @param {import("playwright-core").BrowserContextOptions} device
 * @param {(open: (link?: string) => Promise<Visit>, profile: import("./visit.js").Profile) => Promise<void>} body
 */
export function visit(name, device, body) {
  test(name, async (t) => {
    const profile = await site.browser.newContext({ serviceWorkers: "block", ...device, permissions: ["clipboard-read", "clipboard-write"] });
    t.after(() => profile.close());
    /** @type {Visit[]} */
    const tabs = [];
    await body(async (link = "") => {
      const tab = await Visit.begin(profile, site.address + link);
      tabs.push(tab);
      await tab.waitForStart();
      if (link === EMPTY) await tab.waitForStats((stats) => stats.population === 0);
      return tab;
    }, profile);
    assert.deepEqual(tabs.flatMap((tab) => tab.faults), []);
  });
}

/** Draws a row of cells, and returns the board's figures. @param {Visit} tab @param {number} length In pixels. */
export async function drawRow(tab, length) {
  await tab.drag([300, 250], [300 + length, 250]);
  const stats = await tab.waitForStats((stats) => stats.population > 2);
  assert.deepEqual([stats.width, stats.height], [stats.population, 1]);
  return stats;
}

/** @param {Visit} tab @param {number} cells */
export const hasStoredRow = async (tab, cells) =>
  Object.values(await tab.storedFiles()).some((text) => text.includes(`\n${cells}o!`));
