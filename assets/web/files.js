// An in-memory file system for this copy of the program. The page holds every stored file, and a
// worker holds only the files that its job was given. Changes are logged, so that whoever runs a job
// can pass them on.

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, time: number }} Contents */
/** @typedef {Map<string, Contents | undefined>} Changes A path without contents is deleted. */

/** @type {Map<string, Contents>} */
export const files = new Map();

/** @type {Changes} */
let changes = new Map();

/** Returns the changes since the last call. */
export function takeChanges() {
  const taken = changes;
  changes = new Map();
  return taken;
}

/** Applies changes without logging them, such as those made elsewhere. @param {Changes} news */
export function learn(news) {
  for (const [path, contents] of news) {
    if (contents) files.set(path, contents);
    else files.delete(path);
  }
}

/** Writes or deletes a file, and logs it. @param {string} path @param {Contents} [contents] */
export function change(path, contents) {
  changes.set(path, contents);
  learn(new Map([[path, contents]]));
}

/** Returns whether the path is in the data folder. @param {string} path */
export const isStored = (path) => path.startsWith("stored/");

/** The folders that the user has added are under this path, until the page closes. */
export const FOLDERS = "folders/";

/** @param {string} path */
export const read = (path) => files.get(path)?.bytes;

/** @param {string} path */
export const size = (path) => files.get(path)?.bytes.length;

/** Returns when the file was written, in milliseconds since the epoch. @param {string} path */
export const time = (path) => files.get(path)?.time ?? 0;

/** Returns the paths that start with `prefix`. @param {string} prefix */
export const paths = (prefix) => [...files.keys()].filter((path) => path.startsWith(prefix));

let lastTime = 0;

/** @param {string} path @param {Uint8Array} bytes A view of wasm memory, so it must be copied. */
export function write(path, bytes) {
  // Files are sorted by time, so two writes in the same millisecond must get different times.
  lastTime = Math.max(Date.now(), lastTime + 1);
  change(path, { bytes: bytes.slice(), time: lastTime });
}

/** @param {string} path @param {number} time In milliseconds since the epoch. */
export function setTime(path, time) {
  const contents = files.get(path);
  if (contents) change(path, { ...contents, time });
}

/** Returns whether there was such a file. @param {string} path @param {string} to */
export function rename(path, to) {
  const contents = files.get(path);
  if (!contents) return false;
  change(to, contents);
  change(path);
  return true;
}

/** @param {string} path */
export const remove = (path) => change(path);
