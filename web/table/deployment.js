// The map of a table that is being set up: it shows the units as typed, and lets them be dragged.

import { find } from "../lib/page.js";
import { Board } from "../map/board.js";

export const LINE_KINDS = ["wall", "hedge", "stream", "river"];
/** The arms that are drawn as another. @type {Record<string, string>} */
const DRAWN_AS = {
  light: "infantry",
  battery: "artillery",
  battalion_gun: "artillery",
  general: "leader",
  brigadier: "leader",
  chief_of_staff: "leader",
  commander: "leader",
};

/** Its stands, laid out as the server lays them. @param {Unfinished} unit @param {string} side @returns {Piece[]} none, if it has no place or size yet */
function pieceOf(unit, side) {
  const { at: [x, y] = [], stand: [width, depth] = [], facing = 0, arm = "infantry", formation = "" } = unit;
  const count = Math.min(50, Math.max(1, unit.stands ?? 1));
  const abreast = Math.max(1, unit.abreast ?? (formation === "column" ? 1 : count));
  if (![x, y, width, depth].every(Number.isFinite)) return [];
  const [sin, cos] = [Math.sin, Math.cos].map((ratio) => ratio((facing * Math.PI) / 180));
  /** @type {(right: number, back: number) => Point} */
  const point = (right, back) => [x + right * cos - back * sin, y + right * sin + back * cos];
  const stands = Array.from({ length: count }, (_, index) => {
    const left = ((index % abreast) - abreast / 2) * width;
    const front = Math.floor(index / abreast) * depth;
    return [
      point(left, front),
      point(left + width, front),
      point(left + width, front + depth),
      point(left, front + depth),
    ];
  });
  const { id, name = id, strength, state = "good", attached_to } = unit;
  const at = point(0, (Math.ceil(count / abreast) * depth) / 2);
  return [{ id, name, side, arm: DRAWN_AS[arm] ?? arm, formation, strength, state, attached_to, at, facing, stands }];
}

export class Deployment {
  /** The terrain that is being drawn. @type {Feature | undefined} */
  sketch;
  /** @type {Unfinished | undefined} */
  chosen;
  /** @type {Board | undefined} */
  #board;
  /** @type {TableData} */
  #map = { size: [0, 0], lengths: "", features: [], verbs: [], options: [], choices: {} };

  /**
   * @param {import("./setup.js").Setup} setup
   * @param {{choose(side: number, unit: Unfinished): void, moved(): void}} editor
   */
  constructor(setup, editor) {
    this.setup = setup;
    this.editor = editor;
  }

  /** A board is made for one size of table. @returns {Board} */
  #newBoard() {
    const section = find("#board", HTMLElement);
    const canvas = find("canvas", HTMLCanvasElement, section);
    canvas.replaceWith(canvas.cloneNode());
    this.#map = { ...this.#map, size: this.setup.size, lengths: this.setup.usual.lengths };
    const board = new Board(section, this.#map);
    board.addEventListener("pick", (event) => this.#pick(/** @type {CustomEvent} */ (event).detail));
    board.view.grab = (point) => this.#grab(board, point);
    board.fit();
    section.dataset.ready = "true";
    return board;
  }

  /** @param {Point} place @returns {[number, Unfinished] | undefined} */
  #unitAt(place) {
    const isThere = (/** @type {Unfinished} */ unit) =>
      pieceOf(unit, "").some((piece) => this.#board?.surface.holds(piece, place));
    for (const [side, { units }] of this.setup.armies.entries()) {
      const unit = units.findLast(isThere);
      if (unit && [undefined, side].includes(this.setup.ownSide)) return [side, unit];
    }
    return undefined;
  }

  /** @param {Point} place @returns {void} */
  #pick(place) {
    const found = this.#unitAt(place);
    if (this.sketch) this.sketch.points.push(place);
    else if (found) this.editor.choose(...found);
    this.draw();
  }

  /** @param {Board} board @param {Point} point @returns {((to: Point) => void) | undefined} */
  #grab(board, point) {
    const from = board.surface.placeAt(point);
    const found = from && !this.sketch && this.#unitAt(from);
    if (!found) return undefined;
    const [, unit] = found;
    const start = [...unit.at];
    this.editor.choose(...found);
    return (target) => {
      const to = board.surface.placeAt(target);
      if (!to) return;
      unit.at = [0, 1].map((axis) => Number((start[axis] + to[axis] - from[axis]).toFixed(3)));
      this.editor.moved();
    };
  }

  /** @returns {void} */
  draw() {
    const { setup, sketch } = this;
    const isSame = String([this.#map.size, this.#map.lengths]) === String([setup.size, setup.usual.lengths]);
    const board = (this.#board = isSame && this.#board ? this.#board : this.#newBoard());
    /** @type {string[]} */
    const sides = setup.ground.sides;
    const zones = setup.armies.map(({ list }, side) => ({
      kind: "deployment",
      name: `${sides[side]} deployment`,
      points: list?.deployment,
    }));
    this.#map.features = [...zones, ...setup.terrain]
      .filter(({ points }) => points?.length > 0)
      .map(({ kind, name, points }) => ({ kind, name, points, is_line: LINE_KINDS.includes(kind) }));
    if (sketch?.points.length) this.#map.features.push(sketch);
    board.sides = sides.toSorted((a, b) => Number(/^french$/i.test(b)) - Number(/^french$/i.test(a)));
    board.pieces = [];
    board.chosen = [];
    for (const [side, { units }] of setup.armies.entries()) {
      for (const unit of units) {
        const pieces = pieceOf(unit, sides[side]);
        board.pieces.push(...pieces);
        if (unit === this.chosen) board.chosen = pieces.map(({ at }) => at);
      }
    }
    board.view.redraw();
  }
}
