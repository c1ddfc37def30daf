// The night zone: the ground on which a side is free to move, and what lies round it.

import { getOnce } from "../lib/once.js";
import { make } from "../lib/page.js";
import { centre, neighbours, outline, towards } from "./hex.js";
import { pathOf, tint } from "./marks.js";

const BORDER = "#08663f";
const DOUBTFUL = "#ffab008c";

export class Zone {
  #free = new Path2D();
  #doubtful = new Path2D();
  #border = new Path2D();

  /** @param {Briefing | undefined} briefing @returns {Zone | undefined} */
  static of(briefing) {
    return briefing?.night_zone ? new Zone(briefing.night_zone, briefing.night_margin ?? []) : undefined;
  }

  /** @param {Point[]} free @param {Point[]} doubtful */
  constructor(free, doubtful) {
    this.free = new Set(free.map(String));
    this.doubtful = new Set(doubtful.map(String));
    for (const hex of doubtful) outline(this.#doubtful, hex);
    for (const hex of free) {
      outline(this.#free, hex);
      for (const [side, neighbour] of neighbours(hex).entries()) {
        if (this.free.has(String(neighbour))) continue;
        this.#border.moveTo(...towards(centre(hex), side));
        this.#border.lineTo(...towards(centre(hex), side + 1));
      }
    }
  }

  /** @param {Point} hex @returns {string} */
  describe(hex) {
    if (this.free.has(String(hex))) return "free at night";
    return this.doubtful.has(String(hex)) ? "doubtful at night" : "barred at night, except to fall back";
  }

  /** Free ground is left as bright as day. @param {CanvasRenderingContext2D} pen @param {Box} seen @param {number} scale @param {string} night its colour @returns {void} */
  draw(pen, seen, scale, night) {
    const barred = pathOf(seen);
    barred.addPath(this.#free);
    barred.addPath(this.#doubtful);
    tint(pen, barred, night);
    pen.fillStyle = DOUBTFUL;
    pen.fill(this.#doubtful);
    Object.assign(pen, { strokeStyle: BORDER, lineWidth: Math.max(0.18, 2 / scale), lineCap: "round" });
    pen.stroke(this.#border);
  }
}

/** @returns {HTMLElement} */
export const zoneLegend = () =>
  make(
    "p",
    { className: "zone-legend", hidden: true },
    make("span", { className: "free" }, "Free"),
    make("span", { className: "doubtful" }, "Doubtful: a query at worst"),
    make("span", { className: "barred" }, "Barred, except to fall back"),
  );

/**
 * For the move in hand, or the one after move `seq`. There is none on a table, or for the other side's move.
 * @param {string | undefined} game @param {number} [seq] @returns {Promise<Briefing | undefined>}
 */
export const fetchBriefing = (game, seq) =>
  getOnce(`/api/v1/games/${game}/briefing${seq === undefined ? "" : `?seq=${seq}`}`).catch(() => undefined);
