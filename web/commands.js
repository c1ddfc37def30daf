// What a unit on a hex map can be told, as controls that write orders.

import { button, make } from "./api.js";
import { FACINGS } from "./hex.js";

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

/** A button whose order ends in a place on the map. @param {Desk} desk @param {string} verb @param {(place: Point) => void} act @returns {HTMLElement} */
export function aimed(desk, verb, act) {
  return button(verb, () => {
    desk.ask(`${verb}: pick the place on the map.`, (place) => {
      desk.ask("Pick a unit on the map, or from the list.", undefined);
      act(place);
    });
    document.querySelector("canvas")?.focus();
  });
}

/** @param {Desk} desk @param {Piece} piece @returns {string} */
export function nameOf(desk, piece) {
  if (piece.first_digit_only) return piece.id;
  const isShared = desk.pieces().some((other) => other.id === piece.id && other.side !== piece.side);
  const isEnemy = piece.in_view !== undefined;
  return `[${isShared && isEnemy ? `${piece.side}:` : ""}${piece.id}]`;
}

/** @param {Desk} desk @param {Piece} piece @param {boolean} isOwn @returns {HTMLElement[]} */
export function hexCommands(desk, piece, isOwn) {
  const [unit, can] = [
    nameOf(desk, piece),
    (/** @type {string} */ phase) => isOwn && desk.phases.some((own) => own.endsWith(phase)),
  ];
  const fights = !["leader", "wagon"].includes(piece.arm);
  /** Each hex picked is one more waypoint of the same move. @param {Point} place @returns {void} */
  const march = (place) =>
    desk.write(`${unit} move to ${place}`, (last) => last.startsWith(`${unit} move to`) && `${last} then ${place}`);
  /** Units that attack one hex one after the other attack together. @param {string} verb @returns {(place: Point) => void} */
  const attack = (verb) => (place) => {
    const ending = ` ${verb} at ${place}`;
    desk.write(unit + ending, (last) => last.endsWith(ending) && !last.includes(unit) && `${unit} and ${last}`);
  };
  if (can("movement")) {
    desk.ask("Pick empty hexes to move there, or pick another unit.", (place) =>
      desk.isOccupied(place) ? desk.select(place) : march(place),
    );
  }
  const turns = can("movement") || can("defensive_fire");
  const orders = [
    can("movement") && aimed(desk, "Move", march),
    can("fire") && fights && aimed(desk, "Fire", attack("fire")),
    can("charge") &&
      piece.arm === "cavalry" &&
      aimed(desk, "Charge", (place) => desk.write(`${unit} charge at ${place}`)),
    can("melee") && fights && aimed(desk, "Melee", attack("melee")),
    can("movement") && piece.parent && button("Rejoin", () => desk.write(`${unit} rejoin`)),
    isOwn && button("To the top", () => desk.write(`${unit} restack`)),
    turns && fights && choice("Face", FACINGS, (facing) => desk.write(`${unit} face ${facing}`)),
    turns &&
      piece.arm in FORMATIONS &&
      choice("Form", FORMATIONS[piece.arm], (formation) => desk.write(`${unit} form ${formation}`)),
    can("movement") &&
      ["infantry", "cavalry"].includes(piece.arm) &&
      amount("Detach", "men", (count) => desk.write(`${unit} detach ${count}`)),
  ];
  const results = [
    amount("Loses", "number", (count) => desk.write(`result ${unit} loses ${count}`)),
    choice("Is", ["disordered", "routed", "good", "eliminated", "ammo low", "ammo out"], (state) =>
      desk.write(`result ${unit} ${state}`),
    ),
    amount("Fatigue", "0 to 9", (level) => desk.write(`result ${unit} fatigue ${level}`)),
    aimed(desk, "Ends at", (place) => desk.write(`result ${unit} at ${place}`)),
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
