// Gathers units into brigades, divisions and corps, for a map that is too far off to show each counter.
//
// It works only from the position that the reader was sent. That gives no command for an enemy, so enemies are
// gathered by where they stand, and get no name.

import { centre } from "./hex.js";

/** From this many pixels to a hex's radius, each counter is drawn. */
export const COUNTERS_SCALE = 11;

/**
 * `height` counts the levels of command above a brigade. `reach` is how far from its middle a part may stand.
 * @typedef {{name: string, from: number, height: number, reach: number}} Level
 */

/** The nearest first. @type {Level[]} */
const LEVELS = [
  { name: "brigades", from: 5.5, height: 0, reach: 8 },
  { name: "divisions", from: 1.6, height: 1, reach: 15 },
  { name: "corps", from: 0, height: 2, reach: 34 },
];
/** For sizing a formation that has both. */
const MEN_TO_A_GUN = 50;
/** A party that is less than this share of its command gets no symbol of its own. */
const LEAST_SHARE = 0.2;

/**
 * @typedef {object} Formation
 * @property {number[]} members their places among the pieces
 * @property {string} side
 * @property {string} arm that of most of it
 * @property {string} name empty if the reader does not know its command
 * @property {string} size in words
 * @property {number} weight
 * @property {boolean} isMemory
 */

/** Nothing if counters are drawn. @param {number} scale @returns {Level | undefined} */
export const levelAt = (scale) => (scale >= COUNTERS_SCALE ? undefined : LEVELS.find(({ from }) => scale >= from));

/** @param {Point[]} points @returns {Point} */
export function middleOf(points) {
  const mean = (/** @type {number} */ axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

/**
 * Groups of what has the same key and stands together. The order of `items` makes no difference.
 * @template T
 * @param {T[]} items @param {(item: T) => string} keyOf @param {(item: T) => Point} pointOf @param {number} reach
 * @returns {T[][]}
 */
export function gather(items, keyOf, pointOf, reach) {
  /** @type {Map<string, {items: T[], sum: Point}[]>} */
  const byKey = new Map();
  const placed = items.map((item) => ({ item, point: pointOf(item) }));
  placed.sort((a, b) => a.point[0] - b.point[0] || a.point[1] - b.point[1]);
  for (const { item, point } of placed) {
    const groups = byKey.get(keyOf(item)) ?? [];
    byKey.set(keyOf(item), groups);
    let group = groups.findLast(
      ({ items: { length }, sum }) => Math.hypot(sum[0] / length - point[0], sum[1] / length - point[1]) <= reach,
    );
    if (!group) groups.push((group = { items: [], sum: [0, 0] }));
    group.items.push(item);
    group.sum = [group.sum[0] + point[0], group.sum[1] + point[1]];
  }
  return [...byKey.values()].flat().map((group) => group.items);
}

/**
 * Gives the command that stands for a unit's at a level. Orders of battle are of uneven depth, so it counts from below.
 * @param {Piece[]} pieces @param {Level} level
 * @returns {(member: {side: string, command?: string | null}) => string}
 */
function commandsAt(pieces, level) {
  const chainOf = (/** @type {string} */ command) =>
    command.split("/").map((_, depth, steps) => steps.slice(0, depth + 1).join("/"));
  /** @type {Map<string, number>} */
  const heights = new Map();
  for (const { side, command } of pieces) {
    for (const [height, path] of command ? chainOf(command).reverse().entries() : [])
      heights.set(`${side}/${path}`, Math.max(height, heights.get(`${side}/${path}`) ?? 0));
  }
  return ({ side, command }) => {
    if (!command) return "";
    return chainOf(command).find((path) => (heights.get(`${side}/${path}`) ?? 0) <= level.height) ?? command;
  };
}

/** @param {Piece} piece @returns {boolean} */
export const fights = ({ arm, state }) => ["infantry", "cavalry", "artillery"].includes(arm) && state !== "prisoner";

/** @param {Piece[]} units @returns {number} */
const weightOf = (units) =>
  units.reduce((sum, { arm, strength }) => sum + strength * (arm === "artillery" ? MEN_TO_A_GUN : 1), 0);

/** An enemy's strengths may be only first digits, so he is counted in units. @param {Piece[]} units @param {string} chiefArm @returns {string} */
function sizeOf(units, chiefArm) {
  if (units[0].in_view !== undefined) return `${units.length} ${units[0].in_view ? "in view" : "last seen"}`;
  if (chiefArm !== "artillery") return weightOf(units.filter(({ arm }) => arm !== "artillery")).toLocaleString("en");
  const guns = weightOf(units.filter(({ arm }) => arm === "artillery")) / MEN_TO_A_GUN;
  return `${guns} ${guns === 1 ? "gun" : "guns"}`;
}

/** The largest first. @param {Piece[]} pieces @param {Level} level @returns {Formation[]} */
export function formationsOf(pieces, level) {
  const commands = pieces.map(commandsAt(pieces, level));
  const keyOf = (/** @type {number} */ index) => `${pieces[index].side} ${pieces[index].in_view} ${commands[index]}`;
  const fighters = [...pieces.keys()].filter((index) => fights(pieces[index]));
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const index of fighters) totals.set(keyOf(index), (totals.get(keyOf(index)) ?? 0) + weightOf([pieces[index]]));

  const groups = gather(fighters, keyOf, (index) => centre(pieces[index].at), level.reach);
  const formations = groups.map((members) => {
    const units = members.map((index) => pieces[index]);
    const weightIn = (/** @type {string} */ arm) => weightOf(units.filter((unit) => unit.arm === arm));
    const [arm] = ["infantry", "cavalry", "artillery"].sort((a, b) => weightIn(b) - weightIn(a));
    return {
      members,
      side: units[0].side,
      arm,
      name: commands[members[0]].split("/").at(-1) ?? "",
      size: sizeOf(units, arm),
      weight: weightOf(units),
      isMemory: units[0].in_view === false,
    };
  });
  formations.sort((a, b) => b.weight - a.weight);
  const drawn = new Set();
  return formations.filter(({ members, name, weight }) => {
    const key = keyOf(members[0]);
    const isStray = name !== "" && drawn.has(key) && weight < LEAST_SHARE * (totals.get(key) ?? 0);
    drawn.add(key);
    return !isStray;
  });
}
