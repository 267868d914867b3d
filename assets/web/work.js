// Runs one job in this copy of the program, whether that is a worker or the page.

const REPORT_EVERY_MS = 100;

/** @type {WebAssembly.Table} */
let functions;

/** @type {{ request: Uint8Array, response?: Uint8Array, report?: (progress: bigint[]) => void }} */
let current;

let lastReport = 0;

/**
 * Keeps the program's function table. Returns whether this copy of the program is a worker.
 * @param {WebAssembly.Table} table
 */
export function setUp(table) {
  functions = table;
  return typeof document === "undefined";
}

/**
 * Runs a job, and returns its encoded result.
 * @param {number} entry The index of the function that runs this type of job.
 * @param {Uint8Array} request
 * @param {(progress: bigint[]) => void} [report]
 */
export function perform(entry, request, report) {
  current = { request, report };
  functions.get(entry)();
  const { response } = current;
  current = { request: new Uint8Array() };
  return response;
}

export const request = () => current.request;

/** @param {Uint8Array} bytes A view of wasm memory, so it must be copied. */
export function respond(bytes) {
  current.response = bytes.slice();
}

/** @param {bigint} done @param {bigint} total */
export function report(done, total) {
  if (performance.now() - lastReport < REPORT_EVERY_MS) return;
  lastReport = performance.now();
  current.report?.([done, total]);
}
