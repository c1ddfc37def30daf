// What is drawn over the counters: names, moves and the evidence for a finding.

export const ALARM = "#b3001b";
const LEGAL = "#064d30";
const FONT = "600 20px system-ui, sans-serif";
/** Places are named in another face than troops, so that the two can be told apart at a glance. */
const PLACE_FONT = 'italic 600 20px "Palatino Linotype", Palatino, Georgia, serif';

/** @param {Point} middle @param {number} across half its width @param {number} down half its height @returns {Box} */
export const boxAround = ([x, y], across, down) => ({
  left: x - across,
  right: x + across,
  top: y - down,
  bottom: y + down,
});

/** @param {Box} box @returns {Path2D} */
export const pathOf = ({ left, top, right, bottom }) => new Path2D(`M${left} ${top}H${right}V${bottom}H${left}z`);

/** As a coloured light would. A shape inside another is a hole. @param {CanvasRenderingContext2D} pen @param {Path2D} path @param {string} colour @returns {void} */
export function tint(pen, path, colour) {
  pen.save();
  Object.assign(pen, { globalCompositeOperation: "multiply", fillStyle: colour }).fill(path, "evenodd");
  pen.restore();
}

/** @param {Box} a @param {Box} b @returns {boolean} */
export const overlap = (a, b) => a.left <= b.right && a.right >= b.left && a.top <= b.bottom && a.bottom >= b.top;

/** @param {Point} point @param {Box} box @param {number} margin @returns {boolean} */
export const isWithin = (point, box, margin) => overlap(boxAround(point, margin, margin), box);

/**
 * @param {CanvasRenderingContext2D} pen @param {string} text @param {Point} at @param {number} size
 * @param {string} colour @param {string} [halo] @param {string} [font] @returns {void}
 */
export function lettering(pen, text, at, size, colour, halo, font = FONT) {
  pen.save();
  pen.translate(...at);
  // Browsers will not set type a fraction of a pixel high.
  pen.scale(size / 20, size / 20);
  Object.assign(pen, {
    font,
    textAlign: "center",
    textBaseline: "middle",
    fillStyle: colour,
    lineJoin: "round",
    lineWidth: 6,
  });
  if (halo) {
    pen.strokeStyle = halo;
    pen.strokeText(text, 0, 0);
  }
  pen.fillText(text, 0, 0);
  pen.restore();
}

/** The eight ways in which words may stand off from a point, the best first. */
const AROUND = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];

/** Words that keep clear of each other and of the pieces, and stay in the frame. Sizes are in pixels. */
export class Labels {
  #font = FONT;

  /** @param {CanvasRenderingContext2D} pen @param {Box} seen @param {number} scale @param {Box[]} taken */
  constructor(pen, seen, scale, taken) {
    this.pen = pen;
    this.seen = seen;
    this.scale = scale;
    this.taken = [...taken];
  }

  /** Half the width and height. @param {string} text @param {number} size @returns {number[]} */
  #halves(text, size) {
    this.pen.font = this.#font;
    return [((this.pen.measureText(text).width * size) / 20 + 6) / 2 / this.scale, (size + 4) / 2 / this.scale];
  }

  /** @param {Point[]} spots @param {string} text @param {number} size @param {string} colour @param {boolean} [insists] @returns {boolean} */
  #write(spots, text, size, colour, insists) {
    const [[across, down], { seen }] = [this.#halves(text, size), this];
    const boxAt = (/** @type {Point} */ spot) => boxAround(spot, across, down);
    const isFramed = (/** @type {Box} */ box) =>
      box.left > seen.left && box.right < seen.right && box.top > seen.top && box.bottom < seen.bottom;
    const isClear = (/** @type {Box} */ box) => !this.taken.some((other) => overlap(box, other));
    const framed = spots.filter((spot) => isFramed(boxAt(spot)));
    const spot = framed.find((each) => isClear(boxAt(each))) ?? (insists ? framed[0] : undefined);
    if (!spot) return false;
    this.taken.push(boxAt(spot));
    this.pen.fillStyle = "#fffdf8";
    if (insists) this.pen.fillRect(spot[0] - across, spot[1] - down, 2 * across, 2 * down);
    lettering(this.pen, text, spot, size / this.scale, colour, "#fffdf8e0", this.#font);
    return true;
  }

  /** Says whether there was room. One that `insists` has a plate, and covers something if it must. @param {Box} box @param {string} text @param {number} size @param {string} colour @param {boolean} [insists] @returns {boolean} */
  beside({ left, top, right, bottom }, text, size, colour, insists) {
    const [across, down] = this.#halves(text, size).map((half) => half + 1 / this.scale);
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    /** @type {Point[]} */
    const spots = [
      [right + across, y],
      [left - across, y],
      [x, bottom + down],
      [x, top - down],
    ];
    return this.#write(spots, text, size, colour, insists);
  }

  /**
   * As near to a point as there is room. Words that have to stand off are tied to it by a line.
   * @param {Point} point @param {string} text @param {number} size @param {string} colour
   * @param {{furthest: number, isPlace?: boolean}} manner `furthest` is in pixels
   * @returns {boolean}
   */
  around([x, y], text, size, colour, { furthest, isPlace }) {
    const { pen, scale } = this;
    this.#font = isPlace ? PLACE_FONT : FONT;
    const [across, down] = this.#halves(text, size);
    /** @type {Point[]} */
    const spots = [[x, y]];
    for (let gap = 2 / scale; gap <= furthest / scale; gap += 9 / scale)
      for (const [right, below] of AROUND) spots.push([x + right * (across + gap), y + below * (down + gap)]);
    const isWritten = this.#write(spots, text, size, colour);
    this.#font = FONT;
    const box = this.taken[this.taken.length - 1];
    if (isWritten && !isWithin([x, y], box, 10 / scale)) {
      pen.beginPath();
      pen.moveTo(x, y);
      pen.lineTo(Math.min(box.right, Math.max(box.left, x)), Math.min(box.bottom, Math.max(box.top, y)));
      Object.assign(pen, { strokeStyle: `${colour}99`, lineWidth: 1 / scale }).stroke();
    }
    return isWritten;
  }

  /** On a plate, and slid sideways if the frame would cut it. @param {Point} point @param {string} text @param {number} size @param {string} colour @returns {boolean} */
  inFrame([x, y], text, size, colour) {
    const { left, right } = this.seen;
    if (x < left || x > right) return false;
    const fitting = Math.min(size, (size * (right - left) * 0.47) / this.#halves(text, size)[0]);
    const margin = this.#halves(text, fitting)[0] + 2 / this.scale;
    return this.#write([[Math.min(right - margin, Math.max(left + margin, x)), y]], text, fitting, colour, true);
  }

  /** @param {Box} box @param {string} text @param {number} size @param {string} colour @returns {boolean} */
  within({ left, top, right, bottom }, text, size, colour) {
    const fits = 2 * this.#halves(text, size)[0] < right - left;
    return fits && this.#write([[(left + right) / 2, (top + bottom) / 2]], text, size, colour);
  }
}

/** It stops `short` of its last point. @param {CanvasRenderingContext2D} pen @param {Point[]} points @param {string} colour @param {number} width @param {number[]} [dashes] @param {number} [short] @returns {void} */
export function arrow(pen, points, colour, width, dashes = [], short = 0.55) {
  if (points.length < 2) return;
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  /** @param {number} length @param {number} turn @returns {Point} */
  const back = (length, turn) => [
    x - short * Math.cos(angle) - length * Math.cos(angle + turn),
    y - short * Math.sin(angle) - length * Math.sin(angle + turn),
  ];
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width, lineJoin: "round", lineCap: "butt" });
  pen.setLineDash(dashes);
  pen.beginPath();
  for (const point of [...points.slice(0, -1), back(width * 2, 0)]) pen.lineTo(...point);
  pen.stroke();
  pen.setLineDash([]);
  pen.beginPath();
  for (const point of [back(0, 0), back(width * 4.5, 0.5), back(width * 4.5, -0.5)]) pen.lineTo(...point);
  pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Surface} surface @param {Point[]} places @param {string} colour
 * @param {number} width @param {number[]} [dashes] @returns {void}
 */
export function ring(pen, surface, places, colour, width, dashes = []) {
  pen.beginPath();
  for (const place of places) surface.outline(pen, place);
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: width * 2, lineCap: "round" });
  pen.stroke();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "butt" });
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} pen @param {Surface} surface @param {Finding} finding @param {Labels} labels @param {number} scale @returns {void} */
export function drawEvidence(pen, surface, finding, labels, scale) {
  const width = Math.max(0.1, 2 / scale);
  /** @param {string} text @param {Point} place @param {number} below @param {string} colour @returns {void} */
  const label = (text, place, below, colour) => {
    const [x, y] = surface.centre(place);
    labels.inFrame([x, y + below * (1 + 10 / scale)], text, 13, colour);
  };
  const { hexes = [] } = finding;
  const subject = hexes[hexes.length - 1];
  const others = [...(finding.related ?? []).map((unit) => unit.at), ...(finding.target ? [finding.target] : [])];
  ring(pen, surface, others, "#222", width, [0.25, 0.15]);
  for (const other of others) arrow(pen, [subject, other].map(surface.centre), ALARM, width, [0.15, 0.15]);
  ring(pen, surface, hexes, ALARM, width * 1.4);
  const place = finding.legal_place;
  const isPlaceAbove = place && surface.centre(place)[1] < surface.centre(subject)[1];
  if (place && String(place) !== String(subject)) {
    ring(pen, surface, [place], LEGAL, width * 1.4);
    arrow(pen, [subject, place].map(surface.centre), LEGAL, width * 1.4, [], 0.2);
    label(`Legal at (${place.join(", ")})`, place, isPlaceAbove ? -1 : 1, LEGAL);
  }
  if (finding.measured === finding.limit) return;
  if (typeof finding.measured === "number")
    label(
      `Measured ${finding.measured}; the rule allows ${finding.measured < (finding.limit ?? 0) ? "no less" : "no more"} than ${finding.limit}`,
      subject,
      isPlaceAbove ? 1 : -1,
      ALARM,
    );
}
