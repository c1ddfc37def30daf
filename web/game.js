// A game's page: the map follows the slider, and shows the move that is being checked.

import { attempt, find, request } from "./api.js";
import { Board } from "./board.js";
import { senders } from "./send.js";
import { enliven } from "./site.js";

const [section, panel] = [document.querySelector("#board"), find("#move", HTMLElement)];
let seq = Number(find(".battle", HTMLElement).dataset.seq);

/** @param {Board} board @param {HTMLInputElement} slider @returns {Promise<void>} */
async function slide(board, slider) {
  // One request at a time, and then one for wherever the slider has got to.
  if (panel.ariaBusy === "true") return;
  panel.ariaBusy = "true";
  try {
    while (seq !== slider.valueAsNumber) {
      const wanted = slider.valueAsNumber;
      const page = `/games/${board.section.dataset.game}/moves/${wanted}`;
      const [report, situation] = await Promise.all([
        request(`${page}/report`).then((reply) => reply.text()),
        board.position(wanted),
      ]);
      [seq, panel.innerHTML] = [wanted, report];
      enliven(panel);
      board.show(situation, panel.querySelector(".report"));
      history.replaceState(null, "", wanted === Number(slider.max) ? `/games/${board.section.dataset.game}` : page);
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
  board.offerEvidence(panel, () => board.position(seq - 1));
  const slider = document.querySelector("#slider");
  slider?.addEventListener("input", (event) => {
    event.stopPropagation();
    const input = /** @type {HTMLInputElement} */ (slider);
    find("#slider-at", HTMLElement).textContent = `${input.value} of ${input.max}`;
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
