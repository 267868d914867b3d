// Tests that the site keeps a visitor's work, whatever happens to the tab, its storage or its connection.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import { EMPTY, drawRow, hasStoredRow, site, visit } from "./suite.js";
import { DESKTOP, eventually } from "./visit.js";

/** The button in Mine, in the `DESKTOP` window. @type {import("./visit.js").Point} */
const ADD_FOLDER = [890, 147];

/** A script after which no write to IndexedDB ever ends, as in a WebKit page that is closing. */
const DROP_WRITES = `IDBObjectStore.prototype.put = IDBObjectStore.prototype.delete = () => {};
  Object.defineProperty(IDBTransaction.prototype, "oncomplete", { set() {} })`;

/** Closes the tab as a user would, and returns whether it asked first. @param {import("./visit.js").Visit} tab */
async function asksBeforeClosing({ page }) {
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => true), () => false);
  await page.close({ runBeforeUnload: true });
  return asked;
}

visit("a drawing survives a reload and a closed tab, with no time to spare", DESKTOP, async (open) => {
  const first = await open(EMPTY);
  const drawn = await drawRow(first, 200);
  await first.page.reload();
  await first.waitForStart();
  assert.deepEqual(await first.stats(), drawn);

  await first.click([300, 350]);
  const more = await first.waitForStats((stats) => stats.population === drawn.population + 1);
  await first.page.close({ runBeforeUnload: true });
  await eventually(async () => first.page.isClosed());
  assert.deepEqual(await (await open()).stats(), more);
});

visit("a tab that is hidden saves without another frame", DESKTOP, async (open) => {
  const tab = await open(EMPTY);
  const { population } = await drawRow(tab, 200);
  await tab.page.evaluate(`window.requestAnimationFrame = () => 0;
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"))`);
  await eventually(() => hasStoredRow(tab, population));
});

visit("two tabs keep each other's work", DESKTOP, async (open) => {
  const first = await open(EMPTY);
  const short = await drawRow(first, 100);
  await eventually(() => hasStoredRow(first, short.population));
  const second = await open();
  assert.deepEqual(await second.stats(), short);
  for (const [tab, to] of /** @type {const} */ ([[second, 500], [first, 600]])) await tab.drag([450, 250], [to, 250], [400, 250]);
  const rows = await Promise.all([first, second].map((tab) => tab.waitForStats((stats) => stats.population > short.population)));
  assert.notEqual(rows[0].population, rows[1].population);
  for (const { population } of rows) await eventually(() => hasStoredRow(first, population));
  await second.page.reload();
  await second.waitForStart();
  assert.deepEqual(await second.stats(), rows[1]);
});

visit("blocked storage gives a notice", DESKTOP, async (open, profile) => {
  await profile.addInitScript(`indexedDB.open = () => { throw new DOMException("", "SecurityError") }`);
  await (await open()).waitForNotice(/blocks storage/);
});

visit("full storage gives a notice, and saving goes on once there is room", DESKTOP, async (open, profile) => {
  const quota = await profile.newCDPSession(await profile.newPage());
  const { origin } = new URL(site.address);
  await quota.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  const tab = await open(EMPTY);
  const { population } = await drawRow(tab, 200);
  await tab.waitForNotice(/storage is full/);
  await tab.screenshot("storage-full");
  assert.ok(await asksBeforeClosing(tab));
  await quota.send("Storage.overrideQuotaForOrigin", { origin });
  await eventually(() => hasStoredRow(tab, population));
  assert.ok(!(await asksBeforeClosing(tab)));
});

visit("a reload keeps a drawing though the database and the workers never answer", DESKTOP, async (open) => {
  const tab = await open(EMPTY);
  await tab.page.evaluate(`${DROP_WRITES}; Worker.prototype.postMessage = () => {}`);
  const { population } = await drawRow(tab, 200);
  // The first save is now waiting for a worker.
  await tab.page.waitForTimeout(2500);
  await tab.click([300, 350]);
  const drawn = await tab.waitForStats((stats) => stats.population === population + 1);
  await tab.page.reload();
  await tab.waitForStart();
  assert.deepEqual(await tab.stats(), drawn);
  await eventually(() => tab.page.evaluate("localStorage.length === 0"));
});

visit("a journal of version 1 opens whole", DESKTOP, async (open, profile) => {
  const journal = await readFile(new URL("../stored/journal-1.json", import.meta.url), "utf8");
  await profile.addInitScript((text) => localStorage.setItem("lifescope-journal-1", text), journal);
  const tab = await open();
  await tab.waitForStats((stats) => stats.population === 3 && stats.width === 3);
  await eventually(() => hasStoredRow(tab, 3));
});

visit("saving goes on after the connection to the database is lost", DESKTOP, async (open, profile) => {
  await profile.addInitScript(`const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) { return transaction.apply((window.connection = this), args) }`);
  const tab = await open(EMPTY);
  await tab.page.evaluate("connection.close()");
  const { population } = await drawRow(tab, 200);
  await eventually(() => hasStoredRow(tab, population));
  assert.doesNotMatch((await tab.page.textContent("#notice")) ?? "", /storage/);
});

visit("saving goes on when no worker can be loaded, and asks to persist", DESKTOP, async (open, profile) => {
  await profile.route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: `import "missing"` }));
  await profile.addInitScript("navigator.storage.persist = async () => (window.hasAsked = true)");
  const tab = await open();
  assert.equal(await tab.page.evaluate("window.hasAsked"), undefined);
  await tab.press("Insert");
  const { population } = await drawRow(tab, 200);
  await eventually(() => hasStoredRow(tab, population));
  assert.equal(await tab.page.evaluate("window.hasAsked"), true);
  tab.faults = tab.faults.filter((fault) => !fault.includes("missing"));
});

visit("a desktop's backup is restored, and a backup is downloaded", { viewport: { width: 1000, height: 800 } }, async (open) => {
  const tab = await open(EMPTY);
  const picker = tab.page.waitForEvent("filechooser");
  await tab.waitForFrames();
  await tab.press("Control+o");
  const buffer = await readFile(new URL("../stored/backup-1.lifescope", import.meta.url));
  await (await picker).setFiles({ name: "backup.lifescope", mimeType: "application/octet-stream", buffer });
  await tab.waitForNotice(/Restored 2 boards/);
  await eventually(() => hasStoredRow(tab, 3));
  await eventually(async () => (await tab.storedFiles())["stored/progress.toml"]?.includes("B = 9"));
  await tab.screenshot("restored");
  const { name, bytes } = await tab.download(() => tab.click([774, 222]));
  await tab.waitForNotice(/Backed up 2 boards/);
  assert.equal(name, "backup.lifescope");
  assert.match(gunzipSync(bytes).toString("latin1"), /^lifescope-backup\0.*B = 9.*\n3o!/s);
});

visit("after one visit it starts, runs jobs and saves without a connection", { ...DESKTOP, serviceWorkers: "allow" }, async (open) => {
  const first = await open();
  await eventually(() => first.page.evaluate("navigator.serviceWorker.controller !== null"));
  assert.deepEqual((await first.devtools.send("Page.getAppManifest")).errors, []);
  await first.page.close();
  site.server.isDown = true;
  try {
    const tab = await open(EMPTY);
    const { population } = await drawRow(tab, 200);
    await eventually(() => hasStoredRow(tab, population));
  } finally {
    site.server.isDown = false;
  }
});

visit("a kept stamp is stored, and a folder's files open in turn", DESKTOP, async (open) => {
  const tab = await open("#pattern=snark&paused");
  await tab.waitForStats((stats) => stats.population === 54);
  await tab.press("Control+k");
  await eventually(async () => "stored/patterns/Snark.rle" in (await tab.storedFiles()));
  await tab.press("Escape", "p");

  const folder = await mkdtemp(join(tmpdir(), "patterns-"));
  await writeFile(join(folder, "a.rle"), "2o$2o!");
  await writeFile(join(folder, "b.rle"), "b2o$o2bo$b2o!");
  const picker = tab.page.waitForEvent("filechooser");
  await tab.click(ADD_FOLDER);
  await (await picker).setFiles(folder);
  await tab.waitForFrames(20);
  await tab.screenshot("folder");
  // The key does nothing until a worker has listed the folder.
  await eventually(async () => {
    await tab.press("}");
    await tab.waitForFrames(30);
    return (await tab.stats()).population !== 54;
  });
  assert.equal((await tab.stats()).population, 4);
  for (const population of [6, 4]) {
    await tab.press("}");
    await tab.waitForStats((stats) => stats.population === population);
  }
  await rm(folder, { recursive: true });
});
