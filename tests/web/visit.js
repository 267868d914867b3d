// Visits the site in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { serveSite } from "./server.js";

/** @typedef {[number, number]} Point */
/** @typedef {{ generation: number, population: number, x: number, y: number, width: number, height: number, rule: string }} Stats */
/** @typedef {import("playwright-core").BrowserContext} Profile */

export const DESKTOP = { viewport: { width: 1000, height: 600 } };
export const UPRIGHT = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...UPRIGHT, viewport: { width: 844, height: 390 } };

export const SCREENSHOTS = new URL("screenshots/", import.meta.url);

export async function openSite() {
  const server = await serveSite();
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
  });
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { address: server.address, server, browser, close };
}

/** A browser tab that shows the site. */
export class Visit {
  /** Errors in the console, and requests that leave the site. @type {string[]} */
  faults = [];

  /** @param {import("playwright-core").Page} page @param {import("playwright-core").CDPSession} devtools */
  constructor(page, devtools) {
    this.page = page;
    this.devtools = devtools;
  }

  /** Opens a tab at `address`, without waiting for the app. @param {Profile} profile @param {string} address */
  static async begin(profile, address) {
    const page = await profile.newPage();
    const visit = new Visit(page, await profile.newCDPSession(page));
    const site = new URL(".", address).href;
    page.on("console", (line) => line.type() === "error" && visit.faults.push(line.text()));
    page.on("pageerror", (error) => visit.faults.push(error.message));
    page.on("request", (request) => {
      if (!request.url().startsWith(site) && !request.url().startsWith("blob:")) visit.faults.push(request.url());
    });
    await page.goto(address);
    return visit;
  }

  async waitForStart() {
    await this.page.waitForSelector("#cover", { state: "hidden", timeout: 60_000 });
    await this.waitForFrames(6);
  }

  /** Waits for the browser's frames, each of which the app draws while it is awake. */
  async waitForFrames(count = 5) {
    for (let done = 0; done < count; done++) await this.page.evaluate("new Promise(requestAnimationFrame)");
  }

  /** Opens a pattern through the page's script interface. @param {string} text */
  async load(text) {
    await this.page.evaluate(`lifescope.load(${JSON.stringify(text)})`);
  }

  /** @returns {Promise<Stats>} */
  stats() {
    return this.page.evaluate("lifescope.stats()");
  }

  /** Waits until the board's figures meet a condition, and returns them. @param {(stats: Stats) => boolean} holds */
  async waitForStats(holds) {
    await eventually(async () => holds(await this.stats()), async () => `${holds} at ${JSON.stringify(await this.stats())}`);
    return this.stats();
  }

  /** Waits for a notice that matches. @param {RegExp} words */
  async waitForNotice(words) {
    const notice = async () => (await this.page.textContent("#notice")) ?? "";
    await eventually(async () => words.test(await notice()), async () => `${words} in "${await notice()}"`);
  }

  /** @param {Point[]} path */
  async drag(...path) {
    await this.page.mouse.move(...path[0]);
    await this.waitForFrames(2);
    await this.page.mouse.down();
    for (const point of path.slice(1)) await this.page.mouse.move(...point, { steps: 3 });
    await this.page.mouse.up();
    await this.waitForFrames();
  }

  /** @param {Point} point */
  click(point) {
    return this.drag(point);
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.waitForFrames(3);
    }
  }

  /** Puts a finger on each point. An empty list lifts them all. @param {Point[]} fingers @param {"touchStart" | "touchMove"} type */
  async touch(fingers, type = "touchMove") {
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    await this.devtools.send("Input.dispatchTouchEvent", { type: fingers.length ? type : "touchEnd", touchPoints });
  }

  /** Moves fingers and lifts them. Each step has a point for every finger that is down. @param {Point[][]} steps */
  async swipe(...steps) {
    for (const [index, fingers] of steps.entries()) {
      await this.touch(fingers, fingers.length > (steps[index - 1]?.length ?? 0) ? "touchStart" : "touchMove");
    }
    await this.touch([]);
    await this.waitForFrames(6);
  }

  /** @param {Point} point */
  async tap([x, y]) {
    await this.page.touchscreen.tap(x, y);
    await this.waitForFrames(6);
  }

  /** Drops files or text on the board. @param {[name: string, contents: string][]} files */
  async drop(files, text = "") {
    const dataTransfer = await this.page.evaluateHandle(({ files, text }) => {
      const data = new DataTransfer();
      for (const [name, contents] of files) data.items.add(new File([contents], name));
      if (text) data.setData("text/plain", text);
      return data;
    }, { files, text });
    await this.page.dispatchEvent("#board", "drop", { dataTransfer });
  }

  /** Returns the text of each stored file, by its path. @returns {Promise<Record<string, string>>} */
  storedFiles() {
    return this.page.evaluate(`new Promise((resolve) => {
      indexedDB.open("lifescope").onsuccess = ({ target }) => {
        const texts = {};
        target.result.transaction("files").objectStore("files").openCursor().onsuccess = ({ target: { result } }) => {
          if (!result) return resolve(texts);
          texts[result.key] = new TextDecoder().decode(result.value.bytes);
          result.continue();
        };
      };
    })`);
  }

  /** @param {() => Promise<unknown>} action */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download", { timeout: 60_000 }), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** Keeps a screenshot for people to look at, and returns it. @param {string} name */
  async screenshot(name) {
    await mkdir(SCREENSHOTS, { recursive: true });
    return this.page.screenshot({ path: fileURLToPath(new URL(`${name}.png`, SCREENSHOTS)) });
  }
}

/** @param {() => Promise<unknown>} holds @param {() => Promise<string>} [describe] */
export async function eventually(holds, describe = async () => String(holds)) {
  for (let tries = 0; tries < 400; tries++) {
    if (await holds()) return;
    await sleep(150);
  }
  assert.fail(`never came true: ${await describe()}`);
}
