// A table that is being set up. It is held as the ground and two armies, since each may have its own author.

import { get, post } from "../lib/api.js";
import { plain } from "./fields.js";

const PARTS = ["ground", "first", "second"];
/** The fields that name another unit. */
export const REFERENCES = ["general", "attached_to", "parent"];
/** What a new table starts with, in inches and in paces. */
const IN_INCHES = { lengths: "inches", size: [48, 36], stand: [1, 1] };
const IN_PACES = { lengths: "paces", size: [1800, 1200], stand: [60, 30] };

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
    if (!ground.table || !Array.isArray(units) || ground.sides?.length !== 2)
      throw new Error("This is no scenario for a table: that has two sides, a table and units.");
    const sides = ground.sides.map(plain);
    const stray = units.find((unit) => !sides.includes(plain(String(unit.side))));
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
    return [this.ground, ...this.armies].map((part) => JSON.stringify(part));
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

  /** Sends the parts that were changed here, and takes those that were changed elsewhere. @returns {Promise<number[]>} the parts that it took */
  async exchange() {
    const sent = this.#texts();
    const isChanged = (/** @type {number} */ part) =>
      part < this.#shared.length && sent[part] !== this.#shared[part] && [undefined, part - 1].includes(this.ownSide);
    const changes = PARTS.flatMap((name, part) => (isChanged(part) ? [[name, JSON.parse(sent[part])]] : []));
    const route = `/api/v1/setups/${encodeURIComponent(this.key)}`;
    const reply = await (changes.length > 0 ? post(route, Object.fromEntries(changes)) : get(route));
    this.ownSide = reply.key_of === "ground" ? undefined : PARTS.indexOf(reply.key_of) - 1;
    const now = this.#texts();
    this.#shared = PARTS.map((name) => JSON.stringify(reply[name]));
    // What was typed while the server answered is kept, and is sent next time.
    const taken = [0, 1, 2].filter((part) => now[part] === sent[part] && this.#shared[part] !== now[part]);
    for (const part of taken) {
      if (part === 0) this.ground = reply.ground;
      else this.armies[part - 1] = { units: [], ...reply[PARTS[part]] };
    }
    return taken;
  }
}
