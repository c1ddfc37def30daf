// The written orders that the composer builds: kept in this browser, checked after each change, and listed by name.

import { Problem } from "../lib/api.js";
import { attempt } from "../lib/forms.js";
import { find, make, textButton } from "../lib/page.js";

const TYPING_MILLISECONDS = 400;

export class Draft {
  /** The last check had the line "more" added, which is never put in the box. */
  isCheckedWithMore = false;
  /** The text before each change. @type {string[]} */
  #earlier = [];
  /** The lines as they last passed a check. @type {string[]} */
  #passed = [];
  /** The lines that clicks have written since then. A refused one is taken out again. @type {Set<string>} */
  #clicked = new Set();
  /** Why each line was refused, by its index, since a line may be there twice. @type {Map<number, string>} */
  #refused = new Map();
  /** What is said beside the controls outlasts the check that follows it. */
  #keepsTrouble = false;
  /** @type {Promise<void> | undefined} */
  #check;

  /** @param {import("../lib/send.js").Sender} sender @param {ToPlay} move @param {() => Piece[]} pieces */
  constructor(sender, move, pieces) {
    this.sender = sender;
    this.move = move;
    this.pieces = pieces;
    this.key = `draft ${sender.form.dataset.game} ${move.side} ${move.turn} ${move.phases[0]}`;
    this.box = find("#orders", HTMLTextAreaElement);
    this.trouble = find("#trouble", HTMLElement);
    this.box.value = localStorage.getItem(this.key) ?? "";
    let typing = 0;
    this.box.addEventListener("input", () => {
      this.#earlier = [];
      find(":scope > button", HTMLButtonElement, sender.form).disabled = true;
      clearTimeout(typing);
      typing = setTimeout(() => this.check(), TYPING_MILLISECONDS);
    });
    sender.addEventListener("checked", () => this.#pass());
    sender.addEventListener("refused", (event) => {
      event.preventDefault();
      this.#fail(/** @type {CustomEvent} */ (event).detail);
    });
    sender.addEventListener("sent", () => localStorage.removeItem(this.key));
    addEventListener("online", () => this.check());
  }

  /** @returns {string[]} */
  get lines() {
    return this.box.value === "" ? [] : this.box.value.trimEnd().split("\n");
  }

  /** @param {string[]} lines @returns {void} */
  #change(lines) {
    this.#earlier.push(this.box.value);
    this.box.value = lines.join("\n");
    this.box.scrollTop = this.box.scrollHeight;
    this.check();
  }

  /** Adds orders. `continues` may give a line to replace the last with instead. @param {string} text @param {(last: string) => string | false} [continues] @returns {void} */
  write(text, continues) {
    const joined = continues?.(this.lines.at(-1) ?? "");
    const added = (joined || text).split("\n");
    for (const line of added) this.#clicked.add(line);
    this.#change([...(joined ? this.lines.slice(0, -1) : this.lines), ...added]);
  }

  /** @returns {void} */
  undo() {
    this.box.value = this.#earlier.pop() ?? this.lines.slice(0, -1).join("\n");
    this.check();
  }

  /** @param {boolean} [keepsTrouble] @returns {void} */
  check(keepsTrouble = false) {
    this.#keepsTrouble = keepsTrouble;
    this.isCheckedWithMore = false;
    this.#checkText();
  }

  /** Checks the orders as a part that keeps the move. @returns {void} */
  checkWithMore() {
    this.isCheckedWithMore = true;
    this.#checkText();
  }

  /** @returns {void} */
  #checkText() {
    this.#refused.clear();
    localStorage.setItem(this.key, this.box.value);
    // The turn goes on the last line, so that a fault's line number is the one in the box.
    const text = `${this.box.value}\n${this.isCheckedWithMore ? "more" : "pass"}\nTurn ${this.move.turn}\n`;
    this.sender.files = [{ name: "orders.txt", bytes: new TextEncoder().encode(text).buffer }];
    this.#list();
    this.#check = this.sender.check();
  }

  /** Waits until the map shows all the orders so far. @returns {Promise<void>} */
  async checked() {
    const check = this.#check;
    await check;
    if (check !== this.#check) await this.checked();
  }

  /** @returns {void} */
  #pass() {
    this.#passed = this.lines;
    this.#clicked.clear();
    if (!this.#keepsTrouble) attempt(this.trouble, async () => {});
    this.#list();
  }

  /** @param {Error} error @returns {void} */
  #fail(error) {
    const { lines } = this;
    const faults = error instanceof Problem ? error.faults : [];
    const indexOf = (/** @type {Fault} */ { place }) => Number(/^line (\d+)/.exec(place)?.[1]) - 1;
    this.#refused = new Map(faults.map((fault) => [indexOf(fault), this.#named(fault.cause)]));
    const isUndone = (/** @type {string} */ line, /** @type {number} */ index) =>
      this.#refused.has(index) && this.#clicked.has(line);
    const reasons = faults.map((fault) => {
      const index = indexOf(fault);
      const line = lines[index];
      const cause = this.#named(fault.cause);
      const fate = isUndone(line, index) ? "It was not added." : "Take it back, or mend it.";
      return line ? `${this.#named(line)}: ${cause}. ${fate}` : cause;
    });
    attempt(
      this.trouble,
      () => Promise.reject(reasons.length > 0 ? new Error(reasons.join("\n")) : error),
      () => this.check(),
    );
    if (!lines.some(isUndone)) return this.#list();
    // A line that a click made longer goes back to what it was.
    const shorter = (/** @type {string} */ line) =>
      this.#passed.filter((old) => !lines.includes(old) && line.includes(old));
    this.box.value = lines.flatMap((line, index) => (isUndone(line, index) ? shorter(line) : line)).join("\n");
    if (this.#earlier.at(-1) === this.box.value) this.#earlier.pop();
    this.check(true);
  }

  /** With each unit's name in place of its id. @param {string} text @returns {string} */
  #named(text) {
    return text.replace(/\[([^\]]+)\]|"([^"]+)"/g, (whole, bracketed, quoted) => {
      const id = bracketed ?? quoted;
      const isMeant = (/** @type {Piece} */ piece) => piece.id === id || `${piece.side}:${piece.id}` === id;
      const piece = this.pieces().find(isMeant);
      return piece ? (piece.name ?? piece.id) : whole;
    });
  }

  /** @returns {void} */
  #list() {
    const items = this.lines.flatMap((line, index) => {
      const cause = this.#refused.get(index);
      const takeBack = textButton("Take back", () => this.#change(this.lines.toSpliced(index, 1)));
      const item = make(
        "li",
        {},
        make("span", {}, this.#named(line)),
        takeBack,
        ...(cause ? [make("span", { className: "error" }, cause)] : []),
      );
      return line.trim() ? item : [];
    });
    find("#order-list", HTMLElement).replaceChildren(...items);
  }
}
