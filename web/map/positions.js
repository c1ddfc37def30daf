// A game's positions, as one reader sees them. None is fetched twice, and after the first only the changes come.

import { get } from "../lib/api.js";
import { getOnce } from "../lib/once.js";

/** What has not changed is shared between them, so they take little room. */
const MOST_KEPT = 400;

/** As `src/http/pages/position_changes.rs` writes them. @typedef {number | [number, object] | object} Item */

/** @param {object[]} before @param {Item[]} items @returns {object[]} */
function withChanges(before, items) {
  let place = 0;
  return items.map((item) => {
    if (typeof item === "number") return before[(place += item)];
    return Array.isArray(item) ? { ...before[(place += item[0])], ...item[1] } : item;
  });
}

export class Positions {
  /** By move, the first fetched first. @type {Map<number, Situation>} */
  #kept = new Map();

  /** @param {DOMStringMap} board its game, and the view if it is not the reader's fullest */
  constructor({ game, view }) {
    this.game = game;
    /** @type {Record<string, string>} */
    this.query = view ? { view } : {};
  }

  /** With no `seq`, the latest that the reader may see. @param {number} [seq] @returns {Promise<Situation>} */
  async at(seq) {
    const whole = `/api/v1/games/${this.game}/position`;
    if (seq === undefined) return getOnce(`${whole}?${new URLSearchParams(this.query)}`);
    const [nearest] = [...this.#kept].sort(([a], [b]) => Math.abs(a - seq) - Math.abs(b - seq));
    if (nearest?.[0] === seq) return nearest[1];
    const position = nearest
      ? await this.#changedFrom(nearest, seq)
      : await get(`${whole}?${new URLSearchParams({ ...this.query, seq: String(seq) })}`);
    this.#kept.set(seq, position);
    for (const oldest of [...this.#kept.keys()].slice(0, -MOST_KEPT)) this.#kept.delete(oldest);
    return position;
  }

  /** @param {[number, Record<string, any>]} earlier @param {number} seq @returns {Promise<Situation>} */
  async #changedFrom([since, before], seq) {
    const query = new URLSearchParams({ ...this.query, since: String(since) });
    const { rest, changed } = await get(`/games/${this.game}/moves/${seq}/changes?${query}`);
    for (const [list, items] of Object.entries(changed)) rest[list] = withChanges(before[list], items);
    return rest;
  }
}
