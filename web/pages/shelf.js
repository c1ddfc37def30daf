// Fills the shelf from the game's folders, and narrows its list of battles.

import { Problem, download, post } from "../lib/api.js";
import { attempt, inWords } from "../lib/forms.js";
import { all, find, go } from "../lib/page.js";

/** In a folder, only these are sent. */
const GAME_FILE = /\.(scn|oob|map|pdt)$/i;
/** What one request carries, unless one file is larger. */
const BATCH_BYTES = 2 << 20;
/** The share of the bar that sending takes. Reading the scenarios takes the rest. */
const SENDING_SHARE = 0.3;

let isLoading = false;

/** @param {number} share from 0 to 1 @param {string} words @returns {void} */
function showProgress(share, words) {
  find("#progress", HTMLElement).hidden = false;
  find("#progress progress", HTMLProgressElement).value = share;
  find("#progress span", HTMLElement).textContent = words;
}

/** The game's files in a dropped folder, at any depth. @param {FileSystemEntry} entry @returns {Promise<File[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    if (!GAME_FILE.test(entry.name)) return [];
    return [await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  // A browser gives a folder's entries a hundred at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (entries.length === 0) return files;
    for (const inner of entries) files.push(...(await filesUnder(inner)));
  }
}

/** Files of one name go together, so that the server can tell of the clash. A zip goes alone. @param {File[]} files @returns {File[][]} */
function inBatches(files) {
  const nameOf = (/** @type {File} */ file) => file.name.toLowerCase();
  const isZip = (/** @type {File} */ file) => nameOf(file).endsWith(".zip");
  /** @type {File[][]} */
  const batches = [];
  let bytes = 0;
  for (const file of [...files].sort((first, second) => nameOf(first).localeCompare(nameOf(second)))) {
    const last = batches.at(-1)?.at(-1);
    const fits = last && !isZip(last) && !isZip(file) && bytes + file.size <= BATCH_BYTES;
    if (!fits && (!last || nameOf(last) !== nameOf(file))) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(file);
    bytes += file.size;
  }
  return batches;
}

/** Returns a line for each file that was not kept. @param {File[]} files @param {string} collection @returns {Promise<{unread: number, passedOver: string[]}>} */
async function send(files, collection) {
  const passedOver = [];
  let [sent, unread] = [0, 0];
  for (const batch of inBatches(files)) {
    showProgress((SENDING_SHARE * sent) / files.length, `Sending the files: ${sent} of ${files.length}`);
    const parts = new FormData();
    for (const file of batch) parts.append("file", file, file.name);
    try {
      const reply = await post(`/api/v1/shelf/files?collection=${encodeURIComponent(collection)}`, parts);
      passedOver.push(...reply.passed_over);
      unread = reply.unread;
    } catch (error) {
      // A file that is too large costs only itself.
      if (!(error instanceof Problem && (error.status === 413 || error.status === 422))) throw error;
      passedOver.push(`${batch.map((file) => file.name).join(", ")}: ${inWords(error, document.body)}`);
    }
    sent += batch.length;
  }
  return { unread, passedOver };
}

/** @param {number} total how many scenarios are waiting @returns {Promise<void>} */
async function readScenarios(total) {
  for (let unread = total; unread > 0; { unread } = await post("/api/v1/shelf/readings", {})) {
    const done = Math.max(total - unread, 0);
    showProgress(SENDING_SHARE + ((1 - SENDING_SHARE) * done) / total, `Reading the scenarios: ${done} of ${total}`);
  }
}

/** Does the work, and then shows the shelf with what the work says. @param {() => Promise<string>} work @returns {Promise<void>} */
const load = (work) =>
  attempt(find("#fill > output", HTMLElement), async () => {
    if (isLoading) throw new Error("Wait until those files have been read, and then add these.");
    isLoading = true;
    try {
      go(location.href, await work());
    } finally {
      isLoading = false;
    }
  });

/** @param {() => Promise<File[]>} gather @param {string} [title] @returns {Promise<void>} */
const shelve = (gather, title) =>
  load(async () => {
    const collection = title ?? find("#collection", HTMLInputElement).value.trim();
    if (!collection) throw new Error("Give the game's title first.");
    const files = await gather();
    if (files.length === 0) throw new Error("There is no .scn, .oob, .map or .pdt file in that.");
    const { unread, passedOver } = await send(files, collection);
    await readScenarios(unread);
    const notKept = passedOver.length > 0 ? ` Not kept: ${passedOver.join("; ")}.` : "";
    return `Scenarios that were new or changed, and have been read: ${unread}.${notKept}`;
  });

/** @param {HTMLElement} panel @returns {void} */
function offerFilling(panel) {
  /** @param {string} selector @param {(file: File) => boolean} isWanted @returns {void} */
  const takeFrom = (selector, isWanted) => {
    const input = find(selector, HTMLInputElement);
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])].filter(isWanted);
      // Choosing the same file again, once it is mended, must count as a change.
      input.value = "";
      shelve(async () => files);
    });
  };
  takeFrom("#shelf-files input", () => true);
  takeFrom("#shelf-folder", (file) => GAME_FILE.test(file.name));

  panel.addEventListener("dragover", (event) => event.preventDefault());
  panel.addEventListener("drop", (event) => {
    event.preventDefault();
    // The browser lets go of these as soon as the event is over.
    const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return async () => (entry?.isDirectory ? filesUnder(entry) : file ? [file] : []);
    });
    shelve(async () => (await Promise.all(dropped.map((filesOf) => filesOf()))).flat());
  });

  const example = find("#add-example", HTMLElement);
  const fetchExample = async (/** @type {string} */ name) => new File([await download(`/guide/files/${name}`)], name);
  example.onclick = () =>
    shelve(() => Promise.all((example.dataset.files ?? "").split(" ").map(fetchExample)), "The arbiter's example");

  const unread = Number(panel.dataset.unread);
  if (unread > 0) load(() => readScenarios(unread).then(() => "The scenarios that were waiting have been read."));
}

/** @param {HTMLElement} filters @returns {void} */
function narrow(filters) {
  const chosen = (/** @type {string} */ name) =>
    /** @type {HTMLInputElement} */ (find(`[name=${name}]`, HTMLElement, filters)).value;
  const plain = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain(chosen("words")).split(/\s+/);
  const battles = all(".shelved", HTMLElement);
  for (const battle of battles) {
    const isWithin = (/** @type {string} */ name) => {
      const [least, most] = (chosen(name) || "0 Infinity").split(" ").map(Number);
      return least <= Number(battle.dataset[name]) && Number(battle.dataset[name]) <= most;
    };
    const text = plain(battle.textContent ?? "");
    const hasRightNight = ["", battle.dataset.night].includes(chosen("night"));
    const hasWords = words.every((word) => text.includes(word));
    battle.hidden = !(hasWords && isWithin("turns") && isWithin("units") && hasRightNight);
  }
  const shown = battles.filter((battle) => !battle.hidden).length;
  find("#shown", HTMLElement).textContent = `Showing ${shown} of ${battles.length}.`;
}

for (const panel of all("#fill", HTMLElement)) offerFilling(panel);
for (const filters of all("#filters", HTMLElement)) {
  filters.addEventListener("input", () => narrow(filters));
  narrow(filters);
}
