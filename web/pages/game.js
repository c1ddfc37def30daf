// A game's page: the map follows the slider, and shows the move that is being checked.

import { request } from "../lib/api.js";
import { attempt } from "../lib/forms.js";
import { all, find, make } from "../lib/page.js";
import { senders } from "../lib/send.js";
import { Board, toldIn } from "../map/board.js";
import { OrderOfBattle } from "../map/order-of-battle.js";
import { Replay } from "../map/replay.js";
import { catchUp, enliven } from "./site.js";

const panel = find("#move", HTMLElement);
const battle = find(".battle", HTMLElement).dataset;

/** @param {Board} board @param {number} seq @param {boolean} isNext @returns {Promise<void>} */
async function showMove(board, seq, isNext) {
  const game = `/games/${board.section.dataset.game}`;
  const [report, situation] = await Promise.all([request(`${game}/moves/${seq}/report`), board.position(seq)]);
  panel.innerHTML = report;
  enliven(panel);
  if (isNext) board.glideTo(situation, toldIn(panel));
  else board.show(situation, toldIn(panel));
  board.explainIfUnshown(seq);
  // At the newest move that the reader may see, the page goes on following the game.
  const isNewest = seq >= Number(battle.newest);
  history.replaceState(null, "", isNewest ? game : `${game}/moves/${seq}`);
  if (isNewest) catchUp();
}

/** @param {HTMLElement} section @returns {Promise<void>} */
async function openMap(section) {
  const seq = Number(battle.seq);
  const board = await Board.open(section);
  const isLatest =
    seq === Number(section.dataset.last) && seq <= Number(section.dataset.shown) && !panel.querySelector(".superseded");
  const situation = await board.position(isLatest ? undefined : seq);
  new OrderOfBattle(board);
  new Replay((wanted, isNext) => showMove(board, wanted, isNext));
  board.show(situation, toldIn(panel));
  board.explainIfUnshown(seq);
  board.fit();
  board.offerEvidence(panel, () => board.position(Number(find("[data-before]", HTMLElement, panel).dataset.before)));
  for (const sender of senders) {
    board.offerEvidence(sender.checked, () => board.position());
    sender.addEventListener("checked", (event) =>
      board.show(/** @type {CustomEvent} */ (event).detail, toldIn(sender.checked)),
    );
  }
  section.dataset.ready = "true";
}

for (const section of all("#board", HTMLElement)) {
  attempt(
    section.appendChild(make("output", {})),
    () => openMap(section),
    () => location.reload(),
  );
}
