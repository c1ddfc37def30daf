// Counters on a hex map. One side's are dark and square, the other's pale and rounded.

import { FACINGS, centre, towards } from "./hex.js";
import { lettering } from "./marks.js";

/** @type {Record<string, string>} */
export const SYMBOLS = {
  infantry: "M-.3-.18h.6v.36h-.6zl.6.36m0-.36l-.6.36",
  cavalry: "M-.3-.18h.6v.36h-.6zm.6 0l-.6.36",
  artillery: "M-.3-.18h.6v.36h-.6zM-.05 0a.05.05 0 1 0 .1 0a.05.05 0 1 0-.1 0",
  leader: "M-.2.35v-.7l.5.18-.5.18",
  wagon: "M-.3-.18h.6v.24h-.6zM-.22.16h.1M.12.16h.1",
};
/** @type {Record<string, string>} */
const FORMATIONS = {
  line: "LINE",
  column: "COL",
  square: "SQ",
  skirmish: "SKIR",
  squadron: "SQN",
  piquet: "PIQ",
  limbered: "LIMB",
  unlimbered: "UNL",
};
const HALF = 0.58;
/** Below this many pixels to a hex's radius, nothing could be read on a counter. */
const LEGIBLE = 17;

/** Half a counter's width. A small one fills more of its hex, so that it can be read. @param {number} scale @returns {number} */
export const counterHalf = (scale) => Math.min(0.7, Math.max(HALF, 14 / scale));

/** "621", or "6XX" where only the first digit is known. @param {Piece} piece @returns {string} */
export const shownStrength = ({ strength, first_digit_only }) =>
  first_digit_only ? String(strength).replace(/(?!^)\d/g, "X") : String(strength);

/** Fill, ink and border. @param {boolean} isBlue @returns {[string, string, string]} */
export const paints = (isBlue) => (isBlue ? ["#24478f", "#fff", "#101f42"] : ["#fff6ec", "#9b1c1c", "#9b1c1c"]);

/** @param {CanvasRenderingContext2D} pen @param {Piece[]} pieces @param {string} blue @param {number} scale @returns {void} */
export function drawCounters(pen, pieces, blue, scale) {
  /** @type {Map<string, Piece[]>} */
  const stacks = new Map();
  const keyOf = (/** @type {Piece} */ piece) => `${piece.at} ${piece.side} ${piece.in_view === false} ${piece.shift}`;
  for (const piece of pieces) stacks.set(keyOf(piece), [...(stacks.get(keyOf(piece)) ?? []), piece]);
  for (const stack of [...stacks.values()].reverse()) {
    pen.save();
    pen.translate(...centre(stack[0].at));
    pen.translate(...(stack[0].shift ?? [0, 0]));
    pen.scale(counterHalf(scale) / HALF, counterHalf(scale) / HALF);
    drawStack(pen, stack, stack[0].side === blue, scale);
    pen.restore();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Piece[]} stack @param {boolean} isBlue @param {number} scale @returns {void} */
function drawStack(pen, stack, isBlue, scale) {
  const top = stack.find((piece) => piece.arm !== "leader") ?? stack[0];
  const [[fill, ink, border], isMemory] = [paints(isBlue), top.in_view === false];
  Object.assign(pen, {
    fillStyle: fill,
    strokeStyle: border,
    lineWidth: Math.min(0.22, Math.max(0.06, 1.2 / scale)),
    globalAlpha: isMemory ? 0.55 : 1,
  });
  if (isMemory) pen.setLineDash([0.18, 0.12]);
  for (let depth = Math.min(stack.length, 3) - 1; depth >= 0; depth--) {
    pen.beginPath();
    pen.roundRect(depth * 0.1 - HALF, depth * 0.1 - HALF, 2 * HALF, 2 * HALF, isBlue ? 0.03 : 0.3);
    pen.fill();
    pen.stroke();
  }
  pen.setLineDash([]);
  if (top.formation) {
    const facing = FACINGS.indexOf(String(top.facing));
    pen.beginPath();
    for (const [turn, length] of [
      [0, 1.02],
      [0.27, 0.74],
      [-0.27, 0.74],
    ])
      pen.lineTo(...towards([0, 0], facing + turn, length));
    pen.fillStyle = border;
    pen.fill();
  }
  Object.assign(pen, { strokeStyle: ink, lineWidth: Math.max(0.05, 0.9 / scale) });
  pen.stroke(new Path2D(SYMBOLS[top.arm]));
  if (scale < LEGIBLE) return;
  lettering(pen, FORMATIONS[top.formation ?? ""] ?? "", [0, -0.37], 0.28, ink);
  if (top.strength) lettering(pen, shownStrength(top), [0, 0.39], 0.33, ink);
  const state = isMemory ? "?" : { disordered: "D", routed: "R", prisoner: "P" }[top.state ?? ""];
  if (state) lettering(pen, state, [-HALF, -HALF], 0.5, "#111", "#ffd75e");
  if (stack.length > 1) lettering(pen, `×${stack.length}`, [HALF, HALF + 0.1], 0.42, "#111", "#fff");
}
