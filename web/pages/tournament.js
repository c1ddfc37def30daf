// Makes a tournament's next round.

import { post } from "../lib/api.js";
import { onSubmit } from "../lib/forms.js";
import { all, find, go, invitations, make } from "../lib/page.js";

/** @param {HTMLFormElement} form @param {HTMLElement} output @param {object} [template] @returns {Promise<void>} */
export async function makeRound(form, output, template) {
  const lines = find("#pairings", HTMLTextAreaElement)
    .value.split("\n")
    .filter((line) => line.trim());
  const pairings = lines.length > 0 ? lines.map((line) => (line.match(/\d+/g) ?? []).map(Number)) : undefined;
  const isPaired = (/** @type {HTMLElement} */ entrant) =>
    pairings?.flat().includes(Number(entrant.dataset.entrant)) ?? true;
  const leftOut = all("[data-entrant]", HTMLElement).filter((entrant) => !isPaired(entrant));
  const names = leftOut.map((entrant) => entrant.textContent).join(", ");
  if (names && !confirm(`These get neither a game nor a bye: ${names}. Make the round without them?`)) return;
  const page = `/tournaments/${form.dataset.tournament}`;
  const {
    round,
    games,
    byes,
    invitations: forByes,
  } = await post(`/api/v1${page}/rounds`, {
    round: Number(form.dataset.round),
    pairings,
    template,
  });
  // Any one of an entrant's invitations gives him all his games.
  const seats = games.flatMap((/** @type {any} */ game) => game.seats);
  const isFirst = (/** @type {any} */ seat) => seats.find((/** @type {any} */ own) => own.name === seat.name) === seat;
  const resting = forByes.map((/** @type {any} */ invitation) => ({ ...invitation, side: "a bye" }));
  const links = invitations([{ seats: [...seats.filter(isFirst), ...resting] }]);
  const made = `Round ${round} has been made.${byes.length > 0 ? ` With a bye: ${byes.join(", ")}.` : ""}`;
  if (links.length === 0) return go(page, made);
  // Sending the form again would put its answer in the place of the links.
  for (const part of all(":scope > *", HTMLElement, form)) part.hidden = part !== output;
  const advice = `${made} Those with an address have been mailed their links; pass on the others. They are shown only this once. `;
  output.append(make("p", { className: "notice good" }, advice, make("a", { href: page }, "Show the games")), ...links);
}

for (const form of all("#round", HTMLFormElement)) onSubmit(form, (output) => makeRound(form, output));
