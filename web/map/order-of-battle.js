// The tree of commands beside the map, for whatever position the map shows.

import { capital, find, make } from "../lib/page.js";
import { fixedInWords, keyOf } from "./pieces.js";
import { search } from "./search.js";

/** A search that finds more opens no branch, since the list would be too long to read. */
const MOST_OPENED = 60;

/**
 * An army, or one of its corps, divisions or brigades. Its figures and `pieces` count all below it.
 * @typedef {object} Command
 * @property {string} path
 * @property {string} name
 * @property {Command[]} commands
 * @property {Piece[]} own
 * @property {Piece[]} pieces
 * @property {Strength[]} strengths
 */

/** @param {Situation} situation @param {Piece[]} pieces @returns {Command[]} */
function armiesOf(situation, pieces) {
  /** @type {Map<string, Command>} */
  const byPath = new Map();
  /** @type {Command[]} */
  const armies = [];
  /** From the army down. @param {{side: string, command?: string | null}} member @returns {Command[]} */
  const chain = ({ side, command }) => {
    const steps = [capital(side), ...(command?.split("/") ?? [])];
    return steps.map((name, depth) => {
      const path = steps.slice(0, depth + 1).join("/");
      const known = byPath.get(path);
      if (known) return known;
      const fresh = { path, name, commands: [], own: [], pieces: [], strengths: [] };
      (byPath.get(steps.slice(0, depth).join("/"))?.commands ?? armies).push(fresh);
      byPath.set(path, fresh);
      return fresh;
    });
  };
  for (const strength of situation.strengths) for (const command of chain(strength)) command.strengths.push(strength);
  const isOfKnownArmy = (/** @type {Piece} */ piece) =>
    piece.in_view === undefined && piece.state !== "prisoner" && byPath.has(capital(piece.side));
  const inOrder = (/** @type {Piece} */ a, /** @type {Piece} */ b) => a.id.localeCompare(b.id, "en", { numeric: true });
  for (const piece of pieces.filter(isOfKnownArmy).sort(inOrder)) {
    for (const command of chain(piece)) command.pieces.push(piece);
    chain(piece).at(-1)?.own.push(piece);
  }
  return armies;
}

/** @param {number} count @param {string} one @param {string} many @returns {string} */
const counted = (count, one, many) => (count ? `${count.toLocaleString("en")} ${count === 1 ? one : many}` : "");

/** Everything in the tree, by its path or key. @param {Command[]} commands @returns {{key: string, names: string[]}[]} */
const entriesOf = (commands) =>
  commands
    .filter(isListed)
    .flatMap(({ path, own, commands }) => [
      { key: path, names: path.split("/") },
      ...own.map((piece) => ({ key: keyOf(piece), names: [...path.split("/"), piece.name ?? piece.id] })),
      ...entriesOf(commands),
    ]);

/** One that has nothing on the field, and no loss or arrival to tell of, is left out. @param {Command} command @returns {boolean} */
const isListed = ({ pieces, strengths }) =>
  pieces.length > 0 || strengths.some((each) => each.men_lost || each.guns_lost || each.to_come);

/** Such as "yet to arrive: due from 14:00 at (3, 40)". @param {Command} command @param {string | undefined} now @returns {string} */
function arrivalOf({ pieces, strengths }, now) {
  const coming = strengths.flatMap(({ to_come }) => to_come ?? []).sort((a, b) => a.time.localeCompare(b.time));
  if (coming.length === 0) return "";
  const { time, at } = coming[0];
  const units = coming.reduce((sum, each) => sum + each.units, 0);
  const day = new Date(`${time}Z`).toLocaleDateString("en-GB", { day: "numeric", month: "long", timeZone: "UTC" });
  const when = time.slice(-5) + (time.slice(0, 10) === now?.slice(0, 10) ? "" : ` on ${day}`);
  const who = pieces.length === 0 ? "" : `${counted(units, "unit", "units")} `;
  return `${who}yet to arrive, due ${now && time <= now ? "since" : "at"} ${when}, at (${at.join(", ")})`;
}

/** Announces "pick", with a name and its pieces. */
export class OrderOfBattle extends EventTarget {
  /** The paths of the branches that the reader has opened or closed. @type {Map<string, boolean>} */
  #opened = new Map();
  /** The path or key that was picked last. */
  #picked = "";
  /** @type {Command[]} */
  #armies = [];
  /** The paths and keys that the search finds. @type {Set<string>} */
  #found = new Set();

  /** @param {import("./board.js").Board} board @param {boolean} [keepsRings] from one move to the next */
  constructor(board, keepsRings = true) {
    super();
    this.board = board;
    this.section = find("#order-of-battle", HTMLElement);
    this.search = find("input", HTMLInputElement, this.section);
    this.tree = find(".tree", HTMLElement, this.section);
    this.search.addEventListener("input", (event) => {
      // Searching is nothing that a reload would lose.
      event.stopPropagation();
      this.#draw();
    });
    this.search.addEventListener(
      "keydown",
      ({ key }) => key === "Enter" && this.tree.querySelector(".found:enabled")?.dispatchEvent(new Event("click")),
    );
    board.addEventListener("shown", () => {
      this.#armies = board.situation ? armiesOf(board.situation, board.pieces) : [];
      this.section.hidden = this.#armies.length === 0;
      if (keepsRings) board.chosen = this.#piecesOf(this.#picked, this.#armies).map((piece) => piece.at);
      this.#draw();
    });
  }

  /** @param {string} picked @param {Command[]} commands @returns {Piece[]} */
  #piecesOf(picked, commands) {
    return commands.flatMap((command) =>
      command.path === picked
        ? command.pieces
        : [...command.own.filter((piece) => keyOf(piece) === picked), ...this.#piecesOf(picked, command.commands)],
    );
  }

  /** How many names in or below a command the search finds. @param {Command} command @returns {number} */
  #finds(command) {
    const own = command.own.filter((piece) => this.#found.has(keyOf(piece))).length;
    return command.commands.reduce((sum, each) => sum + this.#finds(each), own + Number(this.#found.has(command.path)));
  }

  /** @returns {void} */
  #draw() {
    const isSearching = this.search.value.trim() !== "";
    this.#found = new Set(isSearching ? search(entriesOf(this.#armies), this.search.value).map(({ key }) => key) : []);
    const finds = this.#found.size;
    const list = this.#list(this.#armies, [], isSearching, finds <= MOST_OPENED, true);
    this.tree.replaceChildren(
      isSearching && finds === 0
        ? make(
            "p",
            { className: "quiet" },
            "Nothing has that name. For a unit or a leader who has yet to arrive, search for the command.",
          )
        : list,
    );
  }

  /**
   * @param {Command[]} commands @param {Piece[]} pieces
   * @param {boolean} onlyFound @param {boolean} opensFound @param {boolean} [isTop] @returns {HTMLElement}
   */
  #list(commands, pieces, onlyFound, opensFound, isTop) {
    const units = pieces.filter((piece) => !onlyFound || this.#found.has(keyOf(piece)));
    const branches = commands.filter(isListed).filter((command) => !onlyFound || this.#finds(command) > 0);
    const unit = (/** @type {Piece} */ piece) => {
      const state = [piece.strength || piece.arm, piece.state !== "good" && piece.state, fixedInWords(piece)]
        .filter(Boolean)
        .join(", ");
      return make("li", { className: "unit" }, this.#row(keyOf(piece), piece.name ?? piece.id, [piece], state));
    };
    const branch = (/** @type {Command} */ command) => {
      const hasFinds = onlyFound && this.#finds(command) > Number(this.#found.has(command.path));
      const item = make("li", {});
      const toggle = make("button", { type: "button", className: "toggle", ariaLabel: `The parts of ${command.name}` });
      const fill = (/** @type {boolean} */ isOpen) => {
        toggle.ariaExpanded = String(isOpen);
        item.querySelector("ul")?.remove();
        if (isOpen) item.append(this.#list(command.commands, command.own, hasFinds, opensFound));
      };
      toggle.onclick = () => {
        const isOpen = toggle.ariaExpanded !== "true";
        if (!onlyFound) this.#opened.set(command.path, isOpen);
        fill(isOpen);
      };
      item.append(toggle, this.#row(command.path, command.name, command.pieces, this.#figures(command)));
      fill(
        onlyFound
          ? hasFinds && (opensFound || Boolean(isTop))
          : (this.#opened.get(command.path) ?? (isTop || branches.length === 1)),
      );
      return item;
    };
    return make("ul", {}, ...branches.map(branch), ...units.map(unit));
  }

  /** @param {Command} command @returns {string} */
  #figures(command) {
    const { strengths, pieces } = command;
    const sum = (/** @type {"men" | "guns" | "men_lost" | "guns_lost"} */ name) =>
      strengths.reduce((total, each) => total + each[name], 0);
    const [one, many] = this.board.situation?.stands ? ["figure", "figures"] : ["man", "men"];
    const both = (/** @type {number} */ men, /** @type {number} */ guns) =>
      [counted(men, one, many), counted(guns, "gun", "guns")].filter(Boolean).join(", ");
    const lost = both(sum("men_lost"), sum("guns_lost"));
    const fixings = new Set(pieces.map(fixedInWords));
    const fixed = fixings.size === 1 && [...fixings][0];
    const arrival = arrivalOf(command, this.board.situation?.to_play?.time ?? undefined);
    return [both(sum("men"), sum("guns")), lost && `lost ${lost}`, fixed, arrival].filter(Boolean).join("; ");
  }

  /** @param {string} key @param {string} name @param {Piece[]} pieces @param {string} figures @returns {HTMLElement} */
  #row(key, name, pieces, figures) {
    const ids = new Set(pieces.filter((piece) => piece.side === this.board.mover).map((piece) => piece.id));
    const badges = ["violation", "query"].flatMap((level) => {
      const found = this.board.findings.filter(
        (finding) => finding.level === level && !finding.earlier && finding.units.some((id) => ids.has(id)),
      );
      const text = counted(found.length, level, level === "query" ? "queries" : "violations");
      return text ? make("span", { className: `badge ${level}` }, text) : [];
    });
    const row = make(
      "button",
      { type: "button", className: "name", ariaPressed: String(key === this.#picked), disabled: pieces.length === 0 },
      make("span", {}, name),
      " ",
      make("small", {}, figures),
      ...badges,
    );
    row.classList.toggle("found", this.#found.has(key));
    row.onclick = () => {
      this.#picked = key;
      for (const other of this.tree.querySelectorAll(".name")) other.ariaPressed = String(other === row);
      this.board.goTo(pieces);
      this.board.section.scrollIntoView({ block: "nearest" });
      this.dispatchEvent(new CustomEvent("pick", { detail: { name, pieces } }));
    };
    return row;
  }
}
