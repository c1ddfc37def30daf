// Finds a battle in the game's folder, with the order of battle, map and parameters that it names.

import { read } from "./drop.js";
import { canUseFolders, filesIn, openingLines, pickFolder, plainLetters } from "./folder.js";
import { attempt } from "./forms.js";
import { find } from "./page.js";

const BATTLE = /\.(bte|btc|btt|btl|scn)$/i;
const NAMED_FILE = /\.(oob|map|pdt)$/i;

/** @typedef {Awaited<ReturnType<typeof filesIn>>} Listing */

/** The files, with all that they name. A part of a map names the whole. @param {HeldFile[]} chosen @param {Listing} listing @returns {Promise<HeldFile[]>} */
async function withNamedFiles(chosen, listing) {
  const files = [...chosen];
  for (const file of files) {
    for (const line of openingLines(file.bytes).filter((each) => NAMED_FILE.test(each))) {
      const isNamed = (/** @type {string} */ name) =>
        plainLetters(name) === plainLetters(line.split(/[\\/]/).pop() ?? "");
      const found = listing.find(({ handle }) => isNamed(handle.name));
      if (found && !files.some(({ name }) => isNamed(name))) files.push(await read(await found.handle.getFile()));
    }
  }
  return files;
}

/**
 * @param {(files: HeldFile[]) => void} hold puts them in the drop zone
 * @param {boolean} [several] whether more than one save may be chosen
 * @returns {void}
 */
export function offerBattleFolder(hold, several) {
  const panel = find("#battle-folder", HTMLElement);
  const list = find("select", HTMLSelectElement, panel);
  const output = find("output", HTMLElement, panel);
  /** @type {Listing} */
  let listing = [];
  panel.hidden = !canUseFolders;
  if (several) Object.assign(list, { multiple: true, size: 8 });

  find("button", HTMLElement, panel).onclick = () =>
    attempt(output, async () => {
      const folder = await pickFolder("read");
      if (!folder) return;
      listing = await filesIn(folder, (name) => BATTLE.test(name) || NAMED_FILE.test(name));
      const paths = listing.map(({ path }) => path).filter((path) => BATTLE.test(path));
      if (paths.length === 0)
        throw new Error(`${folder.name} has no save or scenario. Pick the folder that holds Saves and Scenarios.`);
      paths.sort(new Intl.Collator("en", { numeric: true }).compare);
      list.replaceChildren(
        ...(several ? [] : [new Option("Choose one", "")]),
        ...paths.map((path) => new Option(path)),
      );
      find("label", HTMLElement, panel).hidden = false;
      list.focus();
    });

  list.onchange = () =>
    attempt(output, async () => {
      const paths = [...list.selectedOptions].map((option) => option.value);
      const chosen = listing.filter(({ path }) => paths.includes(path));
      const files = await Promise.all(chosen.map(async ({ handle }) => read(await handle.getFile())));
      hold(await withNamedFiles(files, listing));
    });
}
