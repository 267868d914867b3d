// A web worker's script. Its first message is the compiled program, and each later one is a job.

import { files, learn, takeChanges } from "./files.js";
import init from "./lifescope.js";
import { perform } from "./work.js";

/** @type {ReturnType<typeof init>} */
let starting;

onmessage = async ({ data }) => {
  if (data.module) return void (starting = init({ module_or_path: data.module }));
  try {
    const { memory } = await starting;
    learn(data.files);
    const response = perform(data.entry, data.request, (progress) => postMessage({ progress }));
    files.clear();
    postMessage({ response, changes: takeChanges(), memory: memory.buffer.byteLength });
  } catch {
    // The program has crashed, most likely for want of memory. The page replaces this worker.
    postMessage({});
  }
};
