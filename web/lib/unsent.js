// Keeps what has been typed or dropped and not yet sent, so that no reload loses it.

import { done, openStore } from "./database.js";
import { all } from "./page.js";

/** @typedef {{move: string, answers: string, files: HeldFile[], note: string}} UnsentTurn */

const turns = () => openStore("arbiter-unsent", "turns");

/** One side's files and note for one move of a game. A browser that will not store them can still send them. */
export class Unsent {
  /** Writes wait for each other, so the last one stands. @type {Promise<unknown>} */
  #writing = Promise.resolve();

  /** @param {DOMStringMap} form the data of the form that sends it */
  constructor({ game, side, move, answers }) {
    this.key = `${game} ${side}`;
    this.move = move ?? "";
    /** The number of the part that this move answers. It changes if that part is undone and played again. */
    this.answers = answers ?? "";
  }

  /** @returns {Promise<UnsentTurn | undefined>} */
  async recall() {
    /** @type {UnsentTurn | undefined} */
    const kept = await turns()
      .then((store) => done(store.get(this.key)))
      .catch(() => undefined);
    return kept?.move === this.move ? kept : undefined;
  }

  /** With no files and no note, it is forgotten. @param {HeldFile[]} files @param {string} note @returns {Promise<unknown>} */
  keep(files, note) {
    const write = async () => {
      const store = await turns();
      if (files.length === 0 && note === "") await done(store.delete(this.key));
      else await done(store.put({ move: this.move, answers: this.answers, files, note }, this.key));
    };
    this.#writing = this.#writing.then(write).catch(() => undefined);
    return this.#writing;
  }
}

/**
 * Keeps a form's words in this tab, and puts back any from before. Returns a way to forget them once they are sent.
 * @param {HTMLFormElement} form @returns {() => void}
 */
export function keepWords(form) {
  const subject = all("input[type=hidden]", HTMLInputElement, form).map((input) => input.value);
  const verbs = all("button[name]", HTMLButtonElement, form).map((button) => button.value);
  const keyOf = (/** @type {{name: string}} */ { name }) => `typed ${form.dataset.post} ${subject} ${verbs} ${name}`;
  const boxes = [
    ...all("textarea[name=text]:empty", HTMLTextAreaElement, form),
    ...all("input[name=note], input[name=reason]", HTMLInputElement, form),
  ];
  for (const box of boxes) {
    box.value ||= sessionStorage.getItem(keyOf(box)) ?? "";
    if (box.value) box.closest("details")?.toggleAttribute("open", true);
    box.addEventListener("input", () => sessionStorage.setItem(keyOf(box), box.value));
  }
  return () => boxes.forEach((box) => sessionStorage.removeItem(keyOf(box)));
}
