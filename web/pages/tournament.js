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
  const page = `/tournaments/${form.dataset.tournament}`;
  const { round, games } = await post(`/api/v1${page}/rounds`, {
    round: Number(form.dataset.round),
    pairings,
    template,
  });
  const links = invitations(games);
  if (links.length === 0) return go(page, `Round ${round} has been made.`);
  const advice = `Round ${round} has been made. Those with an address have been mailed their links; pass on the others. They are shown only this once. `;
  output.append(make("p", { className: "notice good" }, advice, make("a", { href: page }, "Show the games")), ...links);
}

for (const form of all("#round", HTMLFormElement)) onSubmit(form, (output) => makeRound(form, output));
