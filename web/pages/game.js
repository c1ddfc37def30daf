// A game's page: the map follows the slider, and shows the move that is being checked.

import { attempt, find, request } from "../lib/api.js";
import { Board } from "../map/board.js";
import { senders } from "../lib/send.js";
import { enliven } from "./site.js";

const [section, panel] = [document.querySelector("#board"), find("#move", HTMLElement)];
let seq = Number(find(".battle", HTMLElement).dataset.seq);

/** The part that ends the move at the slider. @param {HTMLInputElement} slider @returns {number} */
function seqAt(slider) {
  return JSON.parse(slider.dataset.stops ?? "[]")[slider.valueAsNumber];
}

/** @param {Board} board @param {HTMLInputElement} slider @returns {Promise<void>} */
async function slide(board, slider) {
  // One request at a time, and then one for wherever the slider has got to.
  if (panel.ariaBusy === "true") return;
  panel.ariaBusy = "true";
  try {
    while (seq !== seqAt(slider)) {
      const wanted = seqAt(slider);
      const page = `/games/${board.section.dataset.game}/moves/${wanted}`;
      const [report, situation] = await Promise.all([
        request(`${page}/report`).then((reply) => reply.text()),
        board.position(wanted),
      ]);
      [seq, panel.innerHTML] = [wanted, report];
      enliven(panel);
      board.show(situation, panel.querySelector(".report"));
      const { game, last } = board.section.dataset;
      history.replaceState(null, "", wanted === Number(last) ? `/games/${game}` : page);
    }
  } finally {
    panel.ariaBusy = "false";
  }
}

if (section instanceof HTMLElement) {
  const board = await Board.open(section);
  const isLatest = seq === Number(section.dataset.last) && !panel.querySelector(".superseded");
  board.show(await board.position(isLatest ? undefined : seq), panel.querySelector(".report"));
  board.fit();
  board.offerEvidence(panel, () => board.position(Number(find("[data-before]", HTMLElement, panel).dataset.before)));
  const slider = document.querySelector("#slider");
  slider?.addEventListener("input", (event) => {
    event.stopPropagation();
    const input = /** @type {HTMLInputElement} */ (slider);
    find("#slider-at", HTMLElement).textContent = `${seqAt(input)} of ${section.dataset.last}`;
    attempt(find("#spot", HTMLElement), () => slide(board, input));
  });
  for (const sender of senders) {
    board.offerEvidence(sender.checked, () => board.position());
    sender.addEventListener("checked", (event) =>
      board.show(/** @type {CustomEvent} */ (event).detail, sender.checked.querySelector(".report")),
    );
  }
  section.dataset.ready = "true";
}
