// A drop zone. Its files add up, because the game keeps them in several folders.

import { find, make, textButton } from "./page.js";

/** @param {string} name @returns {string | undefined} */
export const extension = (name) => name.toLowerCase().split(".").pop();

/** @param {File} file @returns {Promise<HeldFile>} */
export const read = async (file) => ({ name: file.name, bytes: await file.arrayBuffer() });

/**
 * A new file takes the place of those of its kind, or of its name if `addsSaves`. Returns a way to set the files.
 * @param {HTMLElement} zone @param {(files: HeldFile[]) => void} changed @param {boolean} [addsSaves]
 * @returns {(files: HeldFile[]) => void}
 */
export function gatherFiles(zone, changed, addsSaves) {
  const [input, list] = [find("input", HTMLInputElement, zone), make("ul", { className: "rows" })];
  const kind = (/** @type {HeldFile} */ { name }) => (addsSaves && /\.bt.$/i.test(name) ? name : extension(name));
  /** @type {HeldFile[]} */
  let held = [];
  /** @param {HeldFile[]} files @returns {void} */
  const hold = (files) => {
    held = files;
    document.body.dataset.busy = "true";
    const remove = (/** @type {HeldFile} */ file) =>
      textButton("Take out", () => hold(held.filter((other) => other !== file)));
    list.replaceChildren(...held.map((file) => make("li", {}, file.name, remove(file))));
    changed(held);
  };
  /** The bytes are read once, so what is signed is what was checked. @param {FileList | null | undefined} chosen @returns {Promise<void>} */
  const add = async (chosen) => {
    const files = await Promise.all([...(chosen ?? [])].map(read));
    // Choosing the same file again, once it is mended, must count as a change.
    input.value = "";
    hold([...held.filter((old) => files.every((file) => kind(file) !== kind(old))), ...files]);
  };
  zone.after(list);
  input.addEventListener("change", () => add(input.files));
  const target = /** @type {HTMLElement} */ (
    document.querySelectorAll(".drop").length === 1 ? document.body : zone.closest(".card")
  );
  target.addEventListener("dragover", (event) => event.preventDefault());
  target.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    add(event.dataTransfer.files);
  });
  return hold;
}
