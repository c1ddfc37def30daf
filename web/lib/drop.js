// A drop zone. Its files add up, because the game keeps them in several folders.

import { button, find, make } from "./api.js";

/** @typedef {{name: string, bytes: ArrayBuffer}} Held */

/** @param {string} name @returns {string | undefined} */
const extension = (name) => name.toLowerCase().split(".").pop();

/** A new file takes the place of those of its kind. @param {HTMLElement} zone @param {(files: Held[]) => void} changed @returns {void} */
export function gatherFiles(zone, changed) {
  const [input, list] = [find("input", HTMLInputElement, zone), make("ul", { className: "rows" })];
  /** @type {Held[]} */
  let held = [];
  /** @param {Held[]} files @returns {void} */
  const hold = (files) => {
    held = files;
    document.body.dataset.busy = "true";
    const remove = (/** @type {Held} */ file) =>
      Object.assign(
        button("Take out", () => hold(held.filter((other) => other !== file))),
        { className: "link" },
      );
    list.replaceChildren(...held.map((file) => make("li", {}, file.name, remove(file))));
    changed(held);
  };
  /** The bytes are read once, so what is signed is what was checked. @param {FileList | null | undefined} chosen @returns {Promise<void>} */
  const add = async (chosen) => {
    const files = await Promise.all(
      [...(chosen ?? [])].map(async (file) => ({ name: file.name, bytes: await file.arrayBuffer() })),
    );
    // Choosing the same file again, once it is mended, must count as a change.
    input.value = "";
    hold([...held.filter((old) => files.every((file) => extension(file.name) !== extension(old.name))), ...files]);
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
}
