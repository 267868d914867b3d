// Tests of messages and of finding a past. The positions of controls are read off the screenshots.

import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";

import { visit } from "./suite.js";
import { DESKTOP, UPRIGHT } from "./visit.js";

/** @typedef {import("./visit.js").Point} Point */

/** @satisfies {Record<string, Point>} */
const ON_PHONE = { write: [217, 710], writeIt: [55, 302], copyLink: [95, 654] };
/** An H has 17 dots and an I has 11. Each dot is two gliders at first, and then a pond. */
const DOTS = 17 + 11;

visit("a greeting is written by touch, and its link plays it", UPRIGHT, async (open) => {
  const tab = await open("#pattern=block&paused");
  await tab.waitForStats((stats) => stats.population === 4);
  await tab.tap(ON_PHONE.write);
  await tab.waitForFrames(10);
  await tab.page.keyboard.insertText("Hi");
  await tab.waitForFrames(10);
  await tab.screenshot("touch-write");
  await tab.tap(ON_PHONE.writeIt);
  await tab.waitForStats((stats) => stats.population === 8 * DOTS && stats.height === 6 * 7 + 4);
  await tab.tap(ON_PHONE.copyLink);
  await tab.waitForNotice(/Copied the link/);
  const link = await tab.page.evaluate(() => navigator.clipboard.readText());
  assert.match(link, /#pattern=msg\.[\w-]{1,20}$/);

  await tab.page.goto(`${link}&paused`);
  await tab.waitForStats((stats) => stats.generation === 0 && stats.population === 10 * DOTS);
});

visit("undo leaves a first visitor's greeting where it is", DESKTOP, async (open) => {
  const tab = await open(`#pattern=msg.${deflateSync("gHi").toString("base64url")}&paused`);
  await tab.waitForStats((stats) => stats.population === 10 * DOTS);
  await tab.press("Control+z");
  await tab.waitForFrames(10);
  assert.equal((await tab.stats()).population, 10 * DOTS);
});

visit("a past is found in a worker, and plays up to the pattern", DESKTOP, async (open) => {
  const tab = await open("#pattern=pulsar&paused");
  const pulsar = await tab.waitForStats((stats) => stats.population === 48);
  await tab.press(";");
  await tab.waitForFrames(10);
  await tab.press("Enter");
  await tab.waitForStats((stats) => stats.population > 49);
  await tab.screenshot("past");
  await tab.press("Space");
  const present = await tab.waitForStats((stats) => stats.generation === 1);
  assert.deepEqual([present.population, present.x, present.y], [48, pulsar.x, pulsar.y]);
});
