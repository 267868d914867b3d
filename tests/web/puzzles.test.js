// Tests of puzzles on a phone, and of the daily puzzle. The positions of controls are read off the screenshots.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";

import { visit } from "./suite.js";
import { DESKTOP, SIDEWAYS, UPRIGHT, eventually } from "./visit.js";

/** @typedef {import("./visit.js").Point} Point */

/** @param {string} path From the project's folder. */
const readProjectFile = (path) => readFile(new URL(`../../${path}`, import.meta.url), "utf8");

/** @param {import("./visit.js").Visit} tab @param {string} solution */
const waitForScore = (tab, solution) =>
  eventually(async () => (await tab.storedFiles())["stored/progress.toml"]?.includes(solution));

visit("the first puzzle in the list is predicted by touch", UPRIGHT, async (open) => {
  const tab = await open();
  await tab.tap([269, 33]);
  await tab.screenshot("upright-puzzles");
  await tab.tap([100, 375]);
  await tab.waitForStats((stats) => stats.population === 3);
  await tab.waitForFrames(10);
  await tab.tap([195, 222]);
  await tab.tap([55, 706]);
  await tab.waitForStats((stats) => stats.generation === 1 && stats.population === 1);
  await waitForScore(tab, "solution = [[0, 0]]");
});

/** @type {[string, typeof UPRIGHT, Record<"run" | "corner", Point>, number][]} */
const PHONES = [
  ["upright", UPRIGHT, { run: [55, 706], corner: [179, 208] }, 32],
  ["short", { ...UPRIGHT, viewport: { width: 390, height: 720 } }, { run: [55, 582], corner: [179, 180] }, 26],
  ["sideways", SIDEWAYS, { run: [625, 225], corner: [277, 163] }, 22],
];
for (const [name, device, { run, corner: [x, y] }, cell] of PHONES) {
  visit(`a puzzle is won from its link by touch, ${name}`, device, async (open) => {
    const file = await readProjectFile("assets/lessons/01-stand-still.toml");
    const tab = await open(`#pattern=gz.${gzipSync(file).toString("base64url")}`);
    await tab.page.evaluate("lifescope.ready");
    await tab.waitForFrames(10);
    await tab.swipe([[x, y]], [[x + cell / 2, y]], [[x + cell, y]]);
    await tab.waitForStats((stats) => stats.population === 2);
    await tab.page.reload();
    await tab.waitForStart();
    await tab.tap([x, y + cell]);
    await tab.tap([x + cell, y + cell]);
    await tab.screenshot(`${name}-drawn`);
    await tab.waitForStats((stats) => stats.population === 4);
    await tab.tap(run);
    await waitForScore(tab, "cells = 4\nstars = 3");
    await tab.screenshot(`${name}-won`);
  });
}

visit("a day's puzzle is the one that is pinned for the desktop", DESKTOP, async (open) => {
  const tab = await open("#pattern=daily:2027-01-10");
  /** @type {string | undefined} */
  let file;
  await eventually(async () => (file = Object.values(await tab.storedFiles()).find((text) => text.includes("10 Jan"))));
  const [source] = JSON.parse(file?.split("\n")[0] ?? "").details.purpose.Lesson;
  // A puzzle's id has the CRC of this text, with which gzip ends too.
  const task = `B3/S23\n{"kind":"vanish"}\n5\n${source.split('"""')[1].slice(1).replaceAll("*", "+")}`;
  const crc = gzipSync(task).subarray(-8).readUInt32LE().toString(16).padStart(8, "0");
  assert.ok((await readProjectFile("tests/stored/daily-2027.tsv")).includes(`2027-01-10-${crc}-${task.length}\t`));
});
