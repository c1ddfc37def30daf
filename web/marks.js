// What is drawn over the counters: names, moves and the evidence for a finding.

const ALARM = "#b3001b";

/**
 * @param {CanvasRenderingContext2D} pen @param {string} text @param {Point} at @param {number} size
 * @param {string} colour @param {string} [halo] @returns {void}
 */
export function lettering(pen, text, at, size, colour, halo) {
  pen.save();
  pen.translate(...at);
  // Browsers will not set type a fraction of a pixel high.
  pen.scale(size / 20, size / 20);
  Object.assign(pen, {
    font: "600 20px system-ui, sans-serif",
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

/** @param {CanvasRenderingContext2D} pen @param {Point[]} points @param {string} colour @param {number} width @param {number[]} [dashes] @returns {void} */
export function arrow(pen, points, colour, width, dashes = []) {
  if (points.length < 2) return;
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  /** @param {number} length @param {number} turn @returns {Point} */
  const back = (length, turn) => [
    x - 0.55 * Math.cos(angle) - length * Math.cos(angle + turn),
    y - 0.55 * Math.sin(angle) - length * Math.sin(angle + turn),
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

/** Moves are solid arrows, and attacks dashed. @param {CanvasRenderingContext2D} pen @param {Surface} surface @param {Deed[]} deeds @param {number} scale @returns {void} */
export function drawDeeds(pen, surface, deeds, scale) {
  const width = Math.max(0.11, 1 / scale);
  for (const deed of deeds) {
    const way = (deed.hexes ?? []).map(surface.centre);
    const isAttack = ["fire", "melee"].includes(deed.do);
    if (!isAttack) arrow(pen, way, "#1d1d1dc0", width);
    for (const from of deed.target ? (isAttack ? way : way.slice(-1)) : []) {
      arrow(pen, [from, surface.centre(deed.target ?? from)], ALARM, width, [0.3, 0.18]);
    }
  }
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

/**
 * @param {CanvasRenderingContext2D} pen @param {Surface} surface @param {Finding} finding
 * @param {Situation["night_lines"][string] | undefined} lines @param {number} scale @returns {void}
 */
export function drawEvidence(pen, surface, finding, lines, scale) {
  const width = Math.max(0.1, 2 / scale);
  /** @param {string} text @param {Point} place @param {number} below @param {string} colour @returns {void} */
  const label = (text, place, below, colour) => {
    const [x, y] = surface.centre(place);
    lettering(pen, text, [x, y + below * (1 + 8 / scale)], 13 / scale, colour, "#fff");
  };
  const subject = finding.hexes[finding.hexes.length - 1];
  const apart = (/** @type {Point} */ place) => Math.hypot(place[0] - subject[0], place[1] - subject[1]);
  for (const [places, text, dashes] of /** @type {[Point[], string, number[]][]} */ (
    lines
      ? [
          [lines.own, "own line at nightfall", []],
          [lines.enemy, "enemy line at nightfall", [0.12, 0.12]],
        ]
      : []
  )) {
    ring(pen, surface, places, "#0b5d4b", width, dashes);
    for (const nearest of places.toSorted((a, b) => apart(a) - apart(b)).slice(0, 1))
      label(text, nearest, 1, "#0b5d4b");
  }
  const others = [...(finding.related ?? []).map((unit) => unit.at), ...(finding.target ? [finding.target] : [])];
  ring(pen, surface, others, "#222", width, [0.25, 0.15]);
  for (const other of others) arrow(pen, [subject, other].map(surface.centre), ALARM, width, [0.15, 0.15]);
  ring(pen, surface, finding.hexes, ALARM, width * 1.4);
  if (finding.measured === finding.limit) return;
  if (finding.measured !== undefined)
    label(
      `${finding.measured}, and the ${finding.measured < (finding.limit ?? 0) ? "least" : "most"} allowed is ${finding.limit}`,
      subject,
      -1,
      ALARM,
    );
}
