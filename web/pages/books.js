// The page on which a club writes its book. It keeps the book, or proposes it to a game.

import "../books/rule-forms.js";
import { currentText, forgetDraft, titleAfter } from "../books/text.js";
import "../books/trial.js";
import { get, post } from "../lib/api.js";
import { fieldsOf, onSubmit } from "../lib/forms.js";
import { all, find, go } from "../lib/page.js";

/** Asks first if the name is in use. The list is fetched, since another tab may have added to it. @param {string} name @returns {Promise<boolean>} */
async function mayKeepAs(name) {
  /** @type {{name: string, is_mine: boolean, shared: boolean, version: number}[]} */
  const books = await get("/api/v1/rulebooks");
  const earlier = books.find((book) => book.is_mine && book.name === name);
  if (!earlier) return true;
  const whose = earlier.shared ? "New games, yours and the club's," : "New games";
  return confirm(
    `You already keep a book called “${name}”. Keep this as its version ${earlier.version + 1}? ` +
      `${whose} will get this one, and you can still open the earlier versions.`,
  );
}

const form = find("#book", HTMLFormElement);
onSubmit(form, async (output) => {
  const name = (fieldsOf(form).name ?? "").trim();
  if (!(await mayKeepAs(name))) return output.append("Not kept. Give it another name to keep it as a separate book.");
  if (name) await titleAfter(name);
  const { id } = await post(`/api/v1/rulebooks?name=${encodeURIComponent(name)}`, new Blob([await currentText()]));
  forgetDraft();
  const address = new URL(location.href);
  address.searchParams.set("book", id);
  history.replaceState(null, "", address);
  go(location.href, `Kept as “${name}”. You can now choose it when you start a game.`);
});

for (const proposal of all("#proposal", HTMLFormElement)) {
  onSubmit(proposal, async () => {
    const { game } = proposal.dataset;
    await post(`/api/v1/games/${game}/rulebook`, { text: await currentText() });
    forgetDraft();
    go(`/games/${game}/rules`, "It is proposed. It applies once both sides have agreed.");
  });
}

const search = find("#find", HTMLInputElement);
search.addEventListener("input", () => {
  const wanted = search.value.trim().toLowerCase();
  for (const row of all("#names tbody tr", HTMLElement)) row.hidden = !row.textContent?.toLowerCase().includes(wanted);
});
