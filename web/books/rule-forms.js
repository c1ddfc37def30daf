// The forms for the usual rules. Each shows what it makes as it is filled in, and adds that to the book.

import { Problem, post } from "../lib/api.js";
import { attempt, fieldsOf, onSubmit } from "../lib/forms.js";
import { all, capital, find } from "../lib/page.js";
import { edit, line } from "./text.js";

const PAUSE_MS = 300;
const kind = find("#rule-kind", HTMLSelectElement);
const forms = all("#rule-forms form", HTMLFormElement);
let [timer, previews] = [0, 0];

/** @param {HTMLFormElement} form @returns {object} */
function blanksOf(form) {
  const terrain = all(".terrains :checked", HTMLInputElement, form).map((tick) => tick.value);
  return { ...fieldsOf(form), kind: form.dataset.kind, terrain };
}

/** A blank that is not yet right is no failure, so it is said plainly. @param {unknown} error @returns {never} */
function inPlainWords(error) {
  if (!(error instanceof Problem) || error.faults.length === 0) throw error;
  throw new Error(error.faults.map(({ cause }) => `${capital(cause)}.`).join(" "));
}

/** @param {HTMLFormElement} form @returns {Promise<void>} */
async function preview(form) {
  const number = ++previews;
  const shown = document.createElement("div");
  const work = async () => {
    // The server has escaped everything in this.
    shown.innerHTML = (await post("/books/preview", blanksOf(form)).catch(inPlainWords)).html;
  };
  await attempt(shown, work, () => preview(form));
  if (number === previews) find(".preview", HTMLElement, form).replaceChildren(shown);
}

/** @returns {void} */
function showChosenForm() {
  for (const form of forms) {
    form.hidden = form.dataset.kind !== kind.value;
    if (!form.hidden) preview(form);
  }
}

for (const form of forms) {
  form.addEventListener("input", () => {
    const output = find(":scope > output", HTMLElement, form);
    output.replaceChildren();
    output.className = "";
    clearTimeout(timer);
    timer = window.setTimeout(() => form.hidden || preview(form), PAUSE_MS);
  });
  onSubmit(form, async (output) => {
    await edit({ add: blanksOf(form) }).catch(inPlainWords);
    output.append(line("notice good", "Added to your book. Add another, or try it."));
  });
}
for (const button of all("[data-example]", HTMLButtonElement)) {
  const output = find("output", HTMLElement, button.parentElement ?? button);
  button.onclick = () =>
    attempt(output, async () => {
      await edit({ add_example: button.dataset.example }).catch(inPlainWords);
      output.append(line("notice good", "Copied to the end of your book."));
    });
}
kind.addEventListener("change", showChosenForm);
showChosenForm();
