// A table that is being set up. It is held as the ground and two armies, since each may have its own author.

import { get, post, Problem } from "../lib/api.js";
import { plain } from "./fields.js";
import { isSame, Merge } from "./merge.js";

const PARTS = ["ground", "first", "second"];
/** To send a change while others keep changing the table. */
const MOST_TRIES = 10;
/** The fields that name another unit. */
export const REFERENCES = ["general", "attached_to", "parent"];
/** What a new table starts with, in inches and in paces. */
const IN_INCHES = { lengths: "inches", size: [48, 36], stand: [1, 1] };
const IN_PACES = { lengths: "paces", size: [1800, 1200], stand: [60, 30] };

/** The form gives an army an empty list as soon as it is shown, which is no change. @param {Unfinished} part @returns {string} */
const textOf = (part) => JSON.stringify(isSame(part.list, {}) ? { ...part, list: undefined } : part);

export class Setup {
  /** The scenario without its units. @type {Unfinished} */
  ground = {};
  /** @type {Army[]} */
  armies = [];
  /** The secret of a set-up that is kept on the server. */
  key = "";
  /** The one side that this browser may change, if it may not change everything. @type {number | undefined} */
  ownSide;
  /** Each part as the server last had it. @type {string[]} */
  #shared = [];
  /** The server refuses a change that was not made from its latest revision. */
  #revision = "";

  constructor() {
    this.clear("wtga");
  }

  /** @returns {typeof IN_INCHES} */
  get usual() {
    return this.ground.rulebook === "ddwg" ? IN_PACES : IN_INCHES;
  }

  /** @returns {Point} */
  get size() {
    const [width, depth] = [0, 1].map((axis) => Math.max(0, this.ground.table?.size?.[axis]) || this.usual.size[axis]);
    return [width, depth];
  }

  /** @returns {Unfinished[]} */
  get terrain() {
    return ((this.ground.table ??= {}).terrain ??= []);
  }

  /** @param {string} rulebook @returns {void} */
  clear(rulebook) {
    this.ground = { format: 1, title: "Our battle", rulebook, sides: ["french", "allied"], turns: 8, data: {} };
    this.ground.table = { size: [...this.usual.size], terrain: [] };
    this.armies = [{ units: [] }, { units: [] }];
  }

  /** @param {Unfinished} scenario @returns {void} */
  open({ units, ...ground }) {
    const hasSides = Array.isArray(ground.sides) && ground.sides.map((side) => typeof side).join() === "string,string";
    const hasUnits = Array.isArray(units) && units.every((unit) => typeof unit?.side === "string");
    if (!Array.isArray(ground.table?.size) || !Array.isArray(ground.table.terrain ?? []) || !hasUnits || !hasSides)
      throw new Error("This is no scenario for a table: that has two sides, a table and units.");
    const sides = ground.sides.map(plain);
    const stray = units.find((unit) => !sides.includes(plain(unit.side)));
    if (stray) throw new Error(`The unit "${stray.id}" is on neither side.`);
    const { lists, ...data } = ground.data ?? {};
    this.ground = { ...ground, data };
    this.armies = [0, 1].map((side) => ({
      units: units.filter((unit) => plain(unit.side) === sides[side]),
      list: lists?.[side],
    }));
  }

  /** @returns {Unfinished} */
  get scenario() {
    const lists = this.armies.map(({ list }) => list ?? {});
    const hasLists = this.ground.rulebook === "ddwg" && lists.some((list) => Object.keys(list).length > 0);
    return {
      ...this.ground,
      data: { ...this.ground.data, ...(hasLists && { lists }) },
      units: this.armies.flatMap(({ units }, side) =>
        units.map((unit) => ({ ...unit, side: this.ground.sides[side] })),
      ),
    };
  }

  /** What a side's units cost so far, with battalion guns at half. @param {number} side @returns {{total: number, blanks: number}} */
  points(side) {
    const { units } = this.armies[side];
    const priced = units.filter(({ points }) => Number.isFinite(points));
    const total = priced.reduce((sum, { points, arm }) => sum + (arm === "battalion_gun" ? points / 2 : points), 0);
    return { total, blanks: units.length - priced.length };
  }

  /** Gives each unit what it lacks: an id, a stand, and a place along its own edge. @param {number} side @param {Unfinished[]} added @returns {void} */
  add(side, added) {
    const { units } = this.armies[side];
    const [width, depth] = this.size;
    const inRow = 8;
    for (const unit of added) {
      const isTaken = (/** @type {string} */ id) =>
        [...this.armies.flatMap((army) => army.units), ...added].some((other) => other.id === id);
      for (let number = 1; !unit.id; number++) if (!isTaken("ab"[side] + number)) unit.id = "ab"[side] + number;
      const fromEdge = depth * (0.08 + 0.07 * (Math.floor(units.length / inRow) % 5));
      const place = [(width * ((units.length % inRow) + 1)) / (inRow + 1), side === 0 ? depth - fromEdge : fromEdge];
      unit.at ??= place.map((length) => Math.round(length * 2) / 2);
      unit.facing ??= side * 180;
      unit.stand ??= [...this.usual.stand];
      units.push(unit);
    }
    // A sheet may name a general by his name.
    for (const unit of added) {
      for (const field of REFERENCES.filter((field) => unit[field]))
        unit[field] = units.find(({ name }) => name && plain(name) === plain(unit[field]))?.id ?? unit[field];
    }
  }

  /** @returns {string[]} */
  #texts() {
    return [this.ground, ...this.armies].map(textOf);
  }

  /** Puts it on the server. @returns {Promise<Record<string, string>>} a link for each part */
  async share() {
    const texts = this.#texts();
    const links = await post(
      "/api/v1/setups",
      Object.fromEntries(PARTS.map((name, part) => [name, JSON.parse(texts[part])])),
    );
    this.key = links.ground.split("#")[1];
    this.#shared = texts;
    return links;
  }

  /** @param {number} part @returns {boolean} */
  #hasChanged(part) {
    const mayChange = [undefined, part - 1].includes(this.ownSide);
    return mayChange && part < this.#shared.length && this.#texts()[part] !== this.#shared[part];
  }

  /** Whether the server lacks something that was changed here. @returns {boolean} */
  get hasUnsent() {
    return PARTS.some((_, part) => this.#hasChanged(part));
  }

  /** An army that is changed after its player was done is no longer done. @returns {void} */
  reopenChangedArmies() {
    for (const [side, army] of this.armies.entries()) {
      const shared = JSON.parse(this.#shared[side + 1] ?? "{}");
      const hasChanged = !isSame([army.units, army.list ?? {}], [shared.units, shared.list ?? {}]);
      if (shared.is_done && hasChanged) delete army.is_done;
    }
  }

  /** Sends what was changed here, and takes in what was changed elsewhere. @returns {Promise<Map<number, Merge>>} each part that was changed elsewhere */
  async exchange() {
    const route = `/api/v1/setups/${encodeURIComponent(this.key)}`;
    /** @type {Map<number, Merge>} */
    const merges = new Map();
    if (!this.hasUnsent) this.#takeIn(await get(route), merges);
    for (let tries = 1; this.hasUnsent; tries++) {
      const sent = this.#texts();
      const parts = [0, 1, 2].filter((part) => this.#hasChanged(part));
      const changes = Object.fromEntries(parts.map((part) => [PARTS[part], JSON.parse(sent[part])]));
      try {
        this.#revision = (await post(route, { ...changes, revision: this.#revision })).revision;
        for (const part of parts) this.#shared[part] = sent[part];
      } catch (error) {
        const isStale = error instanceof Problem && error.status === 409;
        if (!isStale || tries > MOST_TRIES) throw error;
        this.#takeIn(await get(route), merges);
      }
    }
    return merges;
  }

  /** @param {Unfinished} reply the whole set-up, as the server has it @param {Map<number, Merge>} merges @returns {void} */
  #takeIn(reply, merges) {
    this.ownSide = reply.key_of === "ground" ? undefined : PARTS.indexOf(reply.key_of) - 1;
    this.#revision = reply.revision;
    if (this.#shared.length === 0) {
      this.ground = reply.ground;
      this.armies = [reply.first, reply.second].map((army) => ({ units: [], ...army }));
      this.#shared = this.#texts();
      return;
    }
    for (const [part, here] of [this.ground, ...this.armies].entries()) {
      const there = part === 0 ? reply.ground : { units: [], ...reply[PARTS[part]] };
      const text = textOf(there);
      if (text === this.#shared[part]) continue;
      const merge = merges.get(part) ?? new Merge();
      const hadChanged = this.#hasChanged(part);
      merge.fields(JSON.parse(this.#shared[part]), here, there, part === 0 ? "The battle" : "The army");
      merges.set(part, merge);
      // Its fields may be in another order here, which is no change to send.
      this.#shared[part] = hadChanged ? text : textOf(here);
    }
  }
}
