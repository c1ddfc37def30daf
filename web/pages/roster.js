// Shows what is read from a sheet of people, before anything is stored.

import { post } from "../lib/api.js";
import { attempt } from "../lib/forms.js";
import { all, find, make } from "../lib/page.js";

/** @typedef {{people: {name: string, email: string | null}[], notes: string[]}} Roster */

/** @param {Roster} roster @returns {HTMLElement[]} */
function inTable({ people, notes }) {
  const heading = make("tr", {}, ...["No.", "Name", "Email"].map((text) => make("th", {}, text)));
  const rows = people.map(({ name, email }, index) =>
    make("tr", {}, ...[`${index + 1}`, name, email ?? "none"].map((text) => make("td", {}, text))),
  );
  const count = `${people.length} ${people.length === 1 ? "person was" : "people were"} read.`;
  return [
    make("p", {}, `${count} Nothing is stored yet.`),
    ...notes.map((note) => make("p", { className: "notice" }, note)),
    make("div", { className: "scroll", tabIndex: 0 }, make("table", {}, heading, ...rows)),
  ];
}

/** @param {HTMLInputElement} input @param {HTMLFormElement} form @returns {void} */
function showWhatIsRead(input, form) {
  const [file] = input.files ?? [];
  const shown = find(".roster-read", HTMLElement, form);
  const send = find(":scope > button", HTMLButtonElement, form);
  shown.replaceChildren();
  send.hidden = true;
  if (!file) return;
  attempt(find(":scope > output", HTMLOutputElement, form), async () => {
    const roster = await post("/api/v1/roster-checks", file);
    if (input.files?.[0] !== file) return;
    shown.replaceChildren(...inTable(roster));
    send.hidden = false;
  });
}

for (const input of all("input[data-roster]", HTMLInputElement)) {
  // Otherwise a sheet that is mended and chosen again would not count as a change.
  input.addEventListener("click", () => {
    input.value = "";
    input.dispatchEvent(new Event("change"));
  });
  input.addEventListener("change", () => input.form && showWhatIsRead(input, input.form));
  // A sheet may have been chosen before this script loaded.
  if (input.form) showWhatIsRead(input, input.form);
}
