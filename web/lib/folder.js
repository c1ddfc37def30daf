// The game's own folder on the player's disk, in a browser that has the File System Access API.

import { done, openStore } from "./database.js";

/** The game keeps its files no deeper than this. */
const DEPTH = 2;
const LAST_USED = "last";

export const canUseFolders = "showDirectoryPicker" in window;

const folders = () => openStore("arbiter-folders", "folders");

/** The one picked for this game. @param {string} game @returns {Promise<FileSystemDirectoryHandle | undefined>} */
export async function rememberedFolder(game) {
  return done((await folders()).get(game));
}

/** Nothing, if he closes the dialog. @param {"read" | "readwrite"} mode @param {string} [game] to remember it for @returns {Promise<FileSystemDirectoryHandle | undefined>} */
export async function pickFolder(mode, game) {
  const folder = await window.showDirectoryPicker({ id: "game", mode }).catch((error) => {
    if (error.name !== "AbortError") throw error;
  });
  if (folder) await rememberFolder(folder, game);
  return folder ?? undefined;
}

/** @param {FileSystemDirectoryHandle} folder @param {string} [game] @returns {Promise<void>} */
export async function rememberFolder(folder, game = LAST_USED) {
  const store = await folders();
  await Promise.all([game, LAST_USED].map((key) => done(store.put(folder, key))));
}

/** @returns {Promise<FileSystemDirectoryHandle | undefined>} */
export const lastFolder = () => rememberedFolder(LAST_USED);

/** @param {string} game @returns {Promise<void>} */
export async function forgetFolder(game) {
  await done((await folders()).delete(game));
}

/** Its folder named Saves, or else itself. @param {FileSystemDirectoryHandle} folder @returns {Promise<FileSystemDirectoryHandle>} */
export async function savesIn(folder) {
  for await (const entry of folder.values())
    if (entry.kind === "directory" && entry.name.toLowerCase() === "saves") return entry;
  return folder;
}

/**
 * The files whose names match, each with its path.
 * @param {FileSystemDirectoryHandle} folder @param {(name: string) => boolean} isWanted @param {number} [depth]
 * @returns {Promise<{path: string, handle: FileSystemFileHandle}[]>}
 */
export async function filesIn(folder, isWanted, depth = DEPTH) {
  const found = [];
  for await (const entry of folder.values()) {
    if (entry.kind === "file" && isWanted(entry.name)) found.push({ path: entry.name, handle: entry });
    if (entry.kind !== "directory" || depth === 0) continue;
    for (const { path, handle } of await filesIn(entry, isWanted, depth - 1))
      found.push({ path: `${entry.name}/${path}`, handle });
  }
  return found;
}

/** The first lines of one of the game's files, which are in Windows' encoding. @param {ArrayBuffer} bytes @returns {string[]} */
export const openingLines = (bytes) =>
  new TextDecoder("windows-1252")
    .decode(bytes.slice(0, 4096))
    .split(/[\r\n]+/)
    .map((line) => line.trim());

/** What is the same in any encoding. @param {string} text @returns {string} */
export const plainLetters = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");
