// Tests of Catagolue's soups, and of a hunt that searches them in workers.

import assert from "node:assert/strict";

import { goHunting, storedSoups } from "./hunting.js";
import { visit } from "./suite.js";
import { DESKTOP, UPRIGHT, eventually } from "./visit.js";

visit("a link opens a soup by its name", DESKTOP, async (open) => {
  const tab = await open("#pattern=soup:D2_+1/abc&paused");
  // The SHA-256 of "abc" has 120 ones, of which 9 are in the row that the mirror leaves in place.
  const soup = await tab.waitForStats((stats) => stats.population === 2 * 120 - 9);
  assert.deepEqual([soup.width, soup.height], [16, 31]);
});

visit("a hunt begins by touch, and its finds are kept", UPRIGHT, async (open) => {
  const tab = await open("#pattern=block&paused");
  await tab.waitForStats((stats) => stats.population === 4);
  await goHunting(tab);
  await eventually(async () => (await storedSoups(tab)) > 500);
  await tab.screenshot("touch-hunt");
  assert.match((await tab.storedFiles())["stored/field-guide.toml"], /finds\.xq4_153\]\ncount = 0\nsearched = [1-9]/);
});
