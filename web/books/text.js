// The book's text: it is checked as it is typed, changed by the forms, and listed in words.

import { post } from "../lib/api.js";
import { attempt } from "../lib/forms.js";
import { find, make, textButton } from "../lib/page.js";

/** @typedef {{rule: string, title: string, explanation: string, is_own: boolean, is_on: boolean, penalty: number, in_a_save?: string}} RuleInWords */
/** @typedef {{faults: Fault[], warnings: string[], changes: string[], title: string, base?: string, rules: RuleInWords[]}} CheckedBook */

const PAUSE_MS = 700;
const text = find("#text", HTMLTextAreaElement);
const base = find("#base", HTMLSelectElement);
const draftKey = `book ${location.search}`;
let timer = 0;
/** Edits wait for one another, so that each starts from the text that the last one made. */
let lastEdit = Promise.resolve();

/** @returns {Promise<string>} */
export const currentText = () => lastEdit.then(() => text.value);

/** @returns {void} */
export const forgetDraft = () => sessionStorage.removeItem(draftKey);

/** Has the server make one change to the text. @param {object} change @returns {Promise<void>} */
export function edit(change) {
  const done = lastEdit.then(async () => {
    const before = text.value;
    const reply = await post("/books/edit", { text: before, edit: change });
    if (text.value !== before) throw new Error("The text was changed meanwhile. Try again.");
    text.value = reply.text;
    sessionStorage.setItem(draftKey, text.value);
  });
  lastEdit = done.catch(() => {});
  return done.finally(check);
}

/** A book that still has the title that the page gave it takes its name instead. @param {string} name @returns {Promise<void>} */
export async function titleAfter(name) {
  if ((await currentText()).startsWith(`title = "${text.dataset.firstTitle}"\n`)) await edit({ title: name });
}

/** @param {object} change @returns {Promise<void>} */
const tryToEdit = (change) => attempt(find("#edited", HTMLElement), () => edit(change));

/** Selects the line that a fault's place names. @param {string} place @returns {void} */
function goTo(place) {
  const lines = text.value.split("\n");
  const number = place.match(/^line (\d+)/)?.[1];
  const table = place.split(".").slice(0, 2).join(".");
  const index = number ? Number(number) - 1 : lines.findIndex((line) => line.includes(table));
  const start = lines.slice(0, Math.max(index, 0)).reduce((length, line) => length + line.length + 1, 0);
  text.setSelectionRange(start, start + (lines[index]?.length ?? 0));
  text.focus();
}

/** @param {string} className @param {(Node | string)[]} words @returns {HTMLElement} */
export const line = (className, ...words) => make("p", { className }, ...words);

/** @param {RuleInWords} rule @returns {HTMLElement} */
function inWords({ title, explanation, penalty, in_a_save }) {
  const cost = penalty > 0 ? ` Victory points lost for each unit: ${penalty}.` : "";
  const note = make("small", { className: "quiet" }, in_a_save ?? "");
  return make("span", {}, make("strong", {}, `${title}. `), explanation, cost, note);
}

/** @param {RuleInWords} rule @returns {HTMLElement} */
function ownRule(rule) {
  const remove = textButton("Take out", () => {
    if (confirm(`Take “${rule.title}” out of your book?`)) tryToEdit({ remove: rule.rule });
  });
  remove.ariaLabel = `Take out ${rule.title}`;
  return make("li", {}, inWords(rule), remove);
}

/** @param {RuleInWords} rule @returns {HTMLElement} */
function ruleToTick(rule) {
  const tick = make("input", { type: "checkbox", checked: rule.is_on, id: `tick-${rule.rule}` });
  tick.onchange = () => tryToEdit(tick.checked ? { switch_on: rule.rule } : { switch_off: rule.rule });
  return make("li", {}, make("label", { className: "tick" }, tick, inWords(rule)));
}

/** @param {CheckedBook} book @returns {void} */
function listRules(book) {
  const focused = document.activeElement?.id;
  const own = book.rules.filter((rule) => rule.is_own && rule.is_on);
  const others = book.rules.filter((rule) => !own.includes(rule));
  find("#own-rules", HTMLElement).replaceChildren(
    own.length > 0
      ? make("ul", { className: "rule-list" }, ...own.map(ownRule))
      : line("quiet", "It has no rules of your own yet."),
  );
  base.value = book.base ?? "";
  const list = find("#borrowed-rules", HTMLElement);
  list.hidden = others.length === 0;
  const ticked = others.filter((rule) => rule.is_on).length;
  find("summary", HTMLElement, list).textContent = `Tick the ones that you want: ${ticked} of ${others.length} are on`;
  find("ul", HTMLElement, list).replaceChildren(...others.map(ruleToTick));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @returns {Promise<void>} */
async function check() {
  const asked = text.value;
  const shown = make("div", {});
  await attempt(
    shown,
    async () => {
      /** @type {CheckedBook} */
      const book = await post("/api/v1/rulebook-checks", new Blob([asked]));
      shown.append(
        ...book.faults.map(({ place, cause }) =>
          line("error", ...(place ? [textButton(place, () => goTo(place)), ": "] : []), cause),
        ),
        ...book.warnings.map((warning) => line("notice", warning)),
      );
      if (book.faults.length > 0 || asked !== text.value) return;
      shown.append(line("quiet", ["No faults.", ...book.changes.map(firstSentence)].join(" ")));
      listRules(book);
    },
    check,
  );
  if (asked === text.value) find("#faults", HTMLElement).replaceChildren(shown);
}

/** The list above has the rest of what an added rule says. @param {string} change @returns {string} */
const firstSentence = (change) => change.replace(/\. .*/, ".");

// A reload must not lose an evening's work.
text.value = sessionStorage.getItem(draftKey) ?? text.value;
text.addEventListener("input", () => {
  sessionStorage.setItem(draftKey, text.value);
  clearTimeout(timer);
  timer = window.setTimeout(check, PAUSE_MS);
});
base.addEventListener("change", () => tryToEdit({ base: base.value || null }));
check();
