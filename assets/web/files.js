// The files that this copy of the program sees. The page holds all that is stored, and a worker only
// what its job was given. Whoever runs a job passes on the changes that it made.

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, time: number }} Contents */
/** @typedef {Map<string, Contents | undefined>} Changes A file without contents is gone. */

/** @type {Map<string, Contents>} */
export const files = new Map();

/** @type {Changes} */
let changes = new Map();

/** The files that the changes took the place of. @type {Changes} */
let replaced = new Map();

/** Returns the changes since the last call, and those that would take them back. */
export function takeChanges() {
  const taken = { changes, replaced };
  [changes, replaced] = [new Map(), new Map()];
  return taken;
}

/** Takes in what has happened elsewhere. @param {Changes} news */
export function learn(news) {
  for (const [path, contents] of news) {
    if (contents) files.set(path, contents);
    else files.delete(path);
  }
}

/** @param {string} path @param {Contents} [contents] */
export function change(path, contents) {
  if (!replaced.has(path)) replaced.set(path, files.get(path));
  changes.set(path, contents);
  learn(new Map([[path, contents]]));
}

/** Whether it is in the data folder. @param {string} path */
export const isStored = (path) => path.startsWith("stored/");

/** @param {string} path */
export const read = (path) => files.get(path)?.bytes;

/** @param {string} path */
export const size = (path) => files.get(path)?.bytes.length;

/** When it was written, in milliseconds. @param {string} path */
export const time = (path) => files.get(path)?.time ?? 0;

export const paths = () => [...files.keys()];

let lastTime = 0;

/** @param {string} path @param {Uint8Array} bytes These are only lent. */
export function write(path, bytes) {
  // Two writes in a row must keep their order.
  lastTime = Math.max(Date.now(), lastTime + 1);
  change(path, { bytes: bytes.slice(), time: lastTime });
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
