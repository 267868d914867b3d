// Lets the user add a folder of patterns. A page may read a folder only when it is picked, so its
// pattern files are held in memory.

import { element } from "./device.js";
import { files, FOLDERS } from "./files.js";
import { tell } from "./messages.js";

const MOST_BYTES = 256 << 20;
/** The app hears of the first few files at once, and then of more at a time. */
const FIRST_BATCH = 60;
const LARGEST_BATCH = 1000;

/** @param {string} extensions Separated by `|`. @param {number} mostFiles */
export function pickFolder(extensions, mostFiles) {
  const picker = /** @type {HTMLInputElement} */ (element("folder-picker"));
  const isPattern = new RegExp(`\\.(${extensions})(\\.gz)?$`, "i");
  picker.value = "";
  picker.onchange = () => {
    const patterns = [...(picker.files ?? [])].filter((file) => isPattern.test(file.name));
    if (patterns.length === 0) return tell("trouble", "That folder has no pattern files");
    patterns.sort((a, b) => (a.webkitRelativePath < b.webkitRelativePath ? -1 : 1));
    let total = 0;
    const fitting = patterns.slice(0, mostFiles).filter(({ size }) => total + size <= MOST_BYTES && (total += size) >= 0);
    const leftOut = patterns.length - fitting.length;
    if (leftOut > 0) tell("trouble", `The folder is too large for a browser, so ${leftOut} of its files are left out`);
    readFolder(fitting);
  };
  picker.click();
}

/** @param {File[]} unread */
async function readFolder(unread) {
  for (let count = FIRST_BATCH; unread.length > 0; count = Math.min(4 * count, LARGEST_BATCH)) {
    const batch = unread.splice(0, count);
    const reads = await Promise.allSettled(batch.map((file) => file.arrayBuffer()));
    for (const [index, read] of reads.entries()) {
      const { name, webkitRelativePath, lastModified } = batch[index];
      if (read.status === "rejected") tell("trouble", `The browser cannot read ${name}`);
      else files.set(FOLDERS + webkitRelativePath, { bytes: new Uint8Array(read.value), time: lastModified });
    }
    tell("folder", FOLDERS + batch[0].webkitRelativePath.split("/")[0]);
  }
}
