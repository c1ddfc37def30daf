// Orders on the map. Each command adds a line of written orders, and the server says what comes of them.

import { all, button, find, make } from "../lib/page.js";
import { senders } from "../lib/send.js";
import { Board, toldIn } from "../map/board.js";
import { describe, keyOf } from "../map/pieces.js";
import { HexGround } from "../map/ground.js";
import { OrderOfBattle } from "../map/order-of-battle.js";
import { front, Table } from "../map/table.js";
import { fetchBriefing } from "../map/zone.js";
import { hexCommands } from "./commands.js";
import { Draft } from "./draft.js";
import { groupCommands } from "./group-commands.js";
import { offerRolling } from "./rolling.js";
import { tableCommands, tableResults } from "./table-commands.js";

const [sender] = senders;
const board = await Board.open(find("#board", HTMLElement));
const chooser = find("#unit", HTMLSelectElement);
const commands = find("#commands", HTMLElement);
const results = find("#results", HTMLElement);
/** @type {ToPlay} */
const move = JSON.parse(find("#composer", HTMLElement).dataset.move ?? "");
const start = await board.position();
const table = board.surface instanceof Table ? board.surface : undefined;
const ground = board.surface instanceof HexGround && move.phases.includes("movement") ? board.surface : undefined;
const briefing = ground && (await fetchBriefing(board.section.dataset.game));
const description = make("p", { className: "quiet" });
const draft = new Draft(sender, move, () => [...board.pieces, ...start.units]);

/** What the next pick on the map is for. @type {((place: Point) => void) | undefined} */
let awaited;
/** The keys of the units that are being moved together. @type {string[]} */
let group = [];

/** @returns {Piece[]} */
const chosenPieces = () =>
  board.pieces.filter((piece) => keyOf(piece) === chooser.value || group.includes(keyOf(piece)));

/** @type {OrderPad} */
const pad = {
  phases: move.phases,
  start,
  pieces: () => board.pieces,
  write: (line, continues) => draft.write(line, continues),
  ask(question, answer) {
    find("#prompt", HTMLElement).textContent = question;
    awaited = answer;
  },
  select(place) {
    const here = board.piecesAt(place).filter((piece) => piece.in_view !== false);
    // Picking a stack again goes on to its next unit.
    const next = here[(here.findIndex((piece) => keyOf(piece) === chooser.value) + 1) % here.length];
    if (next) chooser.value = keyOf(next);
    offer();
  },
  isOccupied: (place) => board.piecesAt(place).some((piece) => piece.in_view !== false),
};

/** @returns {void} */
function ringChosen() {
  board.chosen = chosenPieces().map((piece) => piece.at);
  board.view.redraw();
}

/** Shows what the chosen unit can be told. @returns {void} */
function offer() {
  group = [];
  const [piece] = chosenPieces();
  pad.ask("Pick a unit on the map, or a unit or a command from a list.", undefined);
  commands.replaceChildren();
  results.replaceChildren();
  if (piece) {
    const isOwn = piece.side === move.side;
    description.textContent = describe(piece);
    const own = !table ? hexCommands(pad, piece, isOwn) : isOwn ? tableCommands(pad, table, piece) : [];
    if (table) results.append(tableResults(pad, piece, !isOwn || document.querySelector("#dice") !== null));
    commands.append(description, ...(isOwn ? groupsOf(piece) : []), ...own);
  }
  ringChosen();
}

/** Buttons that take the unit's stack or its brigade along. @param {Piece} piece @returns {HTMLElement[]} */
function groupsOf(piece) {
  const own = board.pieces.filter((each) => each.side === move.side && each.state !== "prisoner");
  const stack = own.filter((each) => String(each.at) === String(piece.at));
  const command = own.filter((each) => piece.command && `${each.command}/`.startsWith(`${piece.command}/`));
  const name = piece.command?.split("/").pop() ?? "";
  const buttons = [
    ...(stack.length > 1 ? [button("Take the whole stack", () => offerGroup("The stack", stack))] : []),
    ...(command.length > 1 ? [button(`Take all of ${name}`, () => offerGroup(name, command))] : []),
  ];
  return ground && buttons.length > 0 ? [make("p", { className: "actions" }, ...buttons)] : [];
}

/** @param {string} name @param {Piece[]} pieces @returns {void} */
function offerGroup(name, pieces) {
  chooser.value = pieces.length === 1 ? keyOf(pieces[0]) : "";
  offer();
  if (pieces.length === 1) return;
  group = pieces.map(keyOf);
  if (ground && pieces[0].side === move.side)
    commands.append(...groupCommands(pad, ground, name, chosenPieces), button("Let go of it", offer));
  ringChosen();
}

/** A button for each group that may come on, and has not been told to. @returns {void} */
function offerArrivals() {
  const onMap = new Set(board.pieces.filter((piece) => piece.side === move.side).map((piece) => piece.id));
  const waiting = start.due.filter(
    ({ units }) => move.phases.includes("movement") && !units.some((id) => onMap.has(id)),
  );
  const buttons = waiting.flatMap(({ group: id, entries, units }) =>
    entries.map((at) =>
      button(`Bring on ${units.length} reinforcements (${id}) at ${at}`, () => pad.write(`arrive [${id}] at ${at}`)),
    ),
  );
  find("#arrivals", HTMLElement).replaceChildren(...buttons);
}

/** @param {Situation} situation @returns {void} */
function show(situation) {
  const chosen = chooser.value;
  board.show(situation, { ...toldIn(sender.checked), briefing });
  offerArrivals();
  const found = all(".finding", HTMLElement, sender.checked).map((each) => each.dataset.title);
  find("#tally", HTMLElement).textContent = found.join(" · ");
  const options = board.pieces
    .filter((piece) => piece.in_view !== false)
    .map((piece) => {
      const place = table ? front(piece).map((length) => table.round(length)) : piece.at;
      const label = `${piece.side === move.side ? "" : "Enemy: "}${piece.name ?? piece.id} (${place.join(", ")})`;
      return new Option(label, keyOf(piece));
    });
  chooser.replaceChildren(new Option("None", ""), ...options);
  chooser.value = chosen;
  ringChosen();
  if (group.length > 0) return;
  const [piece] = chosenPieces();
  if (piece) description.textContent = describe(piece);
  // A question that is still open, or a form being filled in, is left alone.
  if (!piece || (!awaited && ![commands, results].some((part) => part.contains(document.activeElement)))) offer();
}

new OrderOfBattle(board, false).addEventListener("pick", (event) => {
  const { name, pieces } = /** @type {CustomEvent} */ (event).detail;
  offerGroup(name, pieces);
});
let picks = Promise.resolve();
board.addEventListener("pick", (event) => {
  const answer = () => (awaited ?? pad.select)(/** @type {CustomEvent} */ (event).detail);
  // On a table a step is measured from where the orders before it leave the unit.
  if (table) picks = picks.then(() => draft.checked()).then(answer);
  else answer();
});
board.offerEvidence(sender.checked, async () => briefing);
chooser.addEventListener("change", () => {
  offer();
  for (const place of board.chosen) {
    board.point(place);
    if (!table) board.view.scale = Math.max(board.view.scale, 20);
    board.view.reach(board.surface.centre(place));
  }
});
document.addEventListener("keydown", (event) => event.key === "Escape" && offer());
sender.addEventListener("checked", (event) => show(/** @type {CustomEvent} */ (event).detail));
find("#undo", HTMLElement).onclick = () => draft.undo();
if (table) offerRolling(sender, draft);

show(start);
board.fit();
draft.check();
board.section.dataset.ready = "true";
