// A game's page: the map follows the slider, and shows the move that is being checked.

import { request } from "../lib/api.js";
import { attempt } from "../lib/forms.js";
import { all, find, make } from "../lib/page.js";
import { senders } from "../lib/send.js";
import { Board, toldIn } from "../map/board.js";
import { OrderOfBattle } from "../map/order-of-battle.js";
import { Replay } from "../map/replay.js";
import { fetchBriefing } from "../map/zone.js";
import { catchUp, enliven } from "./site.js";

const panel = find("#move", HTMLElement);
const battle = find(".battle", HTMLElement).dataset;
const [card] = all("#briefing", HTMLElement);
/** @type {Briefing | undefined} */
const briefing = card && JSON.parse(card.dataset.briefing ?? "");
let shownSeq = Number(battle.seq);

/** The briefing belongs to the newest position alone. @param {number} seq @returns {Told} */
const toldAt = (seq) => ({ ...toldIn(panel), briefing: seq >= Number(battle.newest) ? briefing : undefined });

/** The briefing before the move that a finding in the report is about. @param {Board} board @param {Finding} finding @returns {Promise<Briefing | undefined>} */
function briefingBefore(board, finding) {
  // The lines hold all night, so a finding on the other side's earlier move has the zone of its next.
  const isOfSender = !finding.earlier || finding.earlier.side === board.mover;
  const before = Number(find("[data-before]", HTMLElement, panel).dataset.before);
  return fetchBriefing(board.section.dataset.game, isOfSender ? before : shownSeq);
}

/** @param {Board} board @param {number} seq @param {boolean} isNext @returns {Promise<void>} */
async function showMove(board, seq, isNext) {
  const game = `/games/${board.section.dataset.game}`;
  const [report, situation] = await Promise.all([request(`${game}/moves/${seq}/report`), board.position(seq)]);
  panel.innerHTML = report;
  enliven(panel);
  if (isNext) board.glideTo(situation, toldAt(seq));
  else board.show(situation, toldAt(seq));
  shownSeq = seq;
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
  board.show(situation, toldAt(seq));
  board.explainIfUnshown(seq);
  board.fit();
  board.offerEvidence(panel, (finding) => briefingBefore(board, finding));
  if (card) {
    // A duty is about the present position, wherever the slider or a check has taken the map.
    card.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.evidence)
        board.show(situation, { events: [], findings: [], briefing });
    });
    board.offerEvidence(card, async () => briefing);
  }
  for (const sender of senders) {
    board.offerEvidence(sender.checked, () => fetchBriefing(section.dataset.game));
    sender.addEventListener("checked", (event) =>
      board.show(/** @type {CustomEvent} */ (event).detail, { ...toldIn(sender.checked), briefing }),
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
