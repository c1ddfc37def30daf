// What a unit on a hex map can be told, as controls that write orders.

import { button, make } from "../lib/page.js";
import { FACINGS } from "../map/hex.js";

/** @type {Record<string, string[]>} */
const FORMATIONS = { infantry: ["line", "column", "square"], artillery: ["limbered", "unlimbered"] };

/** A list that acts when its button is pressed. @param {string} verb @param {string[]} words @param {(word: string) => void} act @returns {HTMLElement} */
export function choice(verb, words, act) {
  const list = make("select", { ariaLabel: verb }, ...words.map((word) => new Option(word)));
  return make(
    "span",
    { className: "copy" },
    list,
    button(verb, () => act(list.value)),
  );
}

/** @param {string} verb @param {string} label @param {(count: string) => void} act @returns {HTMLElement} */
export function amount(verb, label, act) {
  const box = make("input", { type: "number", ariaLabel: label, placeholder: label, required: true, step: "any" });
  return make(
    "span",
    { className: "copy" },
    box,
    button(verb, () => box.reportValidity() && act(box.value)),
  );
}

/** A button whose order ends in a place on the map. @param {OrderPad} pad @param {string} verb @param {(place: Point) => void} act @returns {HTMLElement} */
export function aimed(pad, verb, act) {
  return button(verb, () => {
    pad.ask(`${verb}: pick the place on the map.`, (place) => {
      pad.ask("Pick a unit on the map, or from the list.", undefined);
      act(place);
    });
    document.querySelector("canvas")?.focus();
  });
}

/** @param {OrderPad} pad @param {Piece} piece @returns {string} */
export function nameOf(pad, piece) {
  if (piece.first_digit_only) return piece.id;
  const isShared = pad.pieces().some((other) => other.id === piece.id && other.side !== piece.side);
  const isEnemy = piece.in_view !== undefined;
  return `[${isShared && isEnemy ? `${piece.side}:` : ""}${piece.id}]`;
}

/** @param {OrderPad} pad @param {Piece} piece @param {boolean} isOwn @returns {HTMLElement[]} */
export function hexCommands(pad, piece, isOwn) {
  const [unit, can] = [
    nameOf(pad, piece),
    (/** @type {string} */ phase) => isOwn && pad.phases.some((own) => own.endsWith(phase)),
  ];
  const fights = !["leader", "wagon"].includes(piece.arm);
  /** Each hex picked is one more waypoint of the same move. @param {Point} place @returns {void} */
  const march = (place) =>
    pad.write(`${unit} move to ${place}`, (last) => last.startsWith(`${unit} move to`) && `${last} then ${place}`);
  /** Units that attack one hex one after the other attack together. @param {string} verb @returns {(place: Point) => void} */
  const attack = (verb) => (place) => {
    const ending = ` ${verb} at ${place}`;
    pad.write(unit + ending, (last) => last.endsWith(ending) && !last.includes(unit) && `${unit} and ${last}`);
  };
  if (can("movement")) {
    pad.ask("Pick empty hexes to move there, or pick another unit.", (place) =>
      pad.isOccupied(place) ? pad.select(place) : march(place),
    );
  }
  const turns = can("movement") || can("defensive_fire");
  const orders = [
    can("movement") && aimed(pad, "Move", march),
    can("fire") && fights && aimed(pad, "Fire", attack("fire")),
    can("charge") &&
      piece.arm === "cavalry" &&
      aimed(pad, "Charge", (place) => pad.write(`${unit} charge at ${place}`)),
    can("melee") && fights && aimed(pad, "Melee", attack("melee")),
    can("movement") && piece.parent && button("Rejoin", () => pad.write(`${unit} rejoin`)),
    isOwn && button("To the top", () => pad.write(`${unit} restack`)),
    turns && fights && choice("Face", FACINGS, (facing) => pad.write(`${unit} face ${facing}`)),
    turns &&
      piece.arm in FORMATIONS &&
      choice("Form", FORMATIONS[piece.arm], (formation) => pad.write(`${unit} form ${formation}`)),
    can("movement") &&
      ["infantry", "cavalry"].includes(piece.arm) &&
      amount("Detach", "men", (count) => pad.write(`${unit} detach ${count}`)),
  ];
  const results = [
    amount("Loses", "number", (count) => pad.write(`result ${unit} loses ${count}`)),
    choice("Is", ["disordered", "routed", "good", "eliminated", "ammo low", "ammo out"], (state) =>
      pad.write(`result ${unit} ${state}`),
    ),
    amount("Fatigue", "0 to 9", (level) => pad.write(`result ${unit} fatigue ${level}`)),
    aimed(pad, "Ends at", (place) => pad.write(`result ${unit} at ${place}`)),
  ];
  return [
    make("div", { className: "actions" }, ...orders.flatMap((control) => control || [])),
    make(
      "details",
      { open: !isOwn },
      make("summary", {}, "Record what the game did to it"),
      make("div", { className: "actions" }, ...results),
    ),
  ];
}
