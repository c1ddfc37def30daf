// All that stands on a hex map, at any distance: the armies, the move, the objectives and the names.

import { drawAttacks, drawBroadMarches, drawFights, drawMarches } from "./action.js";
import { SYMBOLS, counterHalf, drawCounters, paints } from "./counters.js";
import { fights, formationsOf, levelAt, middleOf } from "./formations.js";
import { centre } from "./hex.js";
import { Labels, boxAround, isWithin, overlap } from "./marks.js";
import { nameChiefPlaces, nameLesserPlaces } from "./places.js";

/** @typedef {import("./formations.js").Formation} Formation */
/** @typedef {import("./formations.js").Level} Level */

/** In pixels. A formation's symbol is the first if it is large for its level, and the second if it is small. */
const SYMBOL_WIDTHS = [28, 20];
/** Where a symbol may go if its own place is taken, in its own widths and heights. */
const NUDGES = [
  [0, 0],
  [0, -0.6],
  [0, 0.6],
  [-0.6, 0],
  [0.6, 0],
  [0, -1.2],
  [0, 1.2],
];

/** Those of the position last drawn, by level. @type {WeakMap<Piece[], Map<Level, Formation[]>>} */
const gathered = new WeakMap();

/** @param {Piece[]} pieces @param {Level} level @returns {Formation[]} */
function formationsAt(pieces, level) {
  const levels = gathered.get(pieces) ?? new Map();
  gathered.set(pieces, levels);
  if (!levels.has(level)) levels.set(level, formationsOf(pieces, level));
  return levels.get(level);
}

/** @param {Piece} piece @returns {Point} */
function drawnAt({ at, shift = [0, 0] }) {
  const [x, y] = centre(at);
  return [x + shift[0], y + shift[1]];
}

/** @param {CanvasRenderingContext2D} pen @param {Marks} marks @param {Box} seen @param {number} scale @returns {Labels} for any more words */
export function drawArmies(pen, marks, seen, scale) {
  const level = levelAt(scale);
  const labels = new Labels(pen, seen, scale, marks.covered);
  const nearby = marks.gliding.filter((piece) => isWithin(drawnAt(piece), seen, 4));
  if (level) {
    drawFootprints(pen, nearby, marks.blue, scale);
    labels.taken.push(...drawBroadMarches(pen, marks, scale));
    const symbols = drawSymbols(pen, marks, level, seen, scale);
    const bursts = drawFights(pen, marks.deeds, true, scale);
    labels.taken.push(...symbols.map(({ box }) => box), ...bursts);
    const lesser = nameChiefPlaces(marks, bursts, labels);
    for (const { box, formation } of symbols) nameFormation(formation, box, marks.blue, labels);
    nameLesserPlaces(lesser, labels);
  } else {
    drawMarches(pen, marks, scale);
    drawCounters(pen, nearby, marks.blue, scale);
    drawAttacks(pen, marks.deeds, scale);
    const half = counterHalf(scale);
    const bursts = drawFights(pen, marks.deeds, false, scale);
    labels.taken.push(...nearby.map((piece) => boxAround(drawnAt(piece), half, half)), ...bursts);
    nameLesserPlaces(nameChiefPlaces(marks, bursts, labels), labels);
  }
  return labels;
}

/** The ground that each army holds, so that its lines can be seen under the symbols. @param {CanvasRenderingContext2D} pen @param {Piece[]} pieces @param {string} blue @param {number} scale @returns {void} */
function drawFootprints(pen, pieces, blue, scale) {
  for (const isBlue of [true, false]) {
    for (const isMemory of [true, false]) {
      pen.beginPath();
      for (const piece of pieces) {
        if ((piece.side === blue) !== isBlue || (piece.in_view === false) !== isMemory) continue;
        const isFormed = fights(piece) && !piece.parent && piece.formation !== "skirmish";
        const [[x, y], radius] = [drawnAt(piece), isFormed ? Math.max(0.95, 2 / scale) : Math.max(0.4, 1 / scale)];
        pen.moveTo(x + radius, y);
        pen.arc(x, y, radius, 0, 2 * Math.PI);
      }
      pen.fillStyle = (isBlue ? "#2f5fc4" : "#cf3b32") + (isMemory ? "38" : "8c");
      pen.fill();
    }
  }
}

/**
 * The largest come first, and one for which there is no room is left to its footprint.
 * @param {CanvasRenderingContext2D} pen @param {Marks} marks @param {Level} level @param {Box} seen @param {number} scale
 * @returns {{box: Box, formation: Formation}[]}
 */
function drawSymbols(pen, { pieces, gliding, blue }, level, seen, scale) {
  const formations = formationsAt(pieces, level);
  const large = formations[formations.length >> 2]?.weight ?? 0;
  /** @type {{box: Box, formation: Formation}[]} */
  const symbols = [];
  for (const formation of formations) {
    const [x, y] = middleOf(formation.members.map((index) => drawnAt(gliding[index])));
    if (!isWithin([x, y], seen, 60 / scale)) continue;
    const width = SYMBOL_WIDTHS[formation.weight > large / 3 ? 0 : 1] / scale;
    const height = width * 0.6;
    const boxes = NUDGES.map(([right, down]) =>
      boxAround([x + right * width, y + down * height], width / 2 + 1 / scale, height / 2 + 1 / scale),
    );
    const box = boxes.find((each) => symbols.every((other) => !overlap(each, other.box)));
    if (!box) continue;
    symbols.push({ box, formation });

    const [fill, ink, border] = paints(formation.side === blue);
    const unit = width / 0.6;
    pen.save();
    pen.translate((box.left + box.right) / 2, (box.top + box.bottom) / 2);
    pen.scale(unit, unit);
    const pixel = 1 / scale / unit;
    pen.globalAlpha = formation.isMemory ? 0.6 : 1;
    pen.beginPath();
    pen.roundRect(-0.3, -0.18, 0.6, 0.36, formation.side === blue ? 0 : 0.08);
    Object.assign(pen, { fillStyle: fill }).fill();
    pen.save();
    pen.clip();
    const lineWidth = (formation.arm === "artillery" ? 2.2 : 1.3) * pixel;
    Object.assign(pen, { strokeStyle: ink, lineWidth }).stroke(new Path2D(SYMBOLS[formation.arm]));
    pen.restore();
    pen.setLineDash(formation.isMemory ? [4 * pixel, 3 * pixel] : []);
    Object.assign(pen, { strokeStyle: border, lineWidth: 1.6 * pixel }).stroke();
    pen.restore();
  }
  return symbols;
}

/** As much as there is room for. @param {Formation} formation @param {Box} box @param {string} blue @param {Labels} labels @returns {void} */
function nameFormation({ name, size, side }, box, blue, labels) {
  const wordings = name ? [`${name} · ${size}`, name] : [size];
  wordings.some((text) => labels.beside(box, text, 10.5, side === blue ? "#14306e" : "#8a1414"));
}
