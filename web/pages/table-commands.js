// What a unit on a table can be told. The rulebook's example of each verb says what it needs.

import { button, make } from "../lib/page.js";
import { aimed, amount, choice } from "./commands.js";
import { halves, local } from "../map/table.js";

const STEPS = /\b(forward|back) \d/;
const ANOTHER_UNIT = /ENEMY|FRIEND/;
const POINT = /\d+,\d+/;

/** The steps that bring the middle of a unit's front to a place. @param {import("../map/table.js").Table} table @param {Piece} piece @param {Point} place @param {boolean} turnsOnCentre @returns {string} */
function stepsTo(table, piece, place, turnsOnCentre) {
  const [[right, fromCentre], [half, front]] = [local(piece, place), halves(piece)];
  const [hand, aside, ahead] = [right < 0 ? "left" : "right", Math.abs(right), fromCentre - front];
  if (aside <= half) return ahead < 0 ? `back ${table.round(-fromCentre - front)}` : `forward ${table.round(ahead)}`;
  const degrees = (/** @type {number} */ angle) => Math.round((angle * 180) / Math.PI);
  if (turnsOnCentre) {
    const length = Math.max(0, Math.hypot(aside, fromCentre) - front);
    return `turn ${hand} ${degrees(Math.atan2(aside, fromCentre))} forward ${table.round(length)}`;
  }
  // A wheel swings the middle of the front round the inner corner, and it leaves that circle on a tangent.
  const length = Math.sqrt(Math.max(0, (aside - half) ** 2 + ahead ** 2 - half ** 2));
  const wheel = `wheel ${hand} ${degrees(Math.atan2(aside - half, ahead) + Math.atan2(half, length))}`;
  return table.round(length) ? `${wheel} forward ${table.round(length)}` : wheel;
}

/** @param {OrderPad} pad @param {import("../map/table.js").Table} table @param {Piece} piece @param {boolean} isOwn @returns {HTMLElement[]} */
export function tableCommands(pad, table, piece, isOwn) {
  const unit = `[${piece.id}]`;
  const verbs = table.data.verbs.filter(([, phase]) => isOwn && (!phase || pad.phases.includes(phase)));
  const moves = verbs.filter(([, , example]) => STEPS.test(example));
  let moving = moves.find(([verb]) => verb === "move") ?? moves[0];
  const keepsFacing = make("input", { type: "checkbox" });
  const typed = (/** @type {string} */ verb) => verb.replaceAll("_", "-");
  const title = (/** @type {string} */ verb) => verb[0].toUpperCase() + verb.slice(1).replaceAll("_", " ");

  /** Each step is one more of the same move. @param {string} steps @returns {void} */
  function go(steps) {
    const opening = `${unit} ${typed(moving[0])} `;
    pad.write(opening + steps, (last) => last.startsWith(opening) && !last.includes("#") && `${last} ${steps}`);
  }

  /** @returns {void} */
  function askWhere() {
    pad.ask(`${title(moving[0])}: pick where its front is to go, or pick another unit.`, (place) => {
      if (pad.isOccupied(place)) return pad.select(place);
      const now = pad.pieces().find(({ id }) => id === piece.id) ?? piece;
      // Troops that fall back go on facing the enemy.
      const fallsBack = moving[2].startsWith("back");
      go(keepsFacing.checked || fallsBack ? `to ${place}` : stepsTo(table, now, place, moving[2].includes("turn")));
    });
  }

  /** @param {string} verb @param {string} example @returns {void} */
  function askWhom(verb, example) {
    const isFriend = example.includes("FRIEND");
    pad.ask(`${title(verb)}: pick ${isFriend ? "a friendly" : "an enemy"} unit on the map.`, (place) => {
      const isMeant = (/** @type {Piece} */ other) => other.id !== piece.id && (other.side === piece.side) === isFriend;
      const target = pad.pieces().find((other) => isMeant(other) && table.holds(other, place));
      if (!target) return;
      pad.ask("Pick a unit on the map, or from the list.", undefined);
      const rest = example.replace(/ claim \S+/, "").replace(ANOTHER_UNIT, () => `[${target.id}]`);
      pad.write(`${unit} ${typed(verb)} ${rest}`);
    });
  }

  /** @param {Verb} entry @returns {HTMLElement} */
  function control(entry) {
    const [verb, , example] = entry;
    const write = (/** @type {string} */ rest) => pad.write(`${unit} ${typed(verb)} ${rest}`.trim());
    if (STEPS.test(example) || ANOTHER_UNIT.test(example)) {
      return button(title(verb), () => {
        if (STEPS.test(example)) {
          moving = entry;
          askWhere();
        } else askWhom(verb, example);
        document.querySelector("canvas")?.focus();
      });
    }
    if (POINT.test(example)) return aimed(pad, title(verb), (place) => write(example.replace(POINT, String(place))));
    if (!example) return button(title(verb), () => write(""));
    const words = make("input", { value: example, ariaLabel: title(verb) });
    const act = button(title(verb), () => write(words.value));
    return make("span", { className: "copy" }, words, act);
  }

  const row = (/** @type {HTMLElement[]} */ controls) => make("div", { className: "actions" }, ...controls);
  /** @param {string} summary @param {boolean} open @param {HTMLElement[]} content @returns {HTMLElement} */
  const folded = (summary, open, ...content) => make("details", { open }, make("summary", {}, summary), ...content);
  const results = folded(
    "Record what the game did to it",
    !isOwn,
    row([
      amount("Loses", "number", (count) => pad.write(`result ${unit} loses ${count}`)),
      choice("Is", ["disordered", "demoralized", "routed", "abandoned", "lost", "good"], (state) =>
        pad.write(`result ${unit} ${state}`),
      ),
      aimed(pad, "Ends at", (place) => pad.write(`result ${unit} at ${place}`)),
    ]),
  );
  if (!isOwn) return [results];
  if (moving?.[0] === "move") askWhere();
  const steps = [
    ...["forward", "back"].map((step) => amount(title(step), table.data.lengths, (n) => go(`${step} ${n}`))),
    ...["wheel left", "wheel right"].map((step) => amount(title(step), "degrees", (n) => go(`${step} ${n}`))),
    ...["about-face", "contact"].map((step) => button(title(step), () => go(step))),
  ];
  const tick = make("label", { className: "tick" }, keepsFacing, "Go straight to a picked place, keeping its facing");
  return [
    row(verbs.filter(([, phase]) => phase).map(control)),
    ...(moving ? [folded("Move by measure", false, row(steps), tick)] : []),
    folded("Orders for any phase", false, row(verbs.filter(([, phase]) => !phase).map(control))),
    results,
  ];
}
