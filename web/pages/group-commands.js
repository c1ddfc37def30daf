// Moving a stack or a whole command together, on a hex map.

import { make } from "../lib/page.js";
import { fixedInWords } from "../map/pieces.js";
import { carried, centre, neighbours } from "../map/hex.js";
import { nameOf } from "./commands.js";

/** The place of the piece that is nearest the middle of them all. @param {Piece[]} pieces @returns {Point} */
function middleOf(pieces) {
  const [x, y] = [0, 1].map((axis) => pieces.reduce((sum, piece) => sum + centre(piece.at)[axis], 0) / pieces.length);
  const away = (/** @type {Piece} */ { at }) => Math.hypot(centre(at)[0] - x, centre(at)[1] - y);
  return pieces.toSorted((a, b) => away(a) - away(b))[0].at;
}

/**
 * Asks where the group is to go. Each unit keeps its place in it, or takes the next hex that it can stand in.
 * @param {OrderPad} pad @param {import("../map/ground.js").HexGround} ground @param {string} name @param {() => Piece[]} members
 * @returns {HTMLElement[]}
 */
export function groupCommands(pad, ground, name, members) {
  const now = pad.start.to_play?.time ?? "";
  // A release that the game rolls for leaves the unit marked as fixed until it moves.
  const isFree = (/** @type {Piece} */ { fixed, release }) => !fixed || (typeof release === "string" && release <= now);
  const mayMarch = (/** @type {Piece} */ piece) =>
    isFree(piece) && piece.formation !== "unlimbered" && piece.state !== "routed";
  const staying = members().filter((piece) => !mayMarch(piece));
  const names = staying.map((piece) => piece.name ?? piece.id);
  const isOpen = (/** @type {Point} */ hex) =>
    ground.isLand(hex) && !pad.pieces().some((piece) => piece.in_view && ground.holds(piece, hex));
  if (staying.length < members().length) {
    pad.ask(
      `${name}: pick the hex for its middle, and it marches in its present order. Escape lets go of it.`,
      (place) => {
        const marching = members().filter(mayMarch);
        const middle = middleOf(marching);
        const orders = marching.flatMap((piece) => {
          const wanted = carried(piece.at, middle, place);
          const hex = [wanted, ...neighbours(wanted)].find(isOpen) ?? wanted;
          return ground.holds(piece, hex) ? [] : `${nameOf(pad, piece)} move to ${hex}`;
        });
        if (orders.length > 0) pad.write(orders.join("\n"));
      },
    );
  } else {
    const why = new Set(
      staying.map((piece) =>
        isFree(piece) ? (piece.state === "routed" ? "routed" : "unlimbered") : fixedInWords(piece),
      ),
    );
    pad.ask(`${name} cannot march: its units are ${[...why].join(" or ")}. Pick another.`, undefined);
  }
  const left = names.length > 3 ? `${names.length} of them` : names.join(", ");
  return [
    make("p", {}, make("strong", {}, name), `: ${members().length} units.`),
    ...(left
      ? [make("p", { className: "quiet" }, `Fixed, routed or unlimbered, and so staying behind: ${left}.`)]
      : []),
  ];
}
