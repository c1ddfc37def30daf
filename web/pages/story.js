// The story of a battle: its replay, on one map or on each side's.

import { getOnce } from "../lib/once.js";
import { all, capital, find } from "../lib/page.js";
import { Board } from "../map/board.js";
import { Replay } from "../map/replay.js";

const forum = find("#after-action textarea", HTMLTextAreaElement);
const copy = find("#after-action button", HTMLButtonElement);
copy.onclick = () => {
  forum.select();
  navigator.clipboard?.writeText(forum.value).then(() => (copy.textContent = "Copied"));
};

/** @param {Board} board @param {number} seq @returns {Promise<[Situation, Told & {turn?: number, time?: string, in_short?: string}]>} */
async function fetchMove(board, seq) {
  const { game, view } = board.section.dataset;
  const move =
    seq > 0
      ? getOnce(`/api/v1/games/${game}/moves/${seq}${view ? `?view=${encodeURIComponent(view)}` : ""}`)
      : undefined;
  const [position, told] = await Promise.all([board.position(seq), move]);
  return [position, { events: [], findings: [], ...told?.report, in_short: told?.in_short }];
}

/** @param {Board[]} boards @param {number} seq @param {boolean} isNext @returns {Promise<void>} */
async function showMove(boards, seq, isNext) {
  const moves = await Promise.all(boards.map((board) => fetchMove(board, seq)));
  for (const [index, board] of boards.entries()) {
    if (isNext) board.glideTo(...moves[index]);
    else board.show(...moves[index]);
  }
  const { side, turn, time, in_short } = moves[0][1];
  find("#caption", HTMLElement).textContent = side
    ? `${capital(side)} move of turn ${turn}${time ? `, at ${time.slice(-5)}` : ""}. ${(boards.length === 1 && in_short) || ""}`
    : "The deployment";
}

const boards = await Promise.all(all(".board", HTMLElement).map(Board.open));
if (boards.length > 0) {
  const replay = new Replay((seq, isNext) => showMove(boards, seq, isNext));
  await showMove(boards, replay.seq, false);
  // Two maps are easier to compare over the same ground.
  const places = boards.flatMap((board) => board.pieces);
  for (const board of boards) {
    board.fit(places);
    board.section.dataset.ready = "true";
  }
}
