// A piece in words, and how it is told from others.

import { capital } from "../lib/page.js";
import { shownStrength } from "./counters.js";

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
    `${capital(piece.side)} ${piece.arm}`,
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

/**
 * Orders point to an enemy with no id by its hex and its place in the stack.
 * @param {Sighting[]} enemy @param {string} side @returns {Piece[]}
 */
export function enemyPieces(enemy, side) {
  /** @type {Map<string, number>} */
  const heights = new Map();
  return enemy.map((seen) => {
    if (seen.id) return { ...seen, side, id: seen.id };
    const nth = (heights.get(String(seen.at)) ?? 0) + 1;
    heights.set(String(seen.at), nth);
    return { ...seen, side, id: `${seen.at} nth ${nth}`, name: seen.arm };
  });
}

/** @param {Piece} piece @returns {string} */
export const keyOf = (piece) => `${piece.side}:${piece.id}`;
