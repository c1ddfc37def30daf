// The objectives and the names of places. They are written last, whole, and clear of the armies.

import { paints } from "./counters.js";
import { centre } from "./hex.js";
import { isWithin } from "./marks.js";

/** @typedef {import("./marks.js").Labels} Labels */
/** @typedef {Situation["places"][number]} Place */

const INK = "#3b2f1b";
/** In pixels: how far a name may stand off from its place. One that is further would seem to be of another. */
const FURTHEST = { chief: 30, lesser: 12 };
/** In pixels: from far off, a lesser place this close to another that is named goes without. */
const CROWDED = 46;

/** @param {Labels} labels @returns {number} */
const sizeFor = ({ scale }) => (scale < 5 ? 11.5 : 13.5);

/**
 * Writes the objectives, and the name of the place nearest to each and to each fight. Gives the other places in view.
 * @param {Marks} marks @param {Box[]} fights @param {Labels} labels @returns {Place[]}
 */
export function nameChiefPlaces({ situation, blue, evidence }, fights, labels) {
  // A finding's own words need the room.
  if (!situation || evidence) return [];
  const isSeen = (/** @type {{at: Point}} */ { at }) => isWithin(centre(at), labels.seen, 0);
  const [objectives, places] = [situation.objectives.filter(isSeen), situation.places.filter(isSeen)];
  for (const { at, points, held_by } of objectives) {
    const colour = held_by ? paints(held_by === blue)[2] : INK;
    labels.around(centre(at), `${held_by ? "★" : "☆"}${points}`, sizeFor(labels), colour, { furthest: FURTHEST.chief });
  }
  const nearestTo = (/** @type {number[]} */ [x, y]) => {
    const distance = (/** @type {Place} */ { at }) => Math.hypot(centre(at)[0] - x, centre(at)[1] - y);
    return places.toSorted((a, b) => distance(a) - distance(b)).slice(0, 1);
  };
  const spots = [...fights.map(({ left, top }) => [left, top]), ...objectives.map(({ at }) => centre(at))];
  const chief = new Set(spots.flatMap(nearestTo));
  for (const { at, name } of chief)
    labels.around(centre(at), name, sizeFor(labels), INK, { furthest: FURTHEST.chief, isPlace: true });
  return places.filter((place) => !chief.has(place));
}

/** @param {Place[]} places @param {Labels} labels @returns {void} */
export function nameLesserPlaces(places, labels) {
  const isClose = labels.scale > 8;
  const manner = { furthest: isClose ? 2 * FURTHEST.chief : FURTHEST.lesser, isPlace: true };
  /** @type {Point[]} */
  const named = [];
  // A short name is more often a village's, and a long one a bridge's or a road's.
  for (const { at, name } of places.toSorted((a, b) => a.name.length - b.name.length)) {
    const [x, y] = centre(at);
    const isCrowded =
      !isClose && named.some((other) => Math.hypot(other[0] - x, other[1] - y) * labels.scale < CROWDED);
    if (!isCrowded && labels.around([x, y], name, sizeFor(labels), INK, manner)) named.push([x, y]);
  }
}
