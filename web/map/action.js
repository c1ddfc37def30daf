// A move on a hex map: where it happened, its marches and its fighting.

import { paints } from "./counters.js";
import { gather, middleOf } from "./formations.js";
import { centre } from "./hex.js";
import { arrow, boxAround } from "./marks.js";

const ATTACKS = ["fire", "melee", "charge"];
/** Red is kept for what draws a violation or a query. */
const ATTACK = "#c2410c";
const CASING = "#fffdf8";
/** In pixels. However far off the map is, a formation's arrow is long enough to be seen, and stops at its symbol. */
const SHORTEST_ARROW = 28;
const SHORT_OF_SYMBOL = 16;
/** In pixels. Marches that end this close together share an arrow. */
const ARROW_REACH = 26;

/** The hexes that were attacked, or where a unit came to harm. @param {Deed[]} deeds @returns {Point[]} */
function fightsIn(deeds) {
  const hexes = deeds.flatMap(({ do: kind, hexes = [], target, harm }) => {
    if (target && ATTACKS.includes(kind)) return [target];
    return harm ? hexes.slice(0, 1) : [];
  });
  return [...new Map(hexes.map((hex) => [String(hex), hex])).values()];
}

/** @param {Deed[]} deeds @returns {(Deed & {hexes: Point[]})[]} */
const marchesIn = (deeds) =>
  deeds.flatMap(({ hexes = [], ...deed }) => {
    const isMarch = !["fire", "melee"].includes(deed.do) && String(hexes[0]) !== String(hexes.at(-1));
    return isMarch ? [{ ...deed, hexes }] : [];
  });

/**
 * Where a move happened, as far as the reader knows: its fighting, or else its marches, or else what is in view of the
 * side that made it.
 * @param {Deed[]} deeds @param {Piece[]} pieces @param {string | undefined} mover @returns {Point[]}
 */
export function sceneOf(deeds, pieces, mover) {
  const arrivals = deeds.filter((deed) => deed.do === "arrive");
  const scenes = [
    fightsIn(deeds),
    [...marchesIn(deeds), ...arrivals].flatMap(({ hexes = [] }) => hexes),
    pieces.filter(({ side, in_view }) => in_view && side === mover).map(({ at }) => at),
  ];
  return scenes.find((hexes) => hexes.length > 0) ?? [];
}

/** @param {CanvasRenderingContext2D} pen @param {Point[][]} ways @param {string} colour @param {number} scale @param {number[]} dashes @returns {void} */
function casedArrows(pen, ways, colour, scale, dashes) {
  const width = Math.max(0.12, 2.2 / scale);
  const distinct = [...new Map(ways.map((way) => [String(way), way.map(centre)])).values()];
  for (const way of distinct) arrow(pen, way, CASING, width + 1.4 / scale, [], 0.7 - 3 / scale);
  for (const way of distinct) arrow(pen, way, colour, width, dashes, 0.7);
}

/** Each unit's march. It goes under the counters. @param {CanvasRenderingContext2D} pen @param {Marks} marks @param {number} scale @returns {void} */
export function drawMarches(pen, { deeds, blue }, scale) {
  for (const isBlue of [true, false]) {
    const marches = marchesIn(deeds).filter(({ side }) => (side === blue) === isBlue);
    const ways = marches.map(({ hexes }) => hexes);
    casedArrows(pen, ways, paints(isBlue)[2], scale, []);
  }
}

/** Each unit's attack. @param {CanvasRenderingContext2D} pen @param {Deed[]} deeds @param {number} scale @returns {void} */
export function drawAttacks(pen, deeds, scale) {
  const ways = deeds.flatMap(({ hexes = [], target }) =>
    target && hexes.length ? [[...hexes.slice(-1), target]] : [],
  );
  casedArrows(pen, ways, ATTACK, scale, [0.3, 0.15]);
}

/**
 * One broad arrow for the units that marched together. Gives the room that the arrows take.
 * @param {CanvasRenderingContext2D} pen @param {Marks} marks @param {number} scale @returns {Box[]}
 */
export function drawBroadMarches(pen, { deeds, blue }, scale) {
  const endOf = (/** @type {{hexes: Point[]}} */ { hexes }) => centre(hexes[hexes.length - 1]);
  const taken = [];
  for (const group of gather(marchesIn(deeds), (deed) => deed.side, endOf, ARROW_REACH / scale)) {
    const [from, to] = [middleOf(group.map(({ hexes }) => centre(hexes[0]))), middleOf(group.map(endOf))];
    const distance = Math.hypot(to[0] - from[0], to[1] - from[1]);
    // Units that shuffle in all directions go nowhere together.
    if (distance < 1) continue;
    const length = Math.max(SHORTEST_ARROW, distance * scale - SHORT_OF_SYMBOL);
    const half = group.length > 2 ? 4 : 2.2;
    pen.save();
    pen.translate(...to);
    pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
    pen.scale(1 / scale, 1 / scale);
    pen.translate(-SHORT_OF_SYMBOL, 0);
    const shape = new Path2D(`M0 0l-12 ${-half - 5}v5L${-length} ${-half / 2}v${half}L-12 ${half}v5z`);
    Object.assign(pen, { strokeStyle: CASING, lineWidth: 3, lineJoin: "round" }).stroke(shape);
    Object.assign(pen, { fillStyle: group[0].side === blue ? "#1d4ed8" : "#b91c1c" }).fill(shape);
    pen.restore();
    for (let back = SHORT_OF_SYMBOL + 6; back < SHORT_OF_SYMBOL + length; back += 10) {
      const share = back / scale / distance;
      const spot = /** @type {Point} */ ([to[0] + (from[0] - to[0]) * share, to[1] + (from[1] - to[1]) * share]);
      taken.push(boxAround(spot, 5 / scale, 5 / scale));
    }
  }
  return taken;
}

/**
 * A burst on each fight. From far off, fights that are close together share one. Gives the room that they take.
 * @param {CanvasRenderingContext2D} pen @param {Deed[]} deeds @param {boolean} isFar @param {number} scale @returns {Box[]}
 */
export function drawFights(pen, deeds, isFar, scale) {
  const groups = gather(fightsIn(deeds), () => "", centre, isFar ? 18 / scale : 0);
  return groups.map((hexes) => {
    const [x, y] = middleOf(hexes.map(centre));
    // Up close it sits on the counter's corner, so that the counter can still be read.
    const at = /** @type {Point} */ (isFar ? [x, y] : [x + 0.6, y - 0.6]);
    const radius = isFar ? (8 + Math.min(hexes.length, 5)) / scale : Math.max(0.36, 6.5 / scale);
    pen.beginPath();
    for (let corner = 0; corner < 16; corner++) {
      const [angle, reach] = [(corner * Math.PI) / 8, corner % 2 ? radius / 2 : radius];
      pen.lineTo(at[0] + reach * Math.cos(angle), at[1] + reach * Math.sin(angle));
    }
    pen.closePath();
    Object.assign(pen, { fillStyle: "#ffc21a", strokeStyle: "#7c2d12", lineWidth: 1.2 / scale, lineJoin: "miter" });
    pen.fill();
    pen.stroke();
    return boxAround(at, radius, radius);
  });
}
