// The battle map: a surface, the pieces on it, and a cursor that mouse and keyboard share.

import { get } from "../lib/api.js";
import { all, find, make } from "../lib/page.js";
import { shownStrength } from "./counters.js";
import { HexGround } from "./ground.js";
import { lettering, ring } from "./marks.js";
import { Table } from "./table.js";
import { Viewport } from "./viewport.js";
import { Zone, zoneLegend } from "./zone.js";

/** A name, and a tint that is pale enough for the ground to be read through it. @type {Record<string, [string, string]>} */
const LIGHTS = {
  day: ["☀ Day", "#0000"],
  night: ["☾ Night", "#6a9bff6b"],
  perhaps_night: ["☾ Perhaps night", "#6a9bff6b"],
  first_light: ["◐ First light", "#e0803a30"],
};
const GLIDE_MILLISECONDS = 600;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Such as "fixed until 09:00", or nothing for a unit that is free. @param {Piece} piece @returns {string} */
export const fixedInWords = ({ fixed, release }) =>
  fixed ? `fixed${release ? ` until ${release.slice(-5)}` : ""}` : "";

/** @param {Piece} piece @returns {string} */
export function describe(piece) {
  const wagonsHold = piece.supplies ? "supply points" : "wagons";
  const counted = piece.stands ? "figures" : ({ artillery: "guns", wagon: wagonsHold }[piece.arm] ?? "men");
  const count =
    piece.strength && !(piece.arm === "wagon" && piece.first_digit_only) ? `${shownStrength(piece)} ${counted}` : "";
  const details = [
    `${piece.side} ${piece.arm}`,
    count,
    piece.stands
      ? `${piece.formation} facing ${piece.facing}°`.trim()
      : piece.formation && `${piece.formation} facing ${piece.facing}`,
    piece.state !== "good" && piece.state,
    piece.fatigue && `fatigue ${piece.fatigue}`,
    fixedInWords(piece),
    piece.in_view === false && `last seen in turn ${piece.seen_turn}`,
    piece.command && `of ${piece.command.split("/").slice(-2).reverse().join(", ")}`,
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

/** @param {Piece} piece @returns {string} */
export const keyOf = (piece) => `${piece.side}:${piece.id}`;

/** What a report on the page has for the map. @param {ParentNode} root @returns {Told} */
export function toldIn(root) {
  const report = all(".report", HTMLElement, root).pop();
  return {
    side: report?.dataset.side,
    light: report?.dataset.light,
    events: JSON.parse(report?.dataset.events ?? "[]"),
    findings: all("[data-evidence]", HTMLElement, root).map(({ dataset }) => JSON.parse(dataset.evidence ?? "")),
  };
}

/** Announces "pick" with the place, and "shown" for each new position. */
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
  /** @type {Zone | undefined} */
  #zone;
  #legend = zoneLegend();
  /** The side whose move the findings are of. @type {string | undefined} */
  mover;
  /** Where each piece is gliding from, and since when. @type {{from: Map<string, Point>, since: number} | undefined} */
  #glide;

  /** @param {HTMLElement} section @returns {Promise<Board>} */
  static async open(section) {
    return new Board(section, await get(`/api/v1/games/${section.dataset.game}/map`));
  }

  /** @param {HTMLElement} section @param {GroundData | TableData} map */
  constructor(section, map) {
    super();
    /** @type {Surface} */
    const surface = "size" in map ? new Table(map) : new HexGround(map);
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
    find(".frame", HTMLElement, section).before(this.#legend);
    canvas.addEventListener("keydown", (event) => this.#press(event));
    for (const control of all("[data-zoom]", HTMLElement, section)) {
      control.onclick = () =>
        control.dataset.zoom === "0" ? this.fit() : this.view.zoom(Number(control.dataset.zoom));
    }
  }

  /** @param {number} [seq] @returns {Promise<Situation>} */
  position(seq) {
    const { game, view } = this.section.dataset;
    const query = new URLSearchParams({ ...(view && { view }), ...(seq !== undefined && { seq: String(seq) }) });
    return get(`/api/v1/games/${game}/position?${query}`);
  }

  /** Says why the map is empty, if move `seq` is later than a viewer may see. @param {number} seq @returns {void} */
  explainIfUnshown(seq) {
    const { shown, unshown } = this.section.dataset;
    Object.assign(find(".unshown", HTMLElement, this.section), { hidden: seq <= Number(shown), textContent: unshown });
  }

  /** Like `show`, but the pieces slide to their new places. @param {Situation} situation @param {Told} told @returns {void} */
  glideTo(situation, told) {
    // An enemy with no name cannot be told from his neighbours.
    const known = this.pieces.filter((piece) => !piece.first_digit_only && piece.in_view !== false);
    this.show(situation, told);
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    this.#glide = { from: new Map(known.map((piece) => [keyOf(piece), piece.at])), since: performance.now() };
  }

  /** The pieces as they are drawn in this frame. @returns {Piece[]} */
  #gliding() {
    const left = this.#glide ? 1 - (performance.now() - this.#glide.since) / GLIDE_MILLISECONDS : 0;
    if (left <= 0) return this.pieces;
    this.view.redraw();
    return this.pieces.map((piece) => {
      const from = this.surface.centre(this.#glide?.from.get(keyOf(piece)) ?? piece.at);
      const to = this.surface.centre(piece.at);
      return { ...piece, shift: [(from[0] - to[0]) * left, (from[1] - to[1]) * left] };
    });
  }

  /** Rings some pieces, and goes to them. @param {Piece[]} pieces @returns {void} */
  goTo(pieces) {
    this.chosen = pieces.map((piece) => piece.at);
    if (pieces.length > 0 && !(this.surface instanceof Table)) this.view.fit(this.chosen.map(this.surface.centre), 10);
    // With no cursor, the keys start from the middle of the view.
    this.cursor = undefined;
    if (pieces.length === 1) this.point(pieces[0].at);
    this.view.redraw();
  }

  /** @param {Situation} situation @param {Told} told @returns {void} */
  show(situation, told) {
    const enemy = this.sides.find((side) => side !== this.section.dataset.side) ?? "";
    const prisoners = situation.prisoners.map((party) => ({ ...party, arm: "infantry", state: "prisoner" }));
    const stands = (situation.stands ?? []).map((unit) => ({ ...unit, name: unit.name ?? unit.id }));
    this.findings = told.findings;
    this.mover = told.side;
    this.#glide = undefined;
    this.pieces = [
      ...stands,
      ...situation.units,
      ...withIds(situation.enemy).map((seen) => ({ ...seen, side: enemy })),
      ...prisoners,
    ];
    [this.situation, this.evidence, this.deeds] = [situation, undefined, told.events];
    // The position is as the move left it, so it is seen in the light of the move to come.
    const coming = situation.to_play?.light ?? told.light ?? "day";
    const mayBeNight = told.briefing?.may_be_night;
    this.light = mayBeNight && coming !== "night" ? "perhaps_night" : coming;
    this.#showZone(mayBeNight ? told.briefing : undefined);
    const range = situation.sure_sight;
    const sight = range ? ` · enemy shown within ${range} ${range === 1 ? "hex" : "hexes"}` : "";
    Object.assign(find(".light", HTMLElement, this.section), {
      hidden: this.surface instanceof Table,
      textContent: LIGHTS[this.light][0] + sight,
    });
    if (this.cursor) this.point(this.cursor);
    this.dispatchEvent(new Event("shown"));
    this.view.redraw();
  }

  /** @param {Briefing | undefined} briefing @returns {void} */
  #showZone(briefing) {
    this.#zone = Zone.of(briefing);
    this.#legend.hidden = !this.#zone;
  }

  /** @param {Piece[]} [pieces] @returns {void} */
  fit(pieces = this.pieces) {
    // A table is small enough to be seen whole.
    this.view.fit(this.surface instanceof Table ? [] : pieces.map((piece) => this.surface.centre(piece.at)), 4);
  }

  /**
   * Makes each finding under `root` show its evidence. `briefed` gives the briefing that a night march went against.
   * @param {HTMLElement} root @param {(finding: Finding) => Promise<Briefing | undefined>} briefed @returns {void}
   */
  offerEvidence(root, briefed) {
    root.addEventListener("click", async ({ target }) => {
      if (!(target instanceof HTMLElement) || !target.dataset.evidence) return;
      /** @type {Finding} */
      const finding = JSON.parse(target.dataset.evidence);
      if (finding.rule === "night-movement") this.#showZone(await briefed(finding));
      for (const each of all("[data-evidence]", HTMLElement)) each.ariaPressed = String(each === target);
      this.evidence = { finding };
      const { hexes = [], on_table: { outline = [], line = [] } = {} } = finding;
      const places = [
        ...hexes,
        ...outline,
        ...line,
        ...(finding.related ?? []).map((unit) => unit.at),
        ...(finding.target ? [finding.target] : []),
        ...(finding.legal_place ? [finding.legal_place] : []),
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
    const ground = [this.surface.describe(place), this.#zone?.describe(place)].filter(Boolean).join(", ");
    const heading = make("strong", {}, [named?.name, ground].filter(Boolean).join(" "));
    find(".spot", HTMLElement, this.section).replaceChildren(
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
    if (this.#zone) this.#zone.draw(pen, seen, scale);
    else pen.fillRect(seen.left, seen.top, seen.right - seen.left, seen.bottom - seen.top);
    const names = [
      ...(situation?.places ?? []),
      ...(situation?.objectives ?? []).map(({ at, points }) => ({ at, name: `★ ${points}` })),
    ];
    /** @type {Point[]} */
    const written = [];
    for (const { at, name } of this.evidence && !this.#zone ? [] : names.filter(isSeen)) {
      const [x, y] = surface.centre(at);
      const top = y + (name.startsWith("★") ? -1 : 1) * (0.8 + 6 / scale);
      if (written.some(([otherX, otherY]) => Math.abs(otherX - x) * scale < 90 && Math.abs(otherY - top) * scale < 16))
        continue;
      written.push([x, top]);
      lettering(pen, name, [x, top], (scale < 8 ? 10 : 12) / scale, "#33291a", "#f7f3e3d0");
    }
    surface.drawPieces(pen, this.#gliding().filter(isSeen), this.sides[0], scale);
    if (this.cursor) ring(pen, surface, [this.cursor], "#111", 1.5 / scale);
    surface.drawMarks(pen, this, seen, scale);
  }
}
