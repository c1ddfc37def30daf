// What a unit on a table can be told. The rulebook's example of each verb says what it needs.

import { button, capital, make } from "../lib/page.js";
import { aimed, amount, choice } from "./commands.js";
import { halves, local } from "../map/table.js";

const STEPS = /\b(forward|back) \d/;
const ANOTHER_UNIT = /ENEMY|FRIEND/;
const POINT = /\d+,\d+/;
const CLAIM = / claim \S+/;

/** Steps ahead and to the side. @param {import("../map/table.js").Table} table @param {Piece} piece @param {Point} place @returns {string} */
function straightStepsTo(table, piece, place) {
  const [right, fromCentre] = local(piece, place);
  const ahead = fromCentre - halves(piece)[1];
  const along = `${ahead < 0 ? "back" : "forward"} ${table.round(Math.abs(ahead))}`;
  const across = `${right < 0 ? "left" : "right"} ${table.round(Math.abs(right))}`;
  return Math.abs(right) <= 2 * table.grain ? along : `${along} ${across}`;
}

/** The steps that bring the middle of a unit's front to a place. @param {import("../map/table.js").Table} table @param {Piece} piece @param {Point} place @param {boolean} turnsOnCentre @returns {string} */
function stepsTo(table, piece, place, turnsOnCentre) {
  const [[right, fromCentre], [half, front]] = [local(piece, place), halves(piece)];
  const [hand, aside, ahead] = [right < 0 ? "left" : "right", Math.abs(right), fromCentre - front];
  if (aside <= 2 * table.grain) return `${ahead < 0 ? "back" : "forward"} ${table.round(Math.abs(ahead))}`;
  // Within its own width, or too near to wheel on to, it keeps its facing.
  if (aside <= half || Math.hypot(aside - half, ahead) < half) return `to ${place}`;
  const degrees = (/** @type {number} */ angle) => Math.round((angle * 1800) / Math.PI) / 10;
  if (turnsOnCentre) {
    const length = Math.max(0, Math.hypot(aside, fromCentre) - front);
    return `turn ${hand} ${degrees(Math.atan2(aside, fromCentre))} forward ${table.round(length)}`;
  }
  // A wheel swings the middle of the front round the inner corner, and it leaves that circle on a tangent.
  const length = Math.sqrt(Math.max(0, (aside - half) ** 2 + ahead ** 2 - half ** 2));
  const wheel = `wheel ${hand} ${degrees(Math.atan2(aside - half, ahead) + Math.atan2(half, length))}`;
  return table.round(length) ? `${wheel} forward ${table.round(length)}` : wheel;
}

const typed = (/** @type {string} */ verb) => verb.replaceAll("_", "-");
const title = (/** @type {string} */ verb) => capital(verb.replaceAll("_", " "));
const row = (/** @type {HTMLElement[]} */ controls) => make("div", { className: "actions" }, ...controls);
/** @param {string} summary @param {boolean} open @param {HTMLElement[]} content @returns {HTMLElement} */
const folded = (summary, open, ...content) => make("details", { open }, make("summary", {}, summary), ...content);
/** @param {HTMLInputElement} box @param {string} text @returns {HTMLElement} */
const ticked = (box, text) => make("label", { className: "tick" }, box, text);

/** What the players' own tables did to a unit of either side. @param {OrderPad} pad @param {Piece} piece @param {boolean} isOpen @returns {HTMLElement} */
export function tableResults(pad, piece, isOpen) {
  const write = (/** @type {string} */ words) => pad.write(`result [${piece.id}] ${words}`);
  const states = ["disordered", "demoralized", "routed", "abandoned", "lost", "captured", "good"];
  return folded(
    "Record what the game did to it",
    isOpen,
    row([
      amount("Loses", "figures", (count) => write(`loses ${count}`)),
      choice("Is", states, write),
      aimed(pad, "Ends at", (place) => write(`at ${place}`)),
      amount("Faces", "degrees", (degrees) => write(`facing ${degrees}`)),
    ]),
  );
}

/** The orders for one of the sender's own units. @param {OrderPad} pad @param {import("../map/table.js").Table} table @param {Piece} piece @returns {HTMLElement[]} */
export function tableCommands(pad, table, piece) {
  const unit = `[${piece.id}]`;
  const verbs = table.data.verbs.filter(([, phase]) => !phase || pad.phases.includes(phase));
  const move = verbs.find(([verb]) => verb === "move");
  const keepsFacing = make("input", { type: "checkbox" });
  const claim = make("input", { type: "number", step: "1" });
  const options = table.data.options
    .filter(([own]) => verbs.some(([verb]) => verb === own))
    .map(([verb, word, meaning]) => ({ verb, word, meaning, box: make("input", { type: "checkbox" }) }));

  /** The unit, the verb, and the words that are ticked for it. @param {string} verb @returns {string} */
  function opening(verb) {
    const words = options.filter((option) => option.verb === verb && option.box.checked).map(({ word }) => word);
    return [unit, ...[verb, ...words].map(typed)].join(" ");
  }

  /** More of the last order if that is the same move, or else a new order. @param {string} verb @param {string} steps @returns {void} */
  function go(verb, steps) {
    const start = `${opening(verb)} `;
    pad.write(start + steps, (last) => last.startsWith(start) && !/#| against /.test(last) && `${last} ${steps}`);
  }

  /** @param {Verb} entry @returns {void} */
  function askWhere([verb, , example]) {
    pad.ask(`${title(verb)}: pick where its front is to go, or pick another unit.`, (place) => {
      if (pad.isOccupied(place)) return pad.select(place);
      const now = pad.pieces().find(({ id }) => id === piece.id) ?? piece;
      // A corps can only go straight.
      if (opening(verb).endsWith(" corps")) return go(verb, straightStepsTo(table, now, place));
      // Troops that fall back go on facing the enemy.
      const goesStraight = keepsFacing.checked || example.startsWith("back");
      go(verb, goesStraight ? `to ${place}` : stepsTo(table, now, place, example.includes("turn")));
    });
  }

  /** @param {string} verb @param {boolean} isFriend @param {(other: string) => void} act @returns {void} */
  function askWhom(verb, isFriend, act) {
    pad.ask(`${title(verb)}: pick ${isFriend ? "a friendly" : "an enemy"} unit on the map.`, (place) => {
      const isMeant = (/** @type {Piece} */ other) => other.id !== piece.id && (other.side === piece.side) === isFriend;
      const target = pad.pieces().find((other) => isMeant(other) && table.holds(other, place));
      if (!target) return;
      pad.ask("Pick a unit on the map, or from the list.", undefined);
      act(`[${target.id}]`);
    });
  }

  /** @param {Verb} entry @returns {HTMLElement[]} */
  function controls(entry) {
    const [verb, , example] = entry;
    const write = (/** @type {string} */ rest) => pad.write(`${opening(verb)} ${rest}`.trim());
    const onMap = (/** @type {string} */ text, /** @type {() => void} */ ask) =>
      button(text, () => {
        ask();
        document.querySelector("canvas")?.focus();
      });
    if (STEPS.test(example)) {
      const against = () => askWhom(verb, false, (other) => go(verb, `against ${other}`));
      return [
        onMap(title(verb), () => askWhere(entry)),
        ...(verb === "move" ? [button("Move to contact", () => go(verb, "contact"))] : []),
        ...(ANOTHER_UNIT.test(example) ? [onMap(`${title(verb)} against`, against)] : []),
      ];
    }
    if (ANOTHER_UNIT.test(example)) {
      const aim = (/** @type {string} */ other) => {
        const words = example.replace(CLAIM, claim.value && ` claim ${claim.value}`);
        if (CLAIM.test(example)) claim.value = "";
        write(words.replace(ANOTHER_UNIT, () => other));
      };
      return [onMap(title(verb), () => askWhom(verb, example.includes("FRIEND"), aim))];
    }
    if (POINT.test(example)) return [aimed(pad, title(verb), (place) => write(example.replace(POINT, String(place))))];
    if (!example) return [button(title(verb), () => write(""))];
    const offered = table.data.choices[verb];
    if (offered) return [choice(title(verb), offered.map(typed), write)];
    const words = make("input", { value: example, ariaLabel: title(verb) });
    const act = button(title(verb), () => write(words.value));
    return [make("span", { className: "copy" }, words, act)];
  }

  if (move) askWhere(move);
  const measures = [
    ...["forward", "back", "left", "right"].map((step) => [step, table.data.lengths]),
    ...["wheel left", "wheel right"].map((step) => [step, "degrees"]),
  ].map(([step, measure]) => amount(title(step), measure, (count) => go("move", `${step} ${count}`)));
  const byMeasure = folded(
    "Move by measure",
    false,
    row([...measures, button("About-face", () => go("move", "about-face"))]),
    ticked(keepsFacing, "Go straight to a picked place, keeping its facing"),
  );
  const mayClaim = verbs.some(([, , example]) => CLAIM.test(example));
  const additions = [
    ...options.map(({ box, meaning }) => ticked(box, meaning)),
    ...(mayClaim ? [make("label", {}, "The house modifier that you claim", claim)] : []),
  ];
  return [
    row(verbs.filter(([, phase]) => phase).flatMap(controls)),
    ...(additions.length > 0 ? [folded("Add to its next order", false, ...additions)] : []),
    ...(move ? [byMeasure] : []),
    folded("Orders for any phase", false, row(verbs.filter(([, phase]) => !phase).flatMap(controls))),
  ];
}
