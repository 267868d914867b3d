// Keeps a copy of the changes that IndexedDB has yet to confirm, in `localStorage`.
//
// WebKit drops a transaction that begins as the page closes, and Firefox a large one. A write to
// `localStorage` is finished when its call returns, but there is room for only a few megabytes.
//
// Each visit has a journal of its own. Version 1 is JSON: `{ version, changes }`, where a change is
// `{ path, time, base64 }`, or only `{ path }` for a file that is deleted.

/** @typedef {{ path: string, time?: number, base64?: string }} Entry */

const VERSION = 1;
const PREFIX = "lifescope-journal-";
const KEY = PREFIX + Math.random().toString(36).slice(2);
const MOST_BYTES = 3 << 20;

/**
 * Replaces this visit's journal. Returns whether the changes are all in it.
 * @param {import("./files.js").Changes} changes
 */
export function writeJournal(changes) {
  try {
    // An outdated journal must not stay behind if the new one does not fit.
    localStorage.removeItem(KEY);
    const size = [...changes.values()].reduce((sum, contents) => sum + (contents?.bytes.length ?? 0), 0);
    if (size > MOST_BYTES) return false;
    const entries = [...changes].map(([path, file]) => ({ path, time: file?.time, base64: file && toBase64(file.bytes) }));
    if (entries.length > 0) localStorage.setItem(KEY, JSON.stringify({ version: VERSION, changes: entries }));
    return true;
  } catch {
    return false;
  }
}

/**
 * Removes the journals that earlier visits have left, and returns their changes. One that is damaged
 * or of another version is left alone.
 */
export function takeJournals() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.flatMap((key) => {
    try {
      /** @type {{ version: number, changes: Entry[] }} */
      const { version, changes } = JSON.parse(localStorage[key]);
      if (version !== VERSION) return [];
      const read = changes.map(({ path, time = 0, base64 }) => ({
        path,
        contents: base64 === undefined ? undefined : { bytes: fromBase64(base64), time },
      }));
      localStorage.removeItem(key);
      return read;
    } catch {
      return [];
    }
  });
}

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
