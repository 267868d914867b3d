// Tests that the site starts, draws, reloads and zooms in Firefox and WebKit.
//
// Each browser runs on an X server of its own, and xdotool drives it. A script that the server adds
// to the page reports the board's figures.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { serveSite } from "./server.js";
import { SCREENSHOTS, eventually } from "./visit.js";

const PROBE = `{
  const visit = Math.random();
  let frames = 0;
  (function count() { frames++; requestAnimationFrame(count) })();
  setInterval(() => {
    const stats = document.getElementById("cover").hidden && lifescope.stats();
    if (stats) fetch("report?" + encodeURIComponent(JSON.stringify({ visit, frames, ...stats })));
  }, 100);
}`;

/** Each returns the command that opens `address`. @type {Record<string, (address: string, home: string, port: number) => string[]>} */
const BROWSERS = {
  Firefox(address, home, port) {
    const preferences = {
      "webgl.force-enabled": true,
      "termsofuse.bypassNotification": true,
      "datareporting.policy.dataSubmissionEnabled": false,
      "browser.aboutwelcome.enabled": false,
      "browser.startup.homepage_override.mstone": "ignore",
      "permissions.default.persistent-storage": 1,
      // Whatever Firefox would send to its makers goes to the test's own server instead.
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": port,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": port,
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.dns.disabled": true,
    };
    const lines = Object.entries(preferences).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`);
    writeFileSync(join(home, "user.js"), lines.join("\n"));
    return ["firefox-esr", "--no-remote", "--profile", home, "--kiosk", address];
  },
  WebKit(address) {
    const programs = readdirSync("/usr/lib").map((folder) => `/usr/lib/${folder}/webkit2gtk-4.1/MiniBrowser`);
    return [programs.find(existsSync) ?? "MiniBrowser", "--geometry=1000x700", address];
  },
};

for (const [name, commandFor] of Object.entries(BROWSERS)) {
  test(`${name} starts, draws, reloads and zooms`, async (t) => {
    /** @type {import("./visit.js").Stats & { visit: number, frames: number } | undefined} */
    let latest;
    const site = await serveSite({ script: PROBE, hear: (report) => (latest = JSON.parse(report)) });
    const home = mkdtempSync(join(tmpdir(), "lifescope-"));
    const screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1000x700x24"]);
    const DISPLAY = `:${String(await once(screen.stdout, "data")).trim()}`;
    // Without a session bus, the browser starts no services that would outlive it.
    const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, DISPLAY, DBUS_SESSION_BUS_ADDRESS: "unix:path=/no/bus" };
    /** @param {string[]} command */
    const start = ([program, ...rest]) => spawn(program, rest, { env, stdio: "ignore", detached: true });
    const programs = [start(["openbox"])];
    t.after(async () => {
      mkdirSync(SCREENSHOTS, { recursive: true });
      execFileSync("import", ["-silent", "-window", "root", fileURLToPath(new URL(`${name}.png`, SCREENSHOTS))], { env });
      for (const { pid, exitCode } of programs) if (pid && exitCode === null) process.kill(-pid, "SIGKILL");
      screen.kill();
      site.close();
      await once(screen, "exit");
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    });
    programs.push(start(commandFor(`${site.address}#pattern=x%3D0%2Cy%3D0%0A!&paused`, home, site.port)));

    /** @param {(report: NonNullable<typeof latest>) => boolean} holds */
    async function waitFor(holds) {
      await eventually(async () => latest && holds(latest), async () => `${holds} at ${JSON.stringify(latest)}`);
      return /** @type {NonNullable<typeof latest>} */ (latest);
    }
    /** Runs xdotool, and waits for a few frames. @param {string} command */
    async function act(command, count = 4) {
      const { frames } = await waitFor(() => true);
      execFileSync("xdotool", command.split(" "), { env });
      await sleep(200);
      await waitFor((now) => now.frames > frames + count);
    }
    /** Drags over 300 pixels, and returns the number of cells that this draws. @param {number} y */
    async function drawRow(y) {
      const { population } = await waitFor(() => true);
      for (const command of [`mousemove 300 ${y}`, "mousedown 1", `mousemove 600 ${y}`]) await act(command);
      const drawn = await waitFor((now) => now.population > population + 1);
      execFileSync("xdotool", ["mouseup", "1"], { env });
      return drawn.population - population;
    }

    await waitFor((now) => now.population === 0);
    await act("mousemove 500 300", 10);
    const length = await drawRow(200);
    // The reload comes before the usual save is due.
    await act("mousemove 500 400 click 1", 0);
    const { visit, population } = await waitFor((now) => now.population === length + 1);
    execFileSync("xdotool", ["key", "F5"], { env });
    assert.equal((await waitFor((now) => now.visit !== visit)).population, population);

    await act("mousemove 500 300", 10);
    for (let notches = 0; notches < 5; notches++) await act("click 4");
    await act("mousemove 500 310", 20);
    const zoomed = await drawRow(300);
    assert.ok(zoomed < 0.8 * length, `${zoomed} cells after zooming, and ${length} before`);
  });
}
