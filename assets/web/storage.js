// Persists the page's files. The data folder goes to IndexedDB, and any other file is downloaded.

import { files, isStored, learn, takeChanges } from "./files.js";

/** The name of the IndexedDB object store. */
const SHELF = "files";
/** The list of open boards. Each tab also keeps its own in `sessionStorage`, under the same name. */
const OPEN_BOARDS = "stored/open-boards.json";

/** @type {IDBDatabase | undefined} */
let database;

/** Tells other tabs of each change. @type {BroadcastChannel | undefined} */
let tabs;

export const isStorageOpen = () => database !== undefined;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Reads every stored file into memory. If the browser blocks that, storage stays closed. */
export async function openStorage() {
  try {
    tabs = new BroadcastChannel("lifescope");
    tabs.onmessage = ({ data }) => learn(data);
    const opening = indexedDB.open("lifescope", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(SHELF);
    const opened = await resultOf(opening);
    const shelf = opened.transaction(SHELF).objectStore(SHELF);
    const [paths, contents] = await Promise.all([resultOf(shelf.getAllKeys()), resultOf(shelf.getAll())]);
    paths.forEach((path, index) => files.set(String(path), contents[index]));
    // After a reload the app must get this tab's boards back, and not another tab's.
    const own = sessionStorage.getItem(OPEN_BOARDS);
    if (own) files.set(OPEN_BOARDS, { bytes: new TextEncoder().encode(own), time: Date.now() });
    database = opened;
  } catch {
    tabs?.close();
  }
}

/** Persists the changes since the last call. If that fails, it undoes them in memory and throws. */
export async function keepChanges() {
  const { changes, replaced } = takeChanges();
  for (const [path, contents] of changes) {
    if (isStored(path)) continue;
    if (contents) download(path, contents.bytes);
    [changes, replaced, files].forEach((map) => map.delete(path));
  }
  // Without a database, the files last as long as the tab.
  if (changes.size === 0 || !database) return;
  const list = changes.get(OPEN_BOARDS);
  try {
    if (list) sessionStorage.setItem(OPEN_BOARDS, new TextDecoder().decode(list.bytes));
    await store(database, changes);
    tabs?.postMessage(changes);
  } catch (error) {
    learn(replaced);
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    throw `This browser's storage is ${isFull ? "full" : "not working"}, so your work is not being kept. Save it as a file`;
  }
}

/** @param {IDBDatabase} database @param {import("./files.js").Changes} changes */
function store(database, changes) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(SHELF, "readwrite");
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    const shelf = transaction.objectStore(SHELF);
    changes.forEach((contents, path) => (contents ? shelf.put(contents, path) : shelf.delete(path)));
    // The tab may be closing, so the commit cannot wait to happen automatically.
    transaction.commit();
  });
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
