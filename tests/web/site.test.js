// Tests of the built site, by mouse, keys and touch. The positions of controls are read off the screenshots.

import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { EMPTY, ON_DESKTOP, drawRow, hasStoredRow, site, visit } from "./suite.js";
import { DESKTOP, UPRIGHT, Visit, eventually } from "./visit.js";

/** @typedef {import("./visit.js").Point} Point */

const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";

/** Controls in the `UPRIGHT` window. @satisfies {Record<string, Point>} */
const ON_PHONE = { patterns: [225, 33], lookPage: [260, 305], generationCounter: [260, 765], step: [168, 816] };

test("the whole site is at most 8 MB gzipped", async () => {
  const folder = new URL("../../dist/", import.meta.url);
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.includes("."));
  assert.ok(names.some((name) => /^[0-9a-f]{12}\/lifescope\.bin$/.test(name)), `${names}`);
  const sizes = names.map(async (name) => gzipSync(await readFile(new URL(name, folder))).length);
  const total = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  assert.ok(total <= 8e6, `${total} bytes`);
});

visit("loading shows progress, and says when WebGL2 is missing", DESKTOP, async (_, profile) => {
  await profile.route("**/lifescope.bin", () => {});
  const waiting = await Visit.begin(profile, site.address);
  assert.ok(await waiting.page.isVisible("progress"));
  await waiting.screenshot("loading");
  await profile.addInitScript("HTMLCanvasElement.prototype.getContext = () => null");
  const { page, faults } = await Visit.begin(profile, site.address);
  assert.match(await page.innerText("#cover"), /needs WebGL2/);
  assert.deepEqual(faults, []);
});

visit("dragging the slider changes the rate", DESKTOP, async (open) => {
  const tab = await open("#pattern=blinker&speed=0.25");
  assert.ok((await tab.waitForStats((stats) => stats.population === 3)).generation < 100);
  await tab.drag(ON_DESKTOP.slowSpeed, ON_DESKTOP.fastSpeed);
  await tab.waitForStats((stats) => stats.generation > 1000);
  await tab.screenshot("slider");
});

visit("a link to the R-pentomino reaches 116 cells, and HashLife takes it on", DESKTOP, async (open) => {
  const tab = await open("#pattern=r-pentomino&speed=max");
  const stats = await tab.waitForStats((stats) => stats.generation > 1e9);
  assert.equal(stats.population, 116);
  await tab.screenshot("r-pentomino");
});

visit("a link takes an apgcode or RLE, and its text stays text", DESKTOP, async (open) => {
  const tab = await open("#pattern=xq4_153&paused");
  await tab.waitForStats((stats) => stats.population === 5 && stats.generation === 0);
  const markup = "<img src=x onerror=alert(1)>";
  await tab.page.goto(`${site.address}#paused&pattern=${encodeURIComponent(`#N ${markup}\nx=4,y=1,rule=B36/S23\n4o!`)}`);
  assert.equal((await tab.waitForStats((stats) => stats.population === 4)).rule, "B36/S23");
  await tab.page.goto(`${site.address}#speed=${encodeURIComponent(markup)}&paused`);
  await tab.waitForNotice(/<img src=x/);
  assert.equal(await tab.page.locator("img[src=x]").count(), 0);
  await tab.page.goto(`${site.address}#pattern=x%3D0%2Cy%3D0%0A999999999999o!`);
  await tab.waitForNotice(/memory limit of 256 MiB/);
  assert.equal((await tab.stats()).population, 4);
});

visit("a link leaves the visitor's own board open, and an undo away", DESKTOP, async (open) => {
  const own = await open(EMPTY);
  const drawn = await drawRow(own, 200);
  await eventually(() => hasStoredRow(own, drawn.population));
  await own.page.close();
  const tab = await open("#pattern=pulsar");
  await tab.waitForNotice(/own board is safe/);
  await tab.screenshot("two-boards");
  await tab.press("Control+z");
  await tab.waitForStats((stats) => stats.population === drawn.population && stats.height === 1);
});

visit("Share downloads a GIF, and copies a link that opens", DESKTOP, async (open) => {
  const tab = await open("#pattern=pulsar&paused");
  await tab.waitForStats((stats) => stats.population === 48);
  await tab.click(ON_DESKTOP.share);
  await tab.screenshot("share");
  const { name, bytes } = await tab.download(() => tab.click(ON_DESKTOP.saveGif));
  assert.deepEqual([name, bytes.toString("latin1", 0, 6), bytes.at(-1)], ["pulsar.gif", "GIF89a", 0x3b]);
  await tab.waitForNotice(/Saved 3 frames/);

  await tab.click(ON_DESKTOP.share);
  await tab.click(ON_DESKTOP.copyLink);
  await tab.waitForNotice(/Copied a link/);
  await tab.press("Escape");
  const link = await tab.page.evaluate(() => navigator.clipboard.readText());
  await tab.load("block");
  await tab.page.goto(link);
  await tab.waitForStats((stats) => stats.population === 48);
});

visit("without a clipboard, Copy link shows the link to select", DESKTOP, async (open, profile) => {
  await profile.addInitScript(`Object.defineProperty(navigator, "clipboard", { value: undefined })`);
  const tab = await open("#pattern=block&paused");
  await tab.waitForStats((stats) => stats.population === 4);
  await tab.click(ON_DESKTOP.share);
  await tab.click(ON_DESKTOP.copyLink);
  const field = tab.page.getByRole("textbox", { name: "Copy this yourself" });
  assert.ok((await field.inputValue()).startsWith(`${site.address}#pattern=`));
  await tab.screenshot("copy-by-hand");
});

visit("scripts that cannot load say so", DESKTOP, async (_, profile) => {
  await profile.route("**/storage.js", (route) => route.abort());
  const served = await Visit.begin(profile, site.address);
  assert.match(await served.page.innerText("#cover"), /could not be loaded/);
  const { page } = await Visit.begin(profile, new URL("../../dist/index.html", import.meta.url).href);
  assert.match(await page.innerText("#cover"), /cannot run from a file/);
});

visit("Tab leads out of the canvas, to controls that a screen reader can use", DESKTOP, async (open) => {
  const tab = await open("#pattern=blinker&speed=1&paused");
  await tab.waitForStats((stats) => stats.population === 3);
  await eventually(async () => {
    await tab.press("Tab");
    return tab.page.evaluate(`document.activeElement.id === "play"`);
  });
  await tab.press("Tab", "Enter");
  await tab.page.getByText("Blinker, under the rule Life. Generation 1 has 3 cells").waitFor();
  await tab.screenshot("page-controls");
  await tab.press("Tab", "End");
  await eventually(async () => (await tab.page.getByRole("slider").getAttribute("aria-valuetext"))?.startsWith("max"));
  await tab.page.getByRole("button", { name: "Play" }).click();
  await tab.waitForStats((stats) => stats.generation > 1000);
  await tab.page.getByRole("button", { name: "Pause" }).waitFor();
});

visit("files come by picker, drop and paste, and leave by download and copy", DESKTOP, async (open) => {
  const tab = await open(EMPTY);
  const picker = tab.page.waitForEvent("filechooser");
  await tab.waitForFrames();
  await tab.press("Control+o");
  await (await picker).setFiles({ name: "glider.rle", mimeType: "text/plain", buffer: Buffer.from(GLIDER) });
  await tab.waitForStats((stats) => stats.population === 5);
  assert.equal(await tab.page.title(), "glider.rle – Lifescope");
  const saved = await tab.download(() => tab.press("Control+Shift+s", "Enter"));
  assert.equal(saved.name, "glider.rle");
  assert.match(saved.bytes.toString(), /^bo\$2bo\$3o!/m);

  const dataTransfer = await tab.page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["OO\nOO\n"], "block.cells"));
    return data;
  });
  await tab.page.dispatchEvent("#board", "drop", { dataTransfer });
  await tab.waitForStats((stats) => stats.population === 4);
  await tab.press("Control+c");
  await tab.waitForNotice(/Copied 4 cells/);
  assert.match(await tab.page.evaluate(() => navigator.clipboard.readText()), /2o\$2o!/);

  await tab.page.evaluate((text) => navigator.clipboard.writeText(text), GLIDER);
  await tab.press("Control+Shift+o");
  await tab.waitForStats((stats) => stats.population === 5);
  await tab.press("Control+v");
  await tab.waitForFrames(10);
  await tab.click([200, 200]);
  await tab.waitForStats((stats) => stats.population === 10);
});

visit("the browser keeps its own keys, and Cmd works on a Mac", DESKTOP, async (open, profile) => {
  await profile.addInitScript(`Object.defineProperty(navigator, "platform", { value: "MacIntel" })`);
  const tab = await open(EMPTY);
  /** @param {{ key: string, metaKey?: boolean }} key */
  const isLeftAlone = (key) =>
    tab.page.$eval("#board", (board, key) => board.dispatchEvent(new KeyboardEvent("keydown", { ...key, cancelable: true })), key);
  for (const key of ["F5", "F11", "F12"]) assert.ok(await isLeftAlone({ key }), key);
  for (const key of "rlntwqf5+") assert.ok(await isLeftAlone({ key, metaKey: true }), key);
  assert.ok(!(await isLeftAlone({ key: "y", metaKey: true })));
  await drawRow(tab, 200);
  await tab.press("Meta+z");
  await tab.waitForStats((stats) => stats.population === 0);
});

visit("frames go on during a jump, which can be cancelled", DESKTOP, async (open) => {
  const tab = await open("#pattern=acorn&paused");
  await tab.waitForStats((stats) => stats.population === 7);
  await tab.press("g", ..."1e15", "Enter");
  assert.equal((await tab.waitForStats((stats) => stats.generation === 1e15)).population, 633);

  // This never repeats soon, and under a Generations rule there is no shortcut.
  await tab.load("x=3,y=3,rule=B1357/S1357/C3:T999,998\nbo$2bo$3o!");
  await tab.press("g", ..."1e15", "Enter");
  await tab.waitForFrames(10);
  await tab.screenshot("jump");
  await tab.press("Escape", ".");
  await tab.waitForStats((stats) => stats.generation === 1);
});

visit("in a small iframe it takes a script's patterns, and leaves scrolling and the visitor's board alone", DESKTOP, async (open, profile) => {
  const own = await open(EMPTY);
  const drawn = await drawRow(own, 200);
  await eventually(() => hasStoredRow(own, drawn.population));
  await own.page.close();
  const body = `<link rel="icon" href="icon.svg"><body style="height: 3000px"><iframe src="./" width="300" height="200"></iframe>`;
  await profile.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body }));
  const { page, faults } = await Visit.begin(profile, `${site.address}host.html`);
  const load = (/** @type {string} */ text) =>
    page.evaluate(`frames[0].lifescope.load(${JSON.stringify(text)}).then(frames[0].lifescope.stats)`);
  const figures = { generation: 0, population: 5, x: 0, y: 0, width: 3, height: 3, rule: "B3/S23" };
  assert.deepEqual(await load(GLIDER), figures);
  await assert.rejects(load("x = 1, y = 1, rule = NoSuchTable\no!"), /NoSuchTable/);
  const { width, height } = (await page.frames()[1].locator("#board").boundingBox()) ?? {};
  assert.deepEqual([width, height, faults], [300, 200, []]);

  // Over the board, and over the bar below it.
  for (const y of [80, 190]) {
    await page.evaluate("scrollTo(0, 0)");
    await page.mouse.move(100, y);
    await page.mouse.wheel(0, 50);
    await eventually(() => page.evaluate("scrollY > 0"));
  }
  await page.goto(site.address);
  await page.evaluate("lifescope.ready");
  assert.deepEqual(await page.evaluate("lifescope.stats()"), drawn);
});

visit("several dropped files and dropped text each open, and all come back", DESKTOP, async (open) => {
  const tab = await open(EMPTY);
  await tab.drop([], "7o!");
  await tab.waitForStats((stats) => stats.population === 7);
  // The second file is large enough for its cells to be stored apart.
  await tab.drop([["0.rle", "o!"], ["1.rle", "o99b".repeat(500) + "!"], ["2.rle", "3o!"]]);
  await tab.waitForNotice(/2\.rle is open too/);
  await eventually(() => hasStoredRow(tab, 3));
  await tab.page.reload();
  await tab.waitForStart();
  for (const population of [1, 500, 3, 7]) {
    await tab.waitForStats((stats) => stats.population === population);
    await tab.press("PageDown");
  }
});

visit("each frame is ready with its own pattern, and keeps its own drawing after Back", DESKTOP, async (_, profile) => {
  const frame = (/** @type {string} */ name) => `<iframe src="./#pattern=${name}&paused" width="480" height="480"></iframe>`;
  const body = `<link rel="icon" href="icon.svg"><body style="margin: 0">${frame("block")}${frame("pulsar")}`;
  await profile.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await profile.route("**/other.html", (route) => route.fulfill({ contentType: "text/html", body: body.split("<body")[0] }));
  const tab = await Visit.begin(profile, `${site.address}host.html`);
  /** @returns {Promise<number[]>} */
  const populations = () =>
    tab.page.evaluate("Promise.all([0, 1].map((i) => frames[i].lifescope.ready.then(() => frames[i].lifescope.stats().population)))");
  assert.deepEqual(await populations(), [4, 48]);
  // The first click only gives a frame the pointer.
  for (let clicks = 0; clicks < 2; clicks++) await tab.click([100, 150]);
  await eventually(async () => (await populations())[0] === 5);
  await eventually(async () => Object.values(await tab.storedFiles()).some((text) => text.includes(`"is_unsaved":true`)));

  await tab.page.goto(`${site.address}other.html`);
  await tab.page.goBack();
  assert.deepEqual(await populations(), [5, 48]);
  await tab.click([600, 150]);
  await tab.press("Control+z");
  await tab.waitForFrames(10);
  assert.deepEqual([await populations(), tab.faults], [[5, 48], []]);
});

visit("two fingers pan and pinch, and a long press hovers, without leaving cells", UPRIGHT, async (open) => {
  const tab = await open("#pattern=block&paused");
  const block = await tab.waitForStats((stats) => stats.population === 4);
  await tab.waitForFrames(10);
  const before = await tab.screenshot("touch-before");
  await tab.touch([[195, 375]], "touchStart");
  await eventually(async () => !before.equals(await tab.screenshot("touch-long-press")));
  await tab.waitForFrames(20);
  await tab.screenshot("touch-long-press");
  await tab.touch([]);
  // The first finger is already drawing when the second comes down.
  await tab.swipe([[100, 200]], [[100, 260]], [[100, 260], [300, 260]], [[150, 400], [250, 400]]);
  await tab.waitForFrames(10);
  assert.deepEqual(await tab.stats(), block);
  await tab.screenshot("touch-pinched");

  // Cells are now half as wide, and what lay between the fingers has come with them.
  await tab.tap([197, 459]);
  await tab.waitForStats((stats) => stats.population === 3);
});

visit("a swipe that starts on a slider scrolls its list", UPRIGHT, async (open) => {
  const tab = await open("#pattern=block&paused");
  await tab.waitForStats((stats) => stats.population === 4);
  await tab.tap(ON_PHONE.patterns);
  await tab.tap(ON_PHONE.lookPage);
  await tab.swipe([[270, 685]], [[270, 660]], [[272, 640]]);
  await tab.screenshot("touch-scrolled");
  // The glow's slider has come up to where the trail's was.
  await tab.tap([100, 685]);
  const settings = async () => (await tab.storedFiles())["stored/settings.toml"] ?? "";
  await eventually(async () => /^glow = \d$/m.test(await settings()), settings);
  assert.match(await settings(), /^trail = 12$/m);
});

visit("a slow press draws a cell, and presses a button", UPRIGHT, async (open) => {
  const tab = await open(EMPTY);
  for (const point of /** @type {Point[]} */ ([[200, 300], ON_PHONE.step])) {
    await tab.touch([point], "touchStart");
    await tab.page.waitForTimeout(900);
    await tab.waitForFrames();
    await tab.touch([]);
    await tab.waitForStats((stats) => (point === ON_PHONE.step ? stats.generation : stats.population) === 1);
  }
});

visit("Back closes a dialog and a sheet before it leaves the site", UPRIGHT, async (open) => {
  const tab = await open(EMPTY);
  const isCovered = () => tab.page.evaluate(`history.state === "covered"`);
  await tab.tap(ON_PHONE.patterns);
  await tab.tap(ON_PHONE.generationCounter);
  for (const isStillCovered of [true, false]) {
    await tab.page.evaluate("history.back()");
    await tab.waitForFrames(10);
    assert.equal(await isCovered(), isStillCovered);
  }
  // This lands where the sheet was.
  await tab.tap([200, 500]);
  await tab.waitForStats((stats) => stats.population === 1);
  // A sheet that is closed in another way leaves no entry behind.
  for (let taps = 0; taps < 2; taps++) await tab.tap(ON_PHONE.patterns);
  await eventually(async () => !(await isCovered()));
  await tab.page.goBack();
  assert.equal(tab.page.url(), "about:blank");
});

visit("the whole page goes full screen, and again after the browser has ended that", DESKTOP, async (open) => {
  const tab = await open(EMPTY);
  for (let times = 0; times < 2; times++) {
    await tab.click(ON_DESKTOP.menu);
    await tab.screenshot("menu");
    await tab.click(ON_DESKTOP.fullScreen);
    await eventually(() => tab.page.evaluate("document.fullscreenElement === document.documentElement"));
    await tab.page.evaluate("document.exitFullscreen()");
    await tab.waitForFrames(10);
  }
});

visit("a finger scrolls the page from any part of an untouched frame", UPRIGHT, async (_, profile) => {
  const head = `<link rel="icon" href="icon.svg"><meta name="viewport" content="width=device-width">`;
  const body = `${head}<body style="margin: 0; height: 3000px"><iframe src="./" width="380" height="500"></iframe>`;
  await profile.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body }));
  const tab = await Visit.begin(profile, `${site.address}host.html`);
  await tab.page.evaluate("frames[0].lifescope.ready");
  await tab.swipe([[200, 485]], [[200, 440]], [[200, 400]]);
  await eventually(() => tab.page.evaluate("scrollY > 0"));
});
