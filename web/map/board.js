// The battle map: a surface, the pieces on it, and a cursor that mouse and keyboard share.

import { all, find, get, make } from "../lib/api.js";
import { shownStrength } from "./counters.js";
import { HexGround } from "./ground.js";
import { lettering, ring } from "./marks.js";
import { Table } from "./table.js";
import { Viewport } from "./viewport.js";

/** A name and a tint. @type {Record<string, [string, string]>} */
const LIGHTS = {
  day: ["☀ Day", "#0000"],
  night: ["☾ Night", "#1b2f8a59"],
  first_light: ["◐ First light", "#e0803a30"],
};
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Piece} piece @returns {string} */
export function describe(piece) {
  const counted = piece.stands ? "figures" : ({ artillery: "guns", wagon: "wagons" }[piece.arm] ?? "men");
  const count = piece.strength ? `${shownStrength(piece)} ${counted}` : "";
  const details = [
    `${piece.side} ${piece.arm}`,
    count,
    piece.stands
      ? `${piece.formation} facing ${piece.facing}°`.trim()
      : piece.formation && `${piece.formation} facing ${piece.facing}`,
    piece.state !== "good" && piece.state,
    piece.fatigue && `fatigue ${piece.fatigue}`,
    piece.fixed && "fixed",
    piece.in_view === false && `last seen in turn ${piece.seen_turn}`,
  ];
  return `${piece.first_digit_only ? "Enemy" : (piece.name ?? piece.id)}: ${details.filter(Boolean).join(", ")}`;
}

/** Orders point to an enemy with no id by its hex and its place in the stack. @param {Piece[]} enemy @returns {Piece[]} */
function withIds(enemy) {
  /** @type {Map<string, number>} */
  const heights = new Map();
  return enemy.map((seen) => {
    if (!seen.first_digit_only) return seen;
    const nth = (heights.get(String(seen.at)) ?? 0) + 1;
    heights.set(String(seen.at), nth);
    return { ...seen, id: `${seen.at} nth ${nth}`, name: seen.arm };
  });
}

/** Announces "pick", with the place. */
export class Board extends EventTarget {
  /** @type {Piece[]} */
  pieces = [];
  /** @type {Situation | undefined} */
  situation;
  /** @type {Deed[]} */
  deeds = [];
  /** @type {Finding[]} */
  findings = [];
  /** @type {Marks["evidence"]} */
  evidence;
  /** @type {Point | undefined} */
  cursor;
  /** @type {Point[]} */
  chosen = [];
  light = "day";

  /** @param {HTMLElement} section @returns {Promise<Board>} */
  static async open(section) {
    const map = await get(`/api/v1/games/${section.dataset.game}/map`);
    return new Board(section, "size" in map ? new Table(map) : new HexGround(map));
  }

  /** @param {HTMLElement} section @param {Surface} surface */
  constructor(section, surface) {
    super();
    this.section = section;
    this.surface = surface;
    /** The blue side first. @type {string[]} */
    this.sides = JSON.parse(section.dataset.sides ?? "");
    const canvas = find("canvas", HTMLCanvasElement, section);
    this.view = new Viewport(
      canvas,
      surface.bounds,
      (...frame) => this.#paint(...frame),
      (point) => this.#pick(surface.placeAt(point)),
    );
    canvas.addEventListener("keydown", (event) => this.#press(event));
    for (const control of all("[data-zoom]", HTMLElement, section)) {
      control.onclick = () =>
        control.dataset.zoom === "0" ? this.fit() : this.view.zoom(Number(control.dataset.zoom));
    }
  }

  /** @param {number} [seq] @returns {Promise<Situation>} */
  position(seq) {
    return get(`/api/v1/games/${this.section.dataset.game}/position${seq === undefined ? "" : `?seq=${seq}`}`);
  }

  /** @param {Situation} situation @param {Element | null} report @returns {void} */
  show(situation, report) {
    const enemy = this.sides.find((side) => side !== this.section.dataset.side) ?? "";
    const prisoners = situation.prisoners.map((party) => ({ ...party, arm: "infantry", state: "prisoner" }));
    const told = report instanceof HTMLElement ? report.dataset : {};
    const stands = (situation.stands ?? []).map((unit) => ({ ...unit, name: unit.name ?? unit.id }));
    this.findings = (report ? all("[data-evidence]", HTMLElement, report) : []).map(({ dataset }) =>
      JSON.parse(dataset.evidence ?? ""),
    );
    this.pieces = [
      ...stands,
      ...situation.units,
      ...withIds(situation.enemy).map((seen) => ({ ...seen, side: enemy })),
      ...prisoners,
    ];
    [this.situation, this.evidence, this.deeds] = [situation, undefined, JSON.parse(told.events ?? "[]")];
    this.light = told.light ?? situation.to_play?.light ?? "day";
    const range = situation.sure_sight;
    const sight = range ? ` · enemy shown within ${range} ${range === 1 ? "hex" : "hexes"}` : "";
    Object.assign(find("#light", HTMLElement), {
      hidden: this.surface instanceof Table,
      textContent: LIGHTS[this.light][0] + sight,
    });
    if (this.cursor) this.point(this.cursor);
    this.view.redraw();
  }

  /** @returns {void} */
  fit() {
    // A table is small enough to be seen whole.
    this.view.fit(this.surface instanceof Table ? [] : this.pieces.map((piece) => this.surface.centre(piece.at)), 4);
  }

  /** Makes each finding under `root` show its evidence. @param {HTMLElement} root @param {() => Promise<Situation>} before @returns {void} */
  offerEvidence(root, before) {
    root.addEventListener("click", async ({ target }) => {
      if (!(target instanceof HTMLElement) || !target.dataset.evidence) return;
      /** @type {Finding} */
      const finding = JSON.parse(target.dataset.evidence);
      const sender = find(".report", HTMLElement, root).dataset.side ?? "";
      const lines = finding.rule === "night-movement" ? (await before()).night_lines[sender] : undefined;
      for (const each of all("[data-evidence]", HTMLElement)) each.ariaPressed = String(each === target);
      this.evidence = { finding, lines };
      const { hexes = [], on_table: { outline = [], line = [] } = {} } = finding;
      const places = [
        ...hexes,
        ...outline,
        ...line,
        ...(finding.related ?? []).map((unit) => unit.at),
        ...(finding.target ? [finding.target] : []),
      ];
      this.view.fit(places.map(this.surface.centre), 8);
      this.point(hexes.at(-1) ?? [(outline[0][0] + outline[2][0]) / 2, (outline[0][1] + outline[2][1]) / 2]);
      this.section.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {Point} place @returns {Piece[]} */
  piecesAt(place) {
    return this.pieces.filter((piece) => this.surface.holds(piece, place));
  }

  /** Puts the cursor somewhere, and says what is there. @param {Point} place @returns {void} */
  point(place) {
    this.cursor = place;
    const named = this.situation?.places.find(({ at }) => String(at) === String(place));
    const heading = make("strong", {}, [named?.name, this.surface.describe(place)].filter(Boolean).join(" "));
    find("#spot", HTMLElement).replaceChildren(
      heading,
      ...this.piecesAt(place).map((piece) => make("div", {}, describe(piece))),
    );
    this.view.redraw();
  }

  /** @param {Point | undefined} place @returns {void} */
  #pick(place) {
    if (!place) return;
    this.point(place);
    this.dispatchEvent(new CustomEvent("pick", { detail: place }));
  }

  /** @param {KeyboardEvent} event @returns {void} */
  #press(event) {
    const here = this.cursor ?? this.surface.placeAt(this.view.middle) ?? [0, 0];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      const next = this.surface.step(here, ...ARROWS[event.key]);
      this.point(next);
      this.view.reach(this.surface.centre(next));
    } else if (["Enter", " "].includes(event.key)) this.#pick(here);
    else if (["+", "=", "-"].includes(event.key))
      this.view.zoom(event.key === "-" ? 0.75 : 1.33, this.surface.centre(here));
    else return;
    event.preventDefault();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Box} seen @param {number} scale @returns {void} */
  #paint(pen, seen, scale) {
    const { surface, situation } = this;
    const isSeen = (/** @type {{at: Point}} */ { at }) => {
      const [x, y] = surface.centre(at);
      return x > seen.left - 8 && x < seen.right + 8 && y > seen.top - 8 && y < seen.bottom + 8;
    };
    surface.drawGround(pen, seen, scale);
    pen.fillStyle = LIGHTS[this.light][1];
    pen.fillRect(seen.left, seen.top, seen.right - seen.left, seen.bottom - seen.top);
    const names = [
      ...(situation?.places ?? []),
      ...(situation?.objectives ?? []).map(({ at, points }) => ({ at, name: `★ ${points}` })),
    ];
    /** @type {Point[]} */
    const written = [];
    for (const { at, name } of this.evidence ? [] : names.filter(isSeen)) {
      const [x, y] = surface.centre(at);
      const top = y + (name.startsWith("★") ? -1 : 1) * (0.8 + 6 / scale);
      if (written.some(([otherX, otherY]) => Math.abs(otherX - x) * scale < 90 && Math.abs(otherY - top) * scale < 16))
        continue;
      written.push([x, top]);
      lettering(pen, name, [x, top], (scale < 8 ? 10 : 12) / scale, "#33291a", "#f7f3e3d0");
    }
    surface.drawPieces(pen, this.pieces.filter(isSeen), this.sides[0], scale);
    if (this.cursor) ring(pen, surface, [this.cursor], "#111", 1.5 / scale);
    surface.drawMarks(pen, this, seen, scale);
  }
}
