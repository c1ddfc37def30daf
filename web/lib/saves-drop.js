// A drop zone for a whole game's files, which takes folders too. Its files add up.

import { extension } from "./drop.js";
import { openingLines, plainLetters } from "./folder.js";
import { attempt } from "./forms.js";
import { find, make, textButton } from "./page.js";

const SAVE = /\.(bte|btc|btt|btl)(\.txt)?$/i;
/** A game's own folder has hundreds of these, for all its battles. */
const OF_A_BATTLE = /\.(scn|oob|map|pdt)$/i;
/** With more saves than this, they are counted and not listed. */
const MOST_LISTED = 8;

/** @typedef {{path: string, file: File}} Found */

/** @param {FileSystemEntry} entry @returns {Promise<Found[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    // A folder is read a hundred entries at a time.
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (entries.length === 0) return found;
    for (const each of entries) found.push(...(await filesUnder(each)));
  }
}

/** @param {Found} found @returns {Promise<HeldFile>} */
const held = async ({ path, file }) => ({ name: path, bytes: await file.arrayBuffer() });

/**
 * Of a folder it takes the saves, the zips, and the scenarios and other files that the saves name.
 * @param {Found[]} found @returns {Promise<HeldFile[]>}
 */
async function wanted(found) {
  const isTaken = (/** @type {Found} */ { path }) =>
    !path.includes("/") || SAVE.test(path) || extension(path) === "zip";
  const files = await Promise.all(found.filter(isTaken).map(held));
  const others = found.filter((each) => !isTaken(each) && OF_A_BATTLE.test(each.path));
  const saves = files.filter(({ name }) => SAVE.test(name));
  if (saves.length === 0) return [...files, ...(await Promise.all(others.map(held)))];

  const linesOf = (/** @type {ArrayBuffer} */ bytes) => openingLines(bytes).slice(0, 20);
  const bare = (/** @type {string} */ line) => plainLetters(line.split(/[\\/]/).pop() ?? "");
  const named = new Set(saves.flatMap(({ bytes }) => linesOf(bytes).map(bare)));
  for (const other of others.filter(({ path }) => extension(path) === "scn")) {
    const title = linesOf(await other.file.slice(0, 4096).arrayBuffer()).find((line) => /[a-z]/i.test(line));
    if (title && named.has(bare(title))) files.push(await held(other));
  }
  // A part of a map names the whole, so a map that is taken may call for another.
  for (let left = others; ;) {
    const next = left.find(({ file }) => named.has(plainLetters(file.name)));
    if (!next) return files;
    left = left.filter(({ file }) => file.name !== next.file.name);
    files.push(await held(next));
    for (const line of linesOf(files[files.length - 1].bytes)) named.add(bare(line));
  }
}

/**
 * A new file takes the place of one with the same path. Returns a way to set the files.
 * @param {HTMLElement} zone @param {HTMLInputElement} folderInput @param {(files: HeldFile[]) => void} changed
 * @returns {(files: HeldFile[]) => void}
 */
export function gatherSaves(zone, folderInput, changed) {
  const list = make("ul", { className: "rows" });
  const output = make("output", {});
  /** @type {HeldFile[]} */
  let files = [];

  /** @param {string} text @param {HeldFile[]} some @returns {HTMLElement} */
  const row = (text, some) => {
    const remove = textButton("Take out", () => hold(files.filter((file) => !some.includes(file))));
    remove.ariaLabel = `Take out ${text}`;
    return make("li", {}, text, remove);
  };
  /** @param {HeldFile[]} now @returns {void} */
  const hold = (now) => {
    files = now;
    const saves = files.filter(({ name }) => SAVE.test(name));
    const listed = saves.length > MOST_LISTED ? files.filter((file) => !saves.includes(file)) : files;
    list.replaceChildren(
      ...(saves.length > MOST_LISTED ? [row(`${saves.length} saves`, saves)] : []),
      ...listed.map((file) => row(file.name, [file])),
    );
    changed(files);
  };
  /** @param {Promise<Found[]> | Found[]} found @returns {Promise<void>} */
  const add = (found) =>
    attempt(output, async () => {
      const added = await wanted(await found);
      if (added.length === 0) throw new Error("That folder has no save, zip or other file of a battle.");
      const paths = new Set(added.map(({ name }) => name));
      hold([...files.filter(({ name }) => !paths.has(name)), ...added]);
    });
  const pathsOf = (/** @type {FileList | null} */ chosen) =>
    [...(chosen ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

  zone.after(list, output);
  for (const input of [find("input", HTMLInputElement, zone), folderInput]) {
    input.addEventListener("change", async () => {
      await add(pathsOf(input.files));
      // Choosing the same file again, once it is mended, must count as a change.
      input.value = "";
    });
  }
  document.body.addEventListener("dragover", (event) => event.preventDefault());
  document.body.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const entries = [...event.dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    const found = Promise.all(entries.map(filesUnder)).then((each) => each.flat());
    add(entries.length > 0 ? found : pathsOf(event.dataTransfer.files));
  });
  return hold;
}
