// A hex map: terrain, heights and hexsides.

import { drawArmies } from "./armies.js";
import { COUNTERS_SCALE } from "./formations.js";
import { TALL, centre, hexAt, outline, towards } from "./hex.js";
import { drawEvidence, ring } from "./marks.js";

/** A colour, and a mark so that colour is never the only sign. @type {Record<string, [string, string?]>} */
export const TERRAIN = {
  clear: ["#e6e3c3"],
  field: ["#e8d693", "M-.5-.3h1M-.6 0h1.2M-.5.3h1"],
  woods: ["#93b37d", "M-.55.2l.22-.5.22.5zM.1.2l.22-.5.22.5zM-.2.65l.2-.42.2.42z"],
  orchard: ["#c0d09a", "M-.4-.2h.12v.12h-.12zM.3-.2h.12v.12h-.12zM-.05.3h.12v.12h-.12z"],
  village: ["#d2ab8c", "M-.55.2v-.3l.2-.2.2.2v.3zM.1.45v-.3l.2-.2.2.2v.3z"],
  building: ["#ddd0b0", "M-.2.2v-.3l.2-.2.2.2v.3z"],
  chateau: ["#b9917c", "M-.4.4v-.8h.2v.2h.4v-.2h.2v.8z"],
  marsh: ["#b3ccb8", "M-.5.2h1M0 .2v-.4M-.2.2l-.12-.3M.2.2l.12-.3"],
  rough: ["#cbbf9f", "M-.55.1l.2-.25.2.25M.1.4l.2-.25.2.25M0-.25l.2-.25.2.25"],
  water: ["#8fb9d6", "M-.5 0q.25-.25.5 0t.5 0"],
  blocked: ["#77746c", "M-.4-.4l.8.8M.4-.4l-.8.8"],
};

/** Colour, width and dashes. Those that cross a hexside come last, to be drawn on top. @type {Record<string, [string, number, number[]?]>} */
export const LINES = {
  stream: ["#4f8fc0", 0.13],
  creek: ["#2f6ea6", 0.28],
  hedge: ["#3f6b35", 0.16, [0.1, 0.2]],
  ditch: ["#6b5a3c", 0.1, [0.3, 0.15]],
  wall: ["#666", 0.14],
  high_wall: ["#333", 0.24],
  gate: ["#a77d2c", 0.24, [0.3, 0.4]],
  embankment: ["#8a6d3b", 0.22, [0.05, 0.3]],
  earthwork: ["#5b4322", 0.22, [0.25, 0.3]],
  path: ["#8b6f47", 0.09, [0.25, 0.2]],
  road: ["#9a7440", 0.17],
  sunken_road: ["#5f4523", 0.2, [0.6, 0.25]],
  pike: ["#7c4a24", 0.26],
  ford: ["#f4f0e0", 0.2, [0.1, 0.3]],
  bridge: ["#2c2c2c", 0.34],
};
/** How much of the way between two hexes' centres each covers. @type {Record<string, number>} */
const CROSSING = { path: 1, road: 1, sunken_road: 1, pike: 1, ford: 0.4, bridge: 0.3 };

/** Where no counters are drawn, one plainer picture of the whole map is drawn in place of its hexes. */
const PICTURE_PIXELS = 12e6;
/** In that picture, roads and rivers are this many times as wide, or they would be lost. */
const FAR_WIDENING = 1.8;

/** @implements {Surface} */
export class HexGround {
  /** @type {OffscreenCanvas | undefined} */
  #picture;
  centre = centre;
  outline = outline;

  /** @param {GroundData} data */
  constructor(data) {
    this.data = data;
    this.bounds = { left: 0, top: 0, right: 1.5 * data.width + 0.5, bottom: TALL * (data.height + 0.5) };
    this.levels = [...new Set(data.elevation)].sort((a, b) => a - b);
  }

  /** @param {Point} hex @returns {number} -1 off the map */
  #index([x, y]) {
    return x >= 0 && y >= 0 && x < this.data.width && y < this.data.height ? y * this.data.width + x : -1;
  }

  /** @param {Point} point @returns {Point | undefined} */
  placeAt(point) {
    return this.#index(hexAt(point)) < 0 ? undefined : hexAt(point);
  }

  /** @param {Point} hex @param {number} across @param {number} down @returns {Point} */
  step([x, y], across, down) {
    return this.#index([x + across, y + down]) < 0 ? [x, y] : [x + across, y + down];
  }

  /** @param {Point} hex @returns {boolean} */
  isLand(hex) {
    const { terrains, terrain } = this.data;
    return this.#index(hex) >= 0 && !["water", "blocked"].includes(terrains[terrain[this.#index(hex)]]);
  }

  /** @param {Piece} piece @param {Point} hex @returns {boolean} */
  holds({ at }, [x, y]) {
    return at[0] === x && at[1] === y;
  }

  /** @param {Point} hex @returns {string} */
  describe(hex) {
    const { terrains, terrain, elevation } = this.data;
    return `(${hex.join(", ")}): ${terrains[terrain[this.#index(hex)]]}, ${elevation[this.#index(hex)]} m`;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Marks} marks @param {Box} seen @param {number} scale @returns {void} */
  drawBattle(pen, marks, seen, scale) {
    const labels = drawArmies(pen, marks, seen, scale);
    ring(pen, this, marks.chosen, "#b36b00", Math.max(0.14, 2.5 / scale));
    if (marks.evidence) drawEvidence(pen, this, marks.evidence.finding, labels, scale);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Box} seen @param {number} scale @returns {void} */
  drawGround(pen, seen, scale) {
    const { right, bottom } = this.bounds;
    if (scale >= COUNTERS_SCALE) return this.#drawHexes(pen, seen, false);
    if (!this.#picture) {
      const fineness = Math.min(COUNTERS_SCALE * devicePixelRatio, Math.sqrt(PICTURE_PIXELS / right / bottom));
      this.#picture = new OffscreenCanvas(right * fineness, bottom * fineness);
      const painter = /** @type {OffscreenCanvasRenderingContext2D} */ (this.#picture.getContext("2d"));
      painter.scale(fineness, fineness);
      this.#drawHexes(painter, this.bounds, true);
    }
    pen.imageSmoothingQuality = "medium";
    pen.drawImage(this.#picture, 0, 0, right, bottom);
  }

  /** @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} pen @param {Box} seen @param {boolean} isFar @returns {void} */
  #drawHexes(pen, seen, isFar) {
    const { width, height, terrains, terrain, elevation, edges } = this.data;
    const [left, right] = [Math.max(0, Math.floor(seen.left / 1.5) - 2), Math.min(width - 1, seen.right / 1.5 + 1)];
    const [top, bottom] = [Math.max(0, Math.floor(seen.top / TALL) - 2), Math.min(height - 1, seen.bottom / TALL + 1)];
    const marks = terrains.map((name) => TERRAIN[name][1] && new Path2D(TERRAIN[name][1]));
    /** The light is from the north-west. @type {[Point, Point][][]} */
    const [shadedSlopes, litSlopes] = [[], []];
    pen.lineWidth = isFar ? 0.08 : 0.04;
    for (let x = left; x <= right; x++) {
      for (let y = top; y <= bottom; y++) {
        const [index, middle] = [y * width + x, centre([x, y])];
        pen.beginPath();
        outline(pen, [x, y]);
        pen.fillStyle = shaded(
          TERRAIN[terrains[terrain[index]]][0],
          this.levels.indexOf(elevation[index]) / Math.max(2, this.levels.length),
        );
        pen.strokeStyle = isFar ? pen.fillStyle : "#5c553826";
        pen.fill();
        pen.stroke();
        const mark = marks[terrain[index]];
        if (mark) {
          pen.strokeStyle = isFar ? "#2d2a1c30" : "#2d2a1c80";
          pen.translate(...middle);
          pen.stroke(mark);
          pen.translate(-middle[0], -middle[1]);
        }
        for (let side = 0; side < 6; side++) {
          const isAbove = elevation[index] > elevation[this.#index(hexAt(towards(middle, side + 0.5, TALL)))];
          if (isAbove)
            (side < 2 || side === 5 ? shadedSlopes : litSlopes).push([
              towards(middle, side),
              towards(middle, side + 1),
            ]);
        }
      }
    }
    strokeAll(pen, shadedSlopes, isFar ? ["#6b4f2226", 0.45] : ["#86652fb0", 0.09]);
    strokeAll(pen, litSlopes, isFar ? ["#fffbe838", 0.45] : ["#86652f80", 0.05]);
    for (const [kind, [colour, thickness, dashes]] of Object.entries(LINES)) {
      const near = (edges[kind] ?? []).filter(([x, y]) => x >= left && x <= right && y >= top && y <= bottom);
      strokeAll(
        pen,
        near.map(([x, y, side]) => segment(centre([x, y]), side, CROSSING[kind])),
        [colour, isFar ? thickness * FAR_WIDENING : thickness, dashes],
      );
    }
  }
}

/** Higher ground is browner. @param {string} colour @param {number} height from 0 to 1 @returns {string} */
function shaded(colour, height) {
  const channel = (/** @type {number} */ brown, /** @type {number} */ n) => {
    const own = parseInt(colour.slice(1 + 2 * n, 3 + 2 * n), 16);
    return Math.round(own + (brown - own) * height * 0.6);
  };
  return `rgb(${[168, 128, 72].map(channel).join()})`;
}

/** @param {Point} middle @param {number} side from north @param {number | undefined} crossing @returns {[Point, Point]} */
function segment(middle, side, crossing) {
  if (!crossing) return [towards(middle, side - 2), towards(middle, side - 1)];
  return [
    towards(middle, side - 1.5, (TALL * (1 - crossing)) / 2),
    towards(middle, side - 1.5, (TALL * (1 + crossing)) / 2),
  ];
}

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} pen @param {[Point, Point][]} segments
 * @param {[string, number, number[]?]} style @returns {void}
 */
export function strokeAll(pen, segments, [strokeStyle, lineWidth, dashes]) {
  Object.assign(pen, { strokeStyle, lineWidth, lineCap: dashes ? "butt" : "round" });
  pen.setLineDash(dashes ?? []);
  // Many short strokes are drawn much faster than one long path.
  for (const [from, to] of segments) {
    pen.beginPath();
    pen.moveTo(...from);
    pen.lineTo(...to);
    pen.stroke();
  }
  pen.setLineDash([]);
}
