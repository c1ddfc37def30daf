// Has a visitor's saves judged, and shows each report on the map.

import { get, partsOf, post } from "../lib/api.js";
import { attempt, onSubmit } from "../lib/forms.js";
import { find } from "../lib/page.js";
import { offerBattleFolder } from "../lib/battle-files.js";
import { gatherFiles } from "../lib/drop.js";
import { Board, toldIn } from "../map/board.js";
import { OrderOfBattle } from "../map/order-of-battle.js";
import { Replay } from "../map/replay.js";

const form = find("#trial", HTMLFormElement);
const judged = find("#judged", HTMLElement);
const book = find("#book", HTMLSelectElement);
/** @type {HeldFile[]} */
let files = [];

/** @param {{html: string, map: GroundData, moves: {html: string, position: Situation, briefing?: Briefing}[]}} trial @returns {void} */
function show({ html, map, moves }) {
  // The server has escaped everything in these.
  judged.innerHTML = html;
  const panel = find("#move", HTMLElement);
  const board = new Board(find("#board", HTMLElement), map);
  const showMove = async (/** @type {number} */ number) => {
    panel.innerHTML = moves[number - 1].html;
    const told = toldIn(panel);
    board.section.dataset.side = told.side;
    board.show(moves[number - 1].position, told);
  };
  const replay = new Replay(showMove);
  new OrderOfBattle(board);
  showMove(replay.seq);
  board.fit();
  board.offerEvidence(panel, async () => moves[replay.seq - 1].briefing);
  board.section.dataset.ready = "true";
  find("h2", HTMLElement, judged).focus({ preventScroll: true });
  judged.scrollIntoView();
}

const openExample = () =>
  attempt(find(":scope > output", HTMLElement, form), async () =>
    show(await get(`/try/example?rulebook=${book.value}`)),
  );

offerBattleFolder(
  gatherFiles(find("#battle-files", HTMLElement), (held) => (files = held), true),
  true,
);
onSubmit(form, async () => {
  judged.replaceChildren();
  if (files.length === 0) throw new Error("Choose a battle's files first, or open the worked example.");
  show(await post(`/try?rulebook=${book.value}`, partsOf(files)));
});
find("#open-example", HTMLElement).onclick = openExample;
if (location.hash === "#example") openExample();
