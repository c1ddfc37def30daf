// A measured table. A place is a point in the rulebook's own lengths, from the top left corner.

import { SYMBOLS, paints } from "./counters.js";
import { LINES, TERRAIN } from "./ground.js";
import { ALARM, Labels, arrow, lettering } from "./marks.js";

/** Every table is this many units of the board along its longer edge, whatever it is measured in. */
const SPAN = 48;
/** A colour, and a mark so that colour is never the only sign. @type {Record<string, [string, string?]>} */
const AREAS = {
  town: TERRAIN.village,
  building: TERRAIN.chateau,
  entrenchment: ["#b9a27c", "M-.5.2l.25-.35.25.35.25-.35.25.35"],
  woods: TERRAIN.woods,
  corn: ["#e8d693", "M-.3-.3v.6M0-.3v.6M.3-.3v.6"],
  ploughed: ["#cdb48c", TERRAIN.field[1]],
  bush: TERRAIN.orchard,
  rough: TERRAIN.rough,
  hill: ["#d3bd8a", "M-.5.2q.5-.7 1 0"],
  ford: ["#c5dbe6", TERRAIN.water[1]],
  bridge: ["#b8b2a4"],
  objective: ["#c9a24b30"],
  deployment: ["#35506b18"],
};
/** @type {typeof LINES} */
const STROKES = { ...LINES, stream: ["#4f8fc0", 0.25], river: ["#2f6ea6", 0.6], hedge: ["#3f6b35", 0.3, [0.3, 0.15]] };
/** What lies under everything else, and what lies on top. @type {Record<string, number>} */
const LAYERS = { deployment: 3, hill: -1, ford: 2, bridge: 2 };
const ATTACKS = ["fire", "melee", "charge", "spike"];
/** Red is kept for what draws a violation or a query. */
const ATTACK = "#5b2a86";
const NOTED = "#35506b";

/** How far to a unit's right, and ahead of its centre, a place lies. @param {Piece} piece @param {Point} place @returns {Point} */
export function local({ at, facing }, [x, y]) {
  const angle = (Number(facing) * Math.PI) / 180;
  const [dx, dy, sin, cos] = [x - at[0], y - at[1], Math.sin(angle), Math.cos(angle)];
  return [dx * cos + dy * sin, dx * sin - dy * cos];
}

/** Half a unit's width and half its depth. @param {Piece} piece @returns {number[]} */
export function halves(piece) {
  const corners = (piece.stands ?? []).flat().map((corner) => local(piece, corner));
  return [0, 1].map((axis) => Math.max(...corners.map((corner) => Math.abs(corner[axis]))));
}

/** The middle of a unit's front, by which orders and reports place it. @param {Piece} piece @returns {Point} */
export function front(piece) {
  const [ahead, angle] = [halves(piece)[1], (Number(piece.facing) * Math.PI) / 180];
  return [piece.at[0] + ahead * Math.sin(angle), piece.at[1] - ahead * Math.cos(angle)];
}

/** @param {Point[]} points @returns {Box} */
function boxOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** @param {Point[]} corners @param {Point} point @returns {boolean} */
function encloses(corners, [x, y]) {
  const crossed = corners.filter(([fromX, fromY], index) => {
    const [toX, toY] = corners[(index + 1) % corners.length];
    return fromY > y !== toY > y && x < fromX + ((toX - fromX) * (y - fromY)) / (toY - fromY);
  });
  return crossed.length % 2 === 1;
}

/** @implements {Surface} */
export class Table {
  /** @param {TableData} data */
  constructor(data) {
    this.data = data;
    /** The length of one unit of the board. */
    this.unit = Math.max(...data.size) / SPAN;
    /** What a picked place is rounded to: a tenth of an inch, or a pace. */
    this.grain = 10 ** Math.floor(Math.log10(this.unit / 4));
    const [right, bottom] = this.centre(data.size);
    this.bounds = { left: -0.5, top: -0.5, right: right + 0.5, bottom: bottom + 0.5 };
  }

  /** @param {Point} place @returns {Point} */
  centre = ([x, y]) => [x / this.unit, y / this.unit];

  /** @param {number} length @returns {number} */
  round(length) {
    return Number((Math.round(length / this.grain) * this.grain).toPrecision(12));
  }

  /** @param {Point} point @returns {Point | undefined} */
  placeAt(point) {
    const [[x, y], [width, depth]] = [point.map((length) => this.round(length * this.unit)), this.data.size];
    return x >= 0 && y >= 0 && x <= width && y <= depth ? [x, y] : undefined;
  }

  /** @param {Point} place @param {number} across @param {number} down @returns {Point} */
  step(place, across, down) {
    const [x, y] = this.centre(place);
    return this.placeAt([x + across / 2, y + down / 2]) ?? place;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Point} place @returns {void} */
  outline(pen, place) {
    const [x, y] = this.centre(place);
    pen.moveTo(x + 0.2, y);
    pen.arc(x, y, 0.2, 0, 2 * Math.PI);
  }

  /** @param {Point} place @returns {string} */
  describe(place) {
    const here = this.data.features
      .filter(({ is_line, points }) => !is_line && encloses(points, place))
      .map(({ name, kind }) => (name ? `${name} (${kind})` : kind));
    return `(${place.map((length) => this.round(length)).join(", ")}): ${here.join(", ") || "open ground"}`;
  }

  /** @param {Piece} piece @param {Point} place @returns {boolean} */
  holds(piece, place) {
    const reach = halves(piece);
    return local(piece, place).every((length, axis) => Math.abs(length) <= reach[axis] + this.grain / 2);
  }

  /** @param {Point[]} places @param {boolean} [isOpen] @returns {Path2D} */
  #path(places, isOpen) {
    return new Path2D(`M${places.map(this.centre).join("L")}${isOpen ? "" : "z"}`);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Box} _seen @param {number} scale @returns {void} */
  drawGround(pen, _seen, scale) {
    const [width, depth] = this.centre(this.data.size);
    Object.assign(pen, { fillStyle: TERRAIN.clear[0], strokeStyle: "#6b5a3c", lineWidth: 2 / scale });
    pen.fillRect(0, 0, width, depth);
    pen.strokeRect(0, 0, width, depth);
    const layer = (/** @type {Feature} */ { kind, is_line }) => LAYERS[kind] ?? Number(is_line);
    for (const feature of this.data.features.toSorted((a, b) => layer(a) - layer(b))) {
      pen.save();
      if (feature.is_line) {
        const [strokeStyle, lineWidth, dashes = []] = STROKES[feature.kind] ?? STROKES.wall;
        Object.assign(pen, { strokeStyle, lineWidth, lineJoin: "round" }).setLineDash(dashes);
        pen.stroke(this.#path(feature.points, true));
      } else this.#drawArea(pen, feature, scale);
      pen.restore();
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {Feature} feature @param {number} scale @returns {void} */
  #drawArea(pen, { kind, points }, scale) {
    const [[fillStyle, mark], edge] = [AREAS[kind] ?? AREAS.rough, this.#path(points)];
    Object.assign(pen, { fillStyle, strokeStyle: "#4a3f2899", lineWidth: 1 / scale }).fill(edge);
    if (kind === "objective") pen.setLineDash([6 / scale, 4 / scale]);
    pen.stroke(edge);
    if (!mark) return;
    pen.clip(edge);
    const [{ left, top, right, bottom }, marks, one] = [boxOf(points.map(this.centre)), new Path2D(), new Path2D(mark)];
    for (let y = Math.max(top, 0) + 0.8; y < Math.min(bottom, SPAN); y += 1.7)
      for (let x = Math.max(left, 0) + 0.8; x < Math.min(right, SPAN); x += 1.7) marks.addPath(one, { e: x, f: y });
    pen.strokeStyle = "#4a3f2850";
    pen.stroke(marks);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Marks} marks @param {Box} seen @param {number} scale @returns {void} */
  drawBattle(pen, marks, seen, scale) {
    this.drawPieces(pen, marks.gliding, marks.blue, scale);
    this.drawMarks(pen, marks, seen, scale);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Piece[]} pieces @param {string} blue @param {number} scale @returns {void} */
  drawPieces(pen, pieces, blue, scale) {
    for (const { at, attached_to, defences } of pieces) {
      const host = pieces.find(({ id }) => id === attached_to);
      if (host) this.#trace(pen, this.#path([at, host.at], true), "#b38600", 3 / scale);
      if (defences) this.#drawDefences(pen, defences, scale);
    }
    for (const piece of pieces) {
      const [fill, ink, border] = paints(piece.side === blue);
      for (const corners of piece.stands ?? []) {
        const [left, right, rear] = corners.map(this.centre);
        const [width, depth] = [left, rear].map(([x, y]) => Math.hypot(x - right[0], y - right[1]));
        const size = Math.min(width, depth * 1.2);
        pen.save();
        pen.translate(...(piece.shift ?? [0, 0]));
        pen.translate((left[0] + rear[0]) / 2, (left[1] + rear[1]) / 2);
        pen.rotate((Number(piece.facing) * Math.PI) / 180);
        Object.assign(pen, { fillStyle: fill, strokeStyle: border, lineWidth: 1.2 / scale }).beginPath();
        pen.roundRect(-width / 2, -depth / 2, width, depth, piece.side === blue ? 0 : [0, 0, size / 3, size / 3]);
        pen.fill();
        pen.stroke();
        // The mark of its front lies within the stand, so that what touches on the table touches here.
        pen.fillStyle = ink;
        pen.fill(new Path2D(`M0 ${-depth / 2}l${size / 4} ${size / 4}h${-size / 2}z`));
        pen.translate(0, size / 10);
        pen.scale(size, size);
        Object.assign(pen, { strokeStyle: ink, lineWidth: 1 / scale / size });
        if (size * scale > 11) pen.stroke(new Path2D(SYMBOLS[piece.arm]));
        pen.restore();
      }
    }
  }

  /** A row of teeth that face the enemy. @param {CanvasRenderingContext2D} pen @param {Point[]} ends @param {number} scale @returns {void} */
  #drawDefences(pen, ends, scale) {
    const [[x, y], [endX, endY]] = ends.map(this.centre);
    const halfTeeth = 2 * Math.max(2, Math.round(Math.hypot(endX - x, endY - y) / 0.6));
    const [alongX, alongY] = [(endX - x) / halfTeeth, (endY - y) / halfTeeth];
    const corners = Array.from({ length: halfTeeth + 1 }, (_, index) => {
      const out = 0.3 + (index % 2);
      return [x + alongX * index + alongY * out, y + alongY * index - alongX * out];
    });
    this.#trace(pen, new Path2D(`M${corners.join("L")}`), "#5c4318", 2.5 / scale);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Marks} marks @param {Box} seen @param {number} scale @returns {void} */
  drawMarks(pen, { pieces, deeds, chosen, findings, evidence }, seen, scale) {
    for (const { way = [], do: kind } of deeds) {
      const [points, isAttack] = [way.map(this.centre), ATTACKS.includes(kind)];
      // A unit that only turns goes nowhere.
      if (new Set(way.map(String)).size < 2) continue;
      // The pale one under it lets its head be seen on a dark stand.
      arrow(pen, points, "#fffdf8", 3 / scale, [], -2.5 / scale);
      arrow(pen, points, isAttack ? ATTACK : "#1d1d1d", 2 / scale, isAttack ? [7 / scale, 4 / scale] : [], 0);
    }
    for (const { stands = [] } of pieces.filter(({ at }) => chosen.includes(at)))
      for (const corners of stands) this.#trace(pen, this.#path(corners), "#b36b00", 2.5 / scale);
    const boxes = pieces.map(({ stands = [] }) => boxOf(stands.flat().map(this.centre)));
    const labels = new Labels(pen, seen, scale, boxes);
    const telling = findings.filter(({ level, on_table }) => level !== "note" || on_table?.line.length);
    for (const { on_table, level } of evidence ? [evidence.finding] : telling)
      if (on_table) this.#drawMeasurement(pen, on_table, level === "note" ? NOTED : ALARM, labels, scale);
    this.#drawRule(pen, seen, scale);
    for (const [index, { id, name = id, state, attached_to }] of pieces.entries()) {
      const remarks = [state !== "good" && state, attached_to && "attached"].filter(Boolean).join(", ");
      const wordings = [name ?? id, id].map((text) => (remarks ? `${text} (${remarks})` : text));
      wordings.some((text) => labels.beside(boxes[index], text, 11, "#111"));
    }
    for (const { name, kind, is_line, points } of this.data.features) {
      const text = `${kind === "objective" ? "★ " : ""}${name ?? kind}`;
      const box = boxOf((is_line ? [points[points.length >> 1]] : points).map(this.centre));
      if (is_line || !labels.within(box, text, 11, "#5b4a26")) labels.beside(box, text, 11, "#5b4a26");
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {Path2D} path @param {string} colour @param {number} width @returns {void} */
  #trace(pen, path, colour, width) {
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: width * 1.8, lineJoin: "round" }).stroke(path);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke(path);
  }

  /** A tape with a bar at each end. @param {CanvasRenderingContext2D} pen @param {Measurement} measurement @param {string} colour @param {Labels} labels @param {number} scale @returns {void} */
  #drawMeasurement(pen, { outline, line, measured, limit }, colour, labels, scale) {
    this.#trace(pen, this.#path(outline), colour, 2.5 / scale);
    const points = line.map(this.centre);
    if (points.length > 1) {
      const tape = this.#path(line, true);
      for (const [[x, y], next] of [points, points.toReversed()]) {
        const angle = Math.atan2(next[1] - y, next[0] - x);
        const [dx, dy] = [(7 * Math.sin(angle)) / scale, (-7 * Math.cos(angle)) / scale];
        tape.addPath(new Path2D(`M${x - dx} ${y - dy}L${x + dx} ${y + dy}`));
      }
      this.#trace(pen, tape, colour, 2.5 / scale);
    }
    if (typeof measured !== "number" || typeof limit !== "number") return;
    const text = `${measured} ${this.data.lengths}; ${measured < limit && colour === ALARM ? "least" : "limit"} ${limit}`;
    const { left, top, right, bottom } = boxOf(points.length ? points : outline.map(this.centre));
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    labels.beside({ left: x - 4 / scale, right: x + 4 / scale, top: y, bottom: y }, text, 13, colour, true);
  }

  /** A round length in the frame's corner, to judge distances by. @param {CanvasRenderingContext2D} pen @param {Box} seen @param {number} scale @returns {void} */
  #drawRule(pen, seen, scale) {
    const most = (120 / scale) * this.unit;
    const power = 10 ** Math.floor(Math.log10(most));
    const length = power * ([5, 2].find((times) => times * power <= most) ?? 1);
    const [x, y, width, tick] = [seen.left + 18 / scale, seen.bottom - 16 / scale, length / this.unit, 5 / scale];
    this.#trace(pen, new Path2D(`M${x} ${y - tick}v${tick}h${width}v${-tick}`), "#222", 1.5 / scale);
    const text = `${length} ${length === 1 ? this.data.lengths.replace(/(?<=h)es$|s$/, "") : this.data.lengths}`;
    lettering(pen, text, [x + width / 2, y - 12 / scale], 11 / scale, "#222", "#fff");
  }
}
