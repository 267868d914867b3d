// Prints the browser's figures for the performance page, each as the median of five visits.

import { goHunting, storedSoups } from "./hunting.js";
import { UPRIGHT, Visit, openSite } from "./visit.js";

const SIDE = 1024;
/** Much later the soup is ash, which costs next to nothing. */
const GENERATIONS = 5000;
const HUNT_SECONDS = 40;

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
  await tab.load(soup());
  await tab.waitForFrames(10);
  const rates = await tab.page.evaluate(`(async () => {
    location.hash = "speed=max";
    let [began, frames] = [performance.now(), 0];
    for (; lifescope.stats().generation < ${GENERATIONS}; frames++) await new Promise(requestAnimationFrame);
    const seconds = (performance.now() - began) / 1000;
    return { generationsPerSecond: lifescope.stats().generation / seconds, framesPerSecond: frames / seconds };
  })()`);
  visits.push({ firstFrameMs, .../** @type {object} */ (rates) });
  await profile.close();
}
for (const name of Object.keys(visits[0])) {
  console.log(name, visits.map((visit) => visit[name]).sort((a, b) => a - b)[2].toFixed(1));
}

// A hunt is timed once, and with one worker. Its first seconds go on small batches.
const phone = await site.browser.newContext(UPRIGHT);
await phone.addInitScript(`Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 })`);
const tab = await Visit.begin(phone, `${site.address}#pattern=block&paused`);
await goHunting(tab);
await tab.page.waitForTimeout(10_000);
const soupsBefore = await storedSoups(tab);
await tab.page.waitForTimeout(HUNT_SECONDS * 1000);
console.log("soupsPerSecond", (((await storedSoups(tab)) - soupsBefore) / HUNT_SECONDS).toFixed(0));
await site.close();
