// What has been taken out of a set-up while this page has been open, each with a button that puts it back.

import { make, textButton } from "../lib/page.js";

export class TakenOut {
  /** @type {{name: string, putBack: () => void}[]} */
  #items = [];

  /** @param {HTMLElement} list */
  constructor(list) {
    this.list = list;
  }

  /** @param {string} name @param {() => void} putBack @returns {void} */
  add(name, putBack) {
    this.#items.unshift({ name, putBack });
    this.#show();
  }

  /** @returns {void} */
  #show() {
    const rows = this.#items.map((item) => {
      const undo = textButton("Put it back", () => {
        this.#items.splice(this.#items.indexOf(item), 1);
        this.#show();
        item.putBack();
      });
      return make("li", {}, make("span", { className: "quiet" }, `${item.name} was taken out.`), undo);
    });
    this.list.replaceChildren(...rows);
  }
}
