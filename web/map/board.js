// The battle map: a surface, the pieces on it, and a cursor that mouse and keyboard share.

import { getOnce } from "../lib/once.js";
import { all, find, make } from "../lib/page.js";
import { sceneOf } from "./action.js";
import { levelAt } from "./formations.js";
import { HexGround } from "./ground.js";
import { isWithin, pathOf, ring, tint } from "./marks.js";
import { describe, keyOf, enemyPieces } from "./pieces.js";
import { Positions } from "./positions.js";
import { Table } from "./table.js";
import { Viewport } from "./viewport.js";
import { Zone, zoneLegend } from "./zone.js";

/** As the style sheet has a canvas that is not yet drawn. */
const BEYOND_THE_MAP = "#d3ccb6";
/** A name, and the colour of the light. The ground's is multiplied by it, and so can still be read. @type {Record<string, [string, string]>} */
const LIGHTS = {
  day: ["☀ Day", "#fff"],
  night: ["☾ Night", "#aebcf7"],
  perhaps_night: ["☾ Perhaps night", "#aebcf7"],
  first_light: ["◐ First light", "#ffe3cc"],
};
const GLIDE_MILLISECONDS = 600;
const HINT_MILLISECONDS = 1200;
/** A move is opened on no closer than this many pixels to a hex's radius, so that it is seen in its surroundings. */
const MOVE_SCALE = 26;
/** How many places an arrow key goes with Shift. */
const STRIDE = 5;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** What a report on the page has for the map. @param {ParentNode} root @returns {Told} */
export function toldIn(root) {
  const report = all(".report", HTMLElement, root).pop();
  return {
    side: report?.dataset.side,
    light: /** @type {Light | undefined} */ (report?.dataset.light),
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
  /** The position is that after a move which the reader has yet to send. */
  #isUnsent = false;
  /** @type {Zone | undefined} */
  #zone;
  #legend = zoneLegend();
  #positions;
  /** The side whose move the findings are of. @type {string | undefined} */
  mover;
  /** Where each piece is gliding from, and since when. @type {{from: Map<string, Point>, since: number} | undefined} */
  #glide;

  /** @param {HTMLElement} section @returns {Promise<Board>} */
  static async open(section) {
    return new Board(section, await getOnce(`/api/v1/games/${section.dataset.game}/map`));
  }

  /** @param {HTMLElement} section @param {GroundData | TableData} map */
  constructor(section, map) {
    super();
    /** @type {Surface} */
    const surface = "size" in map ? new Table(map) : new HexGround(map);
    this.section = section;
    this.surface = surface;
    this.#positions = new Positions(section.dataset);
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
    /** @type {Record<string, () => void>} */
    const goes = { 0: () => this.fit(), move: () => this.goToMove() };
    for (const control of all("[data-zoom]", HTMLElement, section)) {
      const { zoom = "" } = control.dataset;
      control.onclick = goes[zoom] ?? (() => this.view.zoom(Number(zoom)));
    }
    const gesture = find(".gesture", HTMLElement, section);
    let timer = 0;
    this.view.hint = (text) => {
      Object.assign(gesture, { hidden: false, textContent: text });
      clearTimeout(timer);
      timer = setTimeout(() => (gesture.hidden = true), HINT_MILLISECONDS);
    };
  }

  /** @param {number} [seq] @returns {Promise<Situation>} */
  position(seq) {
    return this.#positions.at(seq);
  }

  /** Like `show`, but the pieces slide to their new places, and a move that is out of view is gone to. @param {Situation} situation @param {Told} told @returns {void} */
  glideTo(situation, told) {
    // An enemy with no name cannot be told from his neighbours.
    const known = this.pieces.filter((piece) => !piece.first_digit_only && piece.in_view !== false);
    this.show(situation, told);
    const scene = this.#scene();
    if (scene.length > 0 && !scene.some((point) => isWithin(point, this.view.seen, 0))) this.goToMove();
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
    // With no cursor, the keys start from the middle of these.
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
    this.#isUnsent = told.isUnsent ?? false;
    this.#glide = undefined;
    this.pieces = [...stands, ...situation.units, ...enemyPieces(situation.enemy, enemy), ...prisoners];
    [this.situation, this.evidence, this.deeds] = [situation, undefined, told.events];
    // The position is as the move left it, so it is seen in the light of the move to come.
    const coming = situation.to_play?.light ?? told.light ?? "day";
    const nightBriefing = told.briefing?.may_be_night ? told.briefing : undefined;
    this.light = nightBriefing && coming !== "night" ? "perhaps_night" : coming;
    this.#showZone(nightBriefing);
    find("[data-zoom=move]", HTMLElement, this.section).hidden = this.#scene().length === 0;
    this.#caption();
    if (this.cursor) this.point(this.cursor);
    this.dispatchEvent(new Event("shown"));
    this.view.redraw();
  }

  /** Says in the map's corner what it shows. @returns {void} */
  #caption() {
    const range = this.situation?.sure_sight;
    const parts = [
      this.#isUnsent && "Your move, not yet sent",
      LIGHTS[this.light][0],
      this.pieces.some((piece) => piece.command) && levelAt(this.view.scale)?.name,
      range && `enemy shown within ${range} ${range === 1 ? "hex" : "hexes"}`,
    ];
    const [badge, text] = [find(".light", HTMLElement, this.section), parts.filter(Boolean).join(" · ")];
    badge.hidden = !this.situation || this.surface instanceof Table;
    if (badge.textContent !== text) badge.textContent = text;
  }

  /** Where the move that is shown happened. A table is seen whole, so it has none. @returns {Point[]} */
  #scene() {
    return this.surface instanceof Table ? [] : sceneOf(this.deeds, this.pieces, this.mover).map(this.surface.centre);
  }

  /** Goes to where the move happened, or if the reader saw nothing of it, to the armies. @returns {void} */
  goToMove() {
    const scene = this.#scene();
    if (scene.length > 0) this.view.fit(scene, 5, MOVE_SCALE);
    else this.fit();
    this.cursor = undefined;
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
      const { hexes = [] } = finding;
      const { outline = [], line = [] } = finding.on_table ?? {};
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
    const { aim, middle, seen } = this.view;
    const here = this.cursor ?? this.surface.placeAt(isWithin(aim, seen, 0) ? aim : middle) ?? [0, 0];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      let next = here;
      for (let step = 0; step < (event.shiftKey ? STRIDE : 1); step++)
        next = this.surface.step(next, ...ARROWS[event.key]);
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
    const { surface, situation, pieces, deeds, chosen, findings, evidence } = this;
    this.#caption();
    // Night tints whatever is under it, so what lies beyond the map's edge must be painted too.
    Object.assign(pen, { fillStyle: BEYOND_THE_MAP }).fill(pathOf(seen));
    surface.drawGround(pen, seen, scale);
    if (this.#zone) this.#zone.draw(pen, seen, scale, LIGHTS.night[1]);
    else if (this.light !== "day") tint(pen, pathOf(seen), LIGHTS[this.light][1]);
    const covered = all(".light, .zoom", HTMLElement, this.section).map((each) => this.view.coveredBy(each));
    const marks = { situation, pieces, deeds, chosen, findings, evidence, covered };
    surface.drawBattle(pen, { ...marks, gliding: this.#gliding(), blue: this.sides[0] }, seen, scale);
    if (this.cursor) ring(pen, surface, [this.cursor], "#111", 1.5 / scale);
  }
}
