// Tests of rule tables and Larger than Life in the site's workers, its storage and its links.

import assert from "node:assert/strict";

import { EMPTY, ON_DESKTOP, site, visit } from "./suite.js";
import { DESKTOP, Visit, eventually } from "./visit.js";

/** Each cell takes its west neighbour's state, so a pattern moves east by one cell a generation. */
const DRIFT = `@RULE Drift
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
${[..."cnesw"].map((name) => `var ${name}={0,1,2}`).join("\n")}
c,n,e,s,w,w
`;
const PATTERN = "x = 3, y = 1, rule = Drift\nA.B!\n";

/** @param {number} generation */
const driftedTo = (generation) => ({ generation, population: 2, x: generation, y: 0, width: 3, height: 1, rule: "Drift" });

/** @param {Visit} tab @param {number} generation */
async function jump(tab, generation) {
  await tab.press("g", ...String(generation), "Enter");
  return tab.waitForStats((stats) => stats.generation === generation);
}

visit("a board keeps its table through a jump and a reload", DESKTOP, async (open) => {
  const tab = await open(EMPTY);
  await tab.load(PATTERN + DRIFT);
  assert.deepEqual(await jump(tab, 1e9), driftedTo(1e9));
  await tab.page.reload();
  await tab.waitForStart();
  assert.deepEqual(await tab.stats(), driftedTo(1e9));
  assert.deepEqual(await jump(tab, 2e9), driftedTo(2e9));
});

visit("a table that was opened alone serves a later pattern, whose link opens without it", DESKTOP, async (open) => {
  const tab = await open(EMPTY);
  await tab.load(DRIFT);
  await eventually(async () => Object.keys(await tab.storedFiles()).some((path) => path.endsWith("Drift.rule")));
  await tab.page.reload();
  await tab.waitForStart();
  await tab.load(PATTERN);
  await tab.click(ON_DESKTOP.share);
  await tab.waitForFrames(10);
  await tab.click(ON_DESKTOP.copyLink);
  await tab.waitForNotice(/Copied a link/);
  const link = await tab.page.evaluate(() => navigator.clipboard.readText());

  const stranger = await site.browser.newContext(DESKTOP);
  const other = await Visit.begin(stranger, link);
  await other.waitForStart();
  const stats = await other.waitForStats((stats) => stats.rule === "Drift");
  assert.deepEqual(stats, driftedTo(stats.generation));
  await stranger.close();
});

for (const order of ["before", "after"]) {
  visit(`a pattern that is dropped ${order} its table opens`, DESKTOP, async (open) => {
    const tab = await open(EMPTY);
    /** @type {[string, string][]} */
    const files = [["pair.rle", PATTERN], ["Drift.rule", DRIFT]];
    await tab.drop(order === "before" ? files : files.reverse());
    assert.deepEqual(await tab.waitForStats((stats) => stats.population > 0), driftedTo(0));
  });
}

visit("one cell fills its neighbourhood of range 20", DESKTOP, async (open) => {
  const tab = await open(EMPTY);
  await tab.load("x = 1, y = 1, rule = R20,C0,M0,S0..0,B1..1,NM\no!");
  const { population, width } = await jump(tab, 1);
  assert.deepEqual([population, width], [41 * 41, 41]);
});
