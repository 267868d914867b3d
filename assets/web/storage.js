// Persists the page's files. The data folder goes to IndexedDB, and any other file is downloaded.
//
// The app's write is done once the file is in memory. From there on this module is responsible: it
// keeps each change until the database has confirmed it, and tells the app while that fails.

import { change, files, isStored, learn, takeChanges } from "./files.js";
import { takeJournals, writeJournal } from "./journal.js";
import { tell } from "./messages.js";

/** The name of the IndexedDB object store. */
const SHELF = "files";
/** The list of open boards. Each tab also keeps its own in `sessionStorage`, under the same name. */
const OPEN_BOARDS = "stored/open-boards.json";
const RETRY_MS = 4000;

/** @type {IDBDatabase | undefined} */
let database;

/** Tells other tabs of each change. It is absent if storage is blocked. @type {BroadcastChannel | undefined} */
let tabs;

/** The changes that the database has yet to confirm. @type {import("./files.js").Changes} */
const unconfirmed = new Map();

let isInJournal = true;
let isWriting = false;
let problem = "";

/** Returns whether closing the tab now would lose nothing, and saving works. */
export const isAllKept = () => isInJournal && !problem;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function connect() {
  const opening = indexedDB.open("lifescope", 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore(SHELF);
    // The browser may have erased the database under an open tab.
    files.forEach((contents, path) => isStored(path) && unconfirmed.set(path, contents));
  };
  return resultOf(opening);
}

/** Reads every stored file into memory. If the browser blocks that, nothing is ever stored. */
export async function openStorage() {
  try {
    tabs = new BroadcastChannel("lifescope");
    tabs.onmessage = ({ data }) => learn(data);
    database = await connect();
    const shelf = database.transaction(SHELF).objectStore(SHELF);
    const [paths, contents] = await Promise.all([resultOf(shelf.getAllKeys()), resultOf(shelf.getAll())]);
    paths.forEach((path, index) => files.set(String(path), contents[index]));
    // After a reload the app must get this tab's boards back, and not another tab's.
    const own = sessionStorage.getItem(OPEN_BOARDS);
    for (const { path, contents } of takeJournals()) {
      if (isStored(path) && (!contents || contents.time > (files.get(path)?.time ?? -1))) change(path, contents);
    }
    keepChanges();
    if (own) {
      sessionStorage.setItem(OPEN_BOARDS, own);
      files.set(OPEN_BOARDS, { bytes: new TextEncoder().encode(own), time: Date.now() });
    }
  } catch {
    tabs?.close();
    tabs = undefined;
    report("This browser blocks storage, so your work will be gone with the tab. Save it as a file");
  }
}

/** Begins to persist the changes since the last call. */
export function keepChanges() {
  const changes = takeChanges();
  for (const [path, contents] of changes) {
    if (isStored(path)) {
      unconfirmed.set(path, contents);
    } else {
      if (contents) download(path, contents.bytes);
      files.delete(path);
    }
  }
  if (changes.size === 0 || !tabs) return;
  isInJournal = writeJournal(unconfirmed);
  if (!isWriting) writeUntilConfirmed();
  const list = changes.get(OPEN_BOARDS);
  if (list) sessionStorage.setItem(OPEN_BOARDS, new TextDecoder().decode(list.bytes));
}

async function writeUntilConfirmed() {
  isWriting = true;
  for (let failures = 0; unconfirmed.size > 0; ) {
    try {
      database ??= await connect();
      // All go in one transaction, because a later change may delete what an earlier one replaces.
      const changes = new Map(unconfirmed);
      await store(database, changes);
      changes.forEach((contents, path) => unconfirmed.get(path) === contents && unconfirmed.delete(path));
      isInJournal = writeJournal(unconfirmed);
      tabs?.postMessage(changes);
      report("");
      failures = 0;
    } catch (error) {
      // iOS closes the connection of a tab in the background, and a new one works.
      database?.close();
      database = undefined;
      if (++failures === 1) continue;
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      report(`This browser's storage is ${isFull ? "full" : "not working"}, so your work is not being kept. Save it as a file`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  isWriting = false;
}

/** @param {string} text Why work is not being kept, or `""` if it is. */
function report(text) {
  if (text !== problem) tell("storage", (problem = text));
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
