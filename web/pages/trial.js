// Has a game's saves judged, and shows the summary. The server keeps nothing, so a move that did not come with the
// summary is asked for by sending the files again.

import { get, partsOf, post } from "../lib/api.js";
import { offerBattleFolder } from "../lib/battle-files.js";
import { extension } from "../lib/drop.js";
import { attempt, onSubmit } from "../lib/forms.js";
import { all, find } from "../lib/page.js";
import { gatherSaves } from "../lib/saves-drop.js";
import { zipped } from "../lib/zip.js";
import { Board, toldIn } from "../map/board.js";
import { OrderOfBattle } from "../map/order-of-battle.js";
import { Replay } from "../map/replay.js";

/** @typedef {{number: number, html: string, position: Situation, briefing: Briefing | null}} Move */
/** @typedef {{html: string, file: string, map: GroundData, moves: Move[]}} Answer */
/** Asks for the summary, or with `from` for more moves. @typedef {(more?: {from: string}) => Promise<Answer>} Ask */

/** So many answers' moves are kept, so that a long game is never all in memory. */
const ANSWERS_KEPT = 8;

const form = find("#trial", HTMLFormElement);
const judged = find("#judged", HTMLElement);
const progress = find("#progress", HTMLElement);
const book = find("#book", HTMLSelectElement);
/** @type {HeldFile[]} */
let files = [];

/** @template T @param {string} text @param {() => Promise<T>} work @returns {Promise<T>} */
async function saying(text, work) {
  Object.assign(progress, { hidden: false, textContent: text });
  try {
    return await work();
  } finally {
    progress.hidden = true;
  }
}

/** Gives a way to get any move. @param {Move[]} first @param {Ask} ask @returns {(number: number, isBack: boolean) => Promise<Move>} */
function movesOf(first, ask) {
  let answers = [first];
  const kept = (/** @type {number} */ number) => answers.flat().find((move) => move.number === number);
  return async (number, isBack) => {
    // A reader who steps back is likely to step back again.
    const starts = isBack ? [Math.max(1, number - (first.length >> 1)), number] : [number];
    for (const from of starts) {
      if (kept(number)) break;
      const { moves } = await saying(`Fetching move ${number}…`, () => ask({ from: String(from) }));
      answers = [...answers, moves].slice(-ANSWERS_KEPT);
    }
    const move = kept(number);
    if (!move) throw new Error(`Move ${number} could not be shown.`);
    return move;
  };
}

/** Makes each link of the summary show its move, and its finding if that has a place. @param {Replay} replay @param {Board} board @param {HTMLElement} panel @returns {void} */
function followLinks(replay, board, panel) {
  find("#summary", HTMLElement).addEventListener("click", async (event) => {
    const link = event.target;
    if (!(link instanceof HTMLElement) || !link.dataset.move) return;
    event.preventDefault();
    board.section.scrollIntoView();
    board.view.canvas.focus({ preventScroll: true });
    await replay.goTo(Number(link.dataset.move));
    if (replay.seq !== Number(link.dataset.move)) return;
    const message = link.parentElement?.querySelector(".message")?.textContent;
    const evidence = all("[data-evidence]", HTMLElement, panel).find(
      ({ dataset }) => JSON.parse(dataset.evidence ?? "").message === message,
    );
    evidence?.closest("details")?.toggleAttribute("open", true);
    if (evidence) evidence.click();
    else board.goToMove();
  });
}

/** @param {Ask} ask @returns {Promise<void>} */
async function judge(ask) {
  judged.replaceChildren();
  const { html, file, map, moves } = await saying("Judging the saves…", ask);
  // The server has escaped everything in these.
  judged.innerHTML = html;
  const passOn = find("#pass-on", HTMLAnchorElement);
  passOn.href = URL.createObjectURL(new Blob([file], { type: "text/html" }));
  find("h2", HTMLElement, judged).focus({ preventScroll: true });
  judged.scrollIntoView();

  const panel = find("#move", HTMLElement);
  const board = new Board(find("#board", HTMLElement), map);
  const moveAt = movesOf(moves, ask);
  /** @type {Move | undefined} */
  let shown;
  const replay = new Replay(async (number, isNext) => {
    shown = await moveAt(number, shown?.number === number + 1);
    panel.innerHTML = shown.html;
    if (isNext) board.glideTo(shown.position, toldIn(panel));
    else board.show(shown.position, toldIn(panel));
  });
  new OrderOfBattle(board);
  board.offerEvidence(panel, async () => shown?.briefing ?? undefined);
  followLinks(replay, board, panel);
  await replay.begin();
  board.goToMove();
  board.section.dataset.ready = "true";
}

function openExample() {
  const rulebook = book.value;
  return attempt(find(":scope > output", HTMLElement, form), () =>
    judge((more) => get(`/try/example?${new URLSearchParams({ rulebook, ...more })}`)),
  );
}

const folder = find("#folder", HTMLInputElement);
find("#pick-folder", HTMLElement).onclick = () => folder.click();
offerBattleFolder(
  gatherSaves(find("#battle-files", HTMLElement), folder, (held) => (files = held)),
  true,
);
onSubmit(form, async () => {
  if (files.length === 0) throw new Error("Choose a battle's files first, or open the worked example.");
  const query = { rulebook: book.value, view: String(new FormData(form).get("view")) };
  const goesAsItIs = (/** @type {HeldFile} */ { name }) => ["zip", "toml"].includes(extension(name) ?? "");
  const loose = files.filter((file) => !goesAsItIs(file));
  const packed = loose.length > 0 ? [{ name: "saves.zip", bytes: await zipped(loose) }] : [];
  const parts = partsOf([...files.filter(goesAsItIs), ...packed]);
  await judge((more) => post(`/try?${new URLSearchParams({ ...query, ...more })}`, parts));
});
find("#open-example", HTMLElement).onclick = openExample;
if (location.hash === "#example") openExample();
