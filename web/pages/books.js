// Checks a club's book as it is typed, tries it on a game, and keeps it.

import { post } from "../lib/api.js";
import { attempt, fieldsOf, onSubmit } from "../lib/forms.js";
import { all, capital, find, go, make, textButton } from "../lib/page.js";

const PAUSE_MS = 700;
const text = find("#text", HTMLTextAreaElement);
const faults = find("#faults", HTMLElement);
const draftKey = `book ${new URLSearchParams(location.search).get("book")}`;
let timer = 0;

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
const line = (className, ...words) => make("p", { className }, ...words);

/** @returns {Promise<void>} */
async function check() {
  const asked = text.value;
  const shown = make("div", {});
  await attempt(
    shown,
    async () => {
      /** @type {{faults: Fault[], warnings: string[], changes: string[]}} */
      const book = await post("/api/v1/rulebook-checks", new Blob([asked]));
      shown.append(
        ...book.faults.map(({ place, cause }) =>
          line("error", ...(place ? [textButton(place, () => goTo(place)), ": "] : []), cause),
        ),
        ...book.warnings.map((warning) => line("notice", warning)),
        ...(book.faults.length === 0 ? [line("quiet", ["No faults.", ...book.changes].join(" "))] : []),
      );
    },
    check,
  );
  if (asked === text.value) faults.replaceChildren(shown);
}

/** @param {string} game @param {HTMLElement} output @returns {Promise<void>} */
async function tryOn(game, output) {
  const { trial } = await post(`/api/v1/games/${game}/audit`, { text: text.value });
  if (!trial) throw new Error("That game's record cannot be played again. Its audit says why.");
  /** @param {{seq: number, side: string, finding: {rule: string, level: string, message: string}}} found @returns {HTMLElement} */
  const item = ({ seq, side, finding }) =>
    make(
      "li",
      {},
      make("a", { href: `/games/${game}/moves/${seq}`, target: "_blank" }, `Move ${seq}, ${side}`),
      make("span", {}, make("strong", {}, `${capital(finding.level)}, ${finding.rule}. `), finding.message),
    );
  const cut = trial.finding_count > trial.findings.length ? ` The first ${trial.findings.length} are shown.` : "";
  output.append(
    line("", `Violations and queries that it would have raised: ${trial.finding_count}.${cut}`),
    ...(trial.stopped ? [line("notice", `It did not get to the end: ${trial.stopped}`)] : []),
    make("ul", { className: "rows" }, ...trial.findings.map(item)),
  );
}

// A reload must not lose an evening's work.
text.value = sessionStorage.getItem(draftKey) ?? text.value;
text.addEventListener("input", () => {
  sessionStorage.setItem(draftKey, text.value);
  clearTimeout(timer);
  timer = window.setTimeout(check, PAUSE_MS);
});
check();

const form = find("#book", HTMLFormElement);
onSubmit(form, async () => {
  const { name } = fieldsOf(form);
  const { id } = await post(`/api/v1/rulebooks?name=${encodeURIComponent(name)}`, new Blob([text.value]));
  sessionStorage.removeItem(draftKey);
  history.replaceState(null, "", `/books?book=${id}`);
  go(location.href, `Kept as “${name}”. You can now choose it when you start a game.`);
});
for (const trial of all("#trial", HTMLFormElement)) onSubmit(trial, (output) => tryOn(fieldsOf(trial).game, output));

const search = find("#find", HTMLInputElement);
search.addEventListener("input", () => {
  const wanted = search.value.trim().toLowerCase();
  for (const row of all("#names tbody tr", HTMLElement)) row.hidden = !row.textContent?.toLowerCase().includes(wanted);
});
