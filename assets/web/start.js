// Loads the app behind a cover that shows progress, or says why it cannot run.

import { element, isFramed } from "./device.js";
import { startWorkers } from "./jobs.js";
import init from "./lifescope.js";
import { firstFrame, load, ready, stats } from "./page.js";
import { openStorage } from "./storage.js";

const bar = /** @type {HTMLProgressElement} */ (element("progress"));

Object.assign(window, { lifescope: { load, stats, ready } });

/** Covers the board with a message that says why the app has stopped. @param {string} text */
function stop(text) {
  element("message").textContent = text;
  element("cover").hidden = false;
  bar.hidden = true;
}

/**
 * Downloads and compiles the program. The file is gzip, so that it is small from any server, and is
 * named `.bin`, so that no server decompresses it.
 */
async function download() {
  const response = await fetch(new URL("lifescope.bin", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const total = Number(response.headers.get("content-length"));
  let done = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      done += chunk.length;
      if (total) bar.value = done / total;
      next.enqueue(chunk);
    },
  });
  const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(bytes, { headers }));
}

async function start() {
  const [module] = await Promise.all([download(), openStorage()]);
  element("message").textContent = "Starting…";
  startWorkers(module);
  await init({ module_or_path: module });
  await firstFrame;
  element("cover").hidden = true;
  // Only HTTPS and localhost allow a service worker. Without one the site just needs a connection.
  if (!isFramed()) navigator.serviceWorker?.register("service-worker.js")?.catch(() => {});
}

const AGAIN = "Reload the page to go on from the last automatic save.";
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) stop(`Lifescope has stopped. ${AGAIN}`);
});
element("board").addEventListener("webglcontextlost", () => {
  stop(`The browser has taken the graphics away. ${AGAIN}`);
});

if (document.createElement("canvas").getContext("webgl2")) {
  start().catch((error) => stop(`Lifescope could not be loaded: ${error.message}`));
} else {
  stop(
    "Lifescope needs WebGL2, which this browser lacks or has turned off. " +
      "Try a newer browser, or turn on hardware acceleration in its settings.",
  );
}
