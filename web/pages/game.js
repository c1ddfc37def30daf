// A game's page: the map follows the slider, and shows the move that is being checked.

import { attempt } from "../lib/forms.js";
import { requestOnce } from "../lib/once.js";
import { all, find, make } from "../lib/page.js";
import { senders } from "../lib/send.js";
import { reveal } from "../lib/tabs.js";
import { Board, toldIn } from "../map/board.js";
import { OrderOfBattle } from "../map/order-of-battle.js";
import { Replay } from "../map/replay.js";
import { fetchBriefing } from "../map/zone.js";
import { catchUp, enliven } from "./site.js";

const panel = find("#move", HTMLElement);
const battle = find(".game", HTMLElement).dataset;
const [card] = all("#briefing", HTMLElement);
/** @type {Briefing | undefined} */
const briefing = card && JSON.parse(card.dataset.briefing ?? "");
let shownSeq = Number(battle.seq);

/** Whether the game stands at this move, as far as the reader may see. @param {number} seq @returns {boolean} */
const isNewest = (seq) => seq >= Number(battle.newest) && !panel.querySelector(".superseded");

/** The briefing belongs to the newest position alone. @param {number} seq @returns {Told} */
const toldAt = (seq) => ({ ...toldIn(panel), briefing: isNewest(seq) ? briefing : undefined });

/** The briefing before the move that a finding in the report is about. @param {Board} board @param {Finding} finding @returns {Promise<Briefing | undefined>} */
function briefingBefore(board, finding) {
  // The lines hold all night, so a finding on the other side's earlier move has the zone of its next.
  const isOfSender = !finding.earlier || finding.earlier.side === board.mover;
  const before = Number(find("[data-before]", HTMLElement, panel).dataset.before);
  return fetchBriefing(board.section.dataset.game, isOfSender ? before : shownSeq);
}

/**
 * @param {Board} board @param {{seq: number, report: string, situation: Situation}} opened the move that the page came with
 * @param {number} seq @param {boolean} isNext @returns {Promise<void>}
 */
async function showMove(board, opened, seq, isNext) {
  const game = `/games/${board.section.dataset.game}`;
  const [report, situation] =
    seq === opened.seq
      ? [opened.report, opened.situation]
      : await Promise.all([requestOnce(`${game}/moves/${seq}/report`), board.position(seq)]);
  panel.innerHTML = report;
  enliven(panel);
  if (isNext) board.glideTo(situation, toldAt(seq));
  else board.show(situation, toldAt(seq));
  shownSeq = seq;
  // At the newest move that the reader may see, the page goes on following the game.
  history.replaceState(null, "", (isNewest(seq) ? game : `${game}/moves/${seq}`) + location.hash);
  if (isNewest(seq)) catchUp();
}

/** @param {HTMLElement} section @returns {Promise<void>} */
async function openMap(section) {
  const seq = Number(battle.seq);
  const board = await Board.open(section);
  // For a move that a viewer may not see yet, the map stays at the last that he may.
  const isLatest = isNewest(seq) || seq > Number(section.dataset.shown);
  const situation = await board.position(isLatest ? undefined : seq);
  new OrderOfBattle(board);
  const opened = { seq, report: panel.innerHTML, situation };
  new Replay((wanted, isNext) => showMove(board, opened, wanted, isNext));
  board.show(situation, toldAt(seq));
  board.goToMove();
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
    const showChecked = () =>
      sender.position && board.show(sender.position, { ...toldIn(sender.checked), briefing, isUnsent: true });
    const showUnchecked = async () => {
      const before = shownSeq === seq ? situation : await board.position(shownSeq);
      if (!sender.position) board.show(before, toldAt(shownSeq));
    };
    sender.addEventListener("checked", showChecked);
    sender.addEventListener("cleared", showUnchecked);
    // A file that was kept over a reload may have been checked before the map was ready.
    showChecked();
  }
  section.dataset.ready = "true";
}

// A file may be dropped anywhere on the page, with any tab open.
for (const sender of senders) {
  document.body.addEventListener("drop", ({ dataTransfer }) => {
    if (!dataTransfer?.files.length) return;
    reveal(sender.form);
    sender.form.scrollIntoView({ block: "start" });
  });
}

for (const section of all("#board", HTMLElement)) {
  attempt(
    section.appendChild(make("output", {})),
    () => openMap(section),
    () => location.reload(),
  );
}
