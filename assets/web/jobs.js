// Runs the app's background jobs on a small pool of web workers.

import { change, files, FOLDERS, isStored } from "./files.js";
import { tell } from "./messages.js";
import { keepChanges } from "./storage.js";
import { perform } from "./work.js";

// These numbers must match `Workplace` in src/app/platform/job.rs.
const [OWN_WORKER, WORKER_UNLESS_HIDDEN, PAGE] = [1, 2, 3];

/** A cancelled job gets this long to end, before its worker is replaced. */
const GRACE_MS = 400;
/** The dedicated worker gets longer, because replacing it loses HashLife's cache. */
const OWN_GRACE_MS = 2000;
/** WebAssembly memory never shrinks, so an idle worker that holds more than this is replaced. */
const MOST_IDLE_BYTES = 128 << 20;

/**
 * @typedef {object} Job
 * @property {number} entry The index of the function that runs this type of job.
 * @property {Uint8Array} request
 * @property {number} workplace
 * @property {import("./files.js").Changes} files
 * @property {bigint[]} progress
 * @property {Uint8Array} [response] It stays unset if the job crashes.
 * @property {boolean} [isOver] Whether the job has run, or is forgotten.
 */

/**
 * A place in the pool, whose worker is started when it is first needed. `isOwn` marks the dedicated
 * worker's place.
 * @typedef {{ isOwn: boolean, worker?: Worker, job?: Job }} Seat
 */

/** @type {Seat[]} */
const seats = [false, false, false, true].map((isOwn) => ({ isOwn }));

/** @type {Map<number, Job>} */
const jobs = new Map();

/** The jobs that are waiting for a worker, oldest first. @type {Set<Job>} */
const waiting = new Set();

/** @type {WebAssembly.Module} */
let module;

let lastNumber = 0;

/** @param {WebAssembly.Module} compiled */
export function startWorkers(compiled) {
  module = compiled;
  workerOf(seats[0]);
}

/**
 * Queues a job, or runs it on the page if its workplace says so. Returns the job's number.
 * @param {number} entry @param {Uint8Array} request @param {number} workplace
 * @param {string[]} paths The files that the job reads.
 */
export function begin(entry, request, workplace, paths) {
  /** @type {Job} */
  const job = { entry, request: request.slice(), workplace, files: new Map(), progress: [] };
  for (const path of paths) job.files.set(path, files.get(path));
  jobs.set(++lastNumber, job);
  if (workplace === PAGE || (workplace === WORKER_UNLESS_HIDDEN && document.hidden)) {
    runHere(job);
  } else {
    for (const path of paths) if (!isStored(path) && !path.startsWith(FOLDERS)) files.delete(path);
    waiting.add(job);
    handOut();
  }
  return lastNumber;
}

/** Returns how many jobs of a search may run at once. A core and a worker are left for the rest. */
export const searchWorkers = () => (navigator.hardwareConcurrency > 2 ? 2 : 1);

/** @param {number} number */
export const isDone = (number) => jobs.get(number)?.isOver === true;

/** Returns `[done, total]`, or `[]` if the job has reported no progress. @param {number} number */
export const progress = (number) => BigUint64Array.from(jobs.get(number)?.progress ?? []);

/**
 * Returns the job's response, if it has one. An unfinished job is first run on the page.
 * @param {number} number
 */
export function finish(number) {
  const job = jobs.get(number);
  if (job && !job.isOver) runHere(job);
  return job?.response;
}

/** Runs every unfinished save on the page, because a worker's answer may never come. */
export function finishSaves() {
  for (const job of jobs.values()) if (job.workplace === WORKER_UNLESS_HIDDEN && !job.isOver) runHere(job);
}

/**
 * Drops a job. If it is still running after a grace period, its worker is replaced.
 * @param {number} number
 */
export function forget(number) {
  const job = jobs.get(number);
  if (!job) return;
  jobs.delete(number);
  waiting.delete(job);
  job.isOver = true;
  const seat = seats.find((seat) => seat.job === job);
  if (seat) setTimeout(() => seat.job === job && vacate(seat, true), seat.isOwn ? OWN_GRACE_MS : GRACE_MS);
}

/** @param {Job} job */
function runHere(job) {
  waiting.delete(job);
  conclude(job, perform(job.entry, job.request));
}

/** @param {Job} job @param {Uint8Array} [response] */
function conclude(job, response) {
  Object.assign(job, { response, isOver: true });
  keepChanges();
  // The app itself may be the caller.
  queueMicrotask(() => tell("job"));
}

/** Sends each waiting job to a free worker of the right kind, if there is one. */
function handOut() {
  for (const job of waiting) {
    const seat = seats.find((seat) => !seat.job && seat.isOwn === (job.workplace === OWN_WORKER));
    if (!seat) continue;
    waiting.delete(job);
    seat.job = job;
    workerOf(seat).postMessage({ entry: job.entry, request: job.request, files: job.files });
  }
}

/** Frees a place in the pool for the next job. @param {Seat} seat @param {boolean} endsWorker */
function vacate(seat, endsWorker) {
  if (endsWorker) {
    seat.worker?.terminate();
    seat.worker = undefined;
  }
  seat.job = undefined;
  handOut();
}

/** Returns the worker of a place in the pool, starting one if need be. @param {Seat} seat */
function workerOf(seat) {
  if (seat.worker) return seat.worker;
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @param {{ progress?: bigint[], response?: Uint8Array, changes?: import("./files.js").Changes, memory?: number }} news */
  const hear = ({ progress, response, changes, memory = 0 }) => {
    const { job } = seat;
    if (seat.worker !== worker) return;
    if (job && progress) return void (job.progress = progress);
    if (job && !job.isOver) {
      changes?.forEach((contents, path) => change(path, contents));
      conclude(job, response);
    }
    vacate(seat, !response || (memory > MOST_IDLE_BYTES && !seat.isOwn));
  };
  worker.onmessage = ({ data }) => hear(data);
  // Without a connection a worker may fail to get its scripts, and saving must not depend on that.
  worker.onerror = () => {
    finishSaves();
    hear({});
  };
  worker.postMessage({ module });
  return (seat.worker = worker);
}
