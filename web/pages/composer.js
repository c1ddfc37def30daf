// Orders on the map. Each command adds a line of written orders, and the server says what comes of them.

import { all, button, find, make } from "../lib/api.js";
import { Board, describe } from "../map/board.js";
import { hexCommands } from "./commands.js";
import { senders } from "../lib/send.js";
import { front, Table } from "../map/table.js";
import { tableCommands } from "./table-commands.js";

const [sender] = senders;
const board = await Board.open(find("#board", HTMLElement));
const [orders, chooser] = [find("#orders", HTMLTextAreaElement), find("#unit", HTMLSelectElement)];
const [prompt, commands] = [find("#prompt", HTMLElement), find("#commands", HTMLElement)];
/** @type {{turn: number, side: string, phases: string[]}} */
const move = JSON.parse(find("#composer", HTMLElement).dataset.move ?? "");
const draft = `draft ${sender.form.dataset.game} ${move.side} ${move.turn} ${move.phases[0]}`;
const start = await board.position();
const table = board.surface instanceof Table ? board.surface : undefined;
const description = make("p", { className: "quiet" });

/** What the next pick on the map is for. @type {((place: Point) => void) | undefined} */
let awaited;
/** The orders before each command. @type {string[]} */
const earlier = [];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let typing;

/** @param {Piece} piece @returns {string} */
const keyOf = (piece) => `${piece.side}:${piece.id}`;

/** @returns {void} */
function check() {
  localStorage.setItem(draft, orders.value);
  // The turn goes on the last line, so that a fault's line number is the one in the box.
  const text = `${orders.value}\npass\nTurn ${move.turn}\n`;
  sender.files = [{ name: "orders.txt", bytes: new TextEncoder().encode(text).buffer }];
  sender.check();
}

/** @type {OrderPad} */
const pad = {
  phases: move.phases,
  start,
  pieces: () => board.pieces,
  write(line, continues) {
    const lines = orders.value.split("\n").filter(Boolean);
    earlier.push(orders.value);
    const joined = continues?.(lines[lines.length - 1] ?? "");
    orders.value = [...(joined ? lines.slice(0, -1) : lines), joined || line].join("\n");
    orders.scrollTop = orders.scrollHeight;
    check();
  },
  ask(question, answer) {
    [prompt.textContent, awaited] = [question, answer];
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

/** Shows what the chosen unit can be told. @returns {void} */
function offer() {
  const piece = board.pieces.find((each) => keyOf(each) === chooser.value);
  board.chosen = piece ? [piece.at] : [];
  pad.ask("Pick a unit on the map, or from the list.", undefined);
  commands.replaceChildren();
  if (piece) {
    const isOwn = piece.side === move.side;
    description.textContent = describe(piece);
    commands.append(description, ...(table ? tableCommands(pad, table, piece, isOwn) : hexCommands(pad, piece, isOwn)));
  }
  board.view.redraw();
}

/** @param {Situation} situation @returns {void} */
function show(situation) {
  const chosen = chooser.value;
  board.show(situation, sender.checked.querySelector(".report"));
  const found = all(".finding", HTMLElement, sender.checked).map((group) => group.dataset.title);
  find("#tally", HTMLElement).textContent = found.join(" · ");
  const options = board.pieces
    .filter((piece) => piece.in_view !== false)
    .map((piece) => {
      const place = table ? front(piece).map((length) => table.round(length)) : piece.at;
      return new Option(
        `${piece.side === move.side ? "" : "Enemy: "}${piece.name ?? piece.id} (${place.join(", ")})`,
        keyOf(piece),
      );
    });
  chooser.replaceChildren(new Option("None", ""), ...options);
  chooser.value = chosen;
  const piece = board.pieces.find((each) => keyOf(each) === chosen);
  board.chosen = piece ? [piece.at] : [];
  if (piece) description.textContent = describe(piece);
  // A question that is still open, or a form being filled in, is left alone.
  if (!piece || (!awaited && !commands.contains(document.activeElement))) offer();
}

board.addEventListener("pick", (event) => (awaited ?? pad.select)(/** @type {CustomEvent} */ (event).detail));
board.offerEvidence(sender.checked, async () => start);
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
sender.addEventListener("sent", () => localStorage.removeItem(draft));
orders.addEventListener("input", () => {
  earlier.length = 0;
  find(":scope > button", HTMLButtonElement, sender.form).disabled = true;
  clearTimeout(typing);
  typing = setTimeout(check, 400);
});
find("#undo", HTMLElement).onclick = () => {
  orders.value = earlier.pop() ?? orders.value.trimEnd().split("\n").slice(0, -1).join("\n");
  check();
};
for (const { group, entries, units } of move.phases.includes("movement") ? start.due : []) {
  find("#arrivals", HTMLElement).append(
    ...entries.map((at) =>
      button(`Bring on ${units.length} reinforcements (${group}) at ${at}`, () =>
        pad.write(`arrive [${group}] at ${at}`),
      ),
    ),
  );
}
if (table) {
  const more = () => /^more\b/im.test(orders.value) || pad.write("more");
  find("#undo", HTMLElement).after(button("See the dice, then go on", more));
}

orders.value = localStorage.getItem(draft) ?? "";
show(start);
board.fit();
check();
board.section.dataset.ready = "true";
