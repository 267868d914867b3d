// Prints the browser's figures for the performance page, each as the median of five visits.

import { setTimeout as sleep } from "node:timers/promises";

import { Visit, openSite } from "./visit.js";

const SIDE = 1024;
const SECONDS = 10;

/** RLE of a torus with 3 cells in 8 alive. A torus keeps HashLife out of it. */
function soup() {
  let state = 1;
  const cell = () => ((state = (state * 48271) % 2147483647) % 8 < 3 ? "o" : "b");
  const rows = Array.from({ length: SIDE }, () => Array.from({ length: SIDE }, cell).join(""));
  return `x = ${SIDE}, y = ${SIDE}, rule = B3/S23:T${SIDE},${SIDE}\n${rows.join("$\n")}!`;
}

const site = await openSite();
/** @type {Record<string, number>[]} */
const visits = [];
for (let count = 0; count < 5; count++) {
  const profile = await site.browser.newContext({ viewport: { width: 1280, height: 720 } });
  const tab = await Visit.begin(profile, site.address);
  const firstFrameMs = Number(await tab.page.evaluate("lifescope.ready.then(() => performance.now())"));
  await tab.page.evaluate(`lifescope.load(${JSON.stringify(soup())})`);
  await tab.frames(10);
  await tab.page.evaluate(`window.drawn = 0; (function count() { drawn++; requestAnimationFrame(count) })()`);
  await tab.page.goto(`${site.address}#speed=max`);
  const began = performance.now();
  await sleep(1000 * SECONDS);
  const [{ generation }, frames] = [await tab.stats(), Number(await tab.page.evaluate("drawn"))];
  const seconds = (performance.now() - began) / 1000;
  visits.push({ firstFrameMs, generationsPerSecond: generation / seconds, framesPerSecond: frames / seconds });
  await profile.close();
}
for (const name of Object.keys(visits[0])) {
  console.log(name, visits.map((visit) => visit[name]).sort((a, b) => a - b)[2].toFixed(1));
}
await site.close();
