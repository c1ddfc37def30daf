// Tries the book on an example, on dropped saves or on a game, and lists what it flags, rule by rule.

import { partsOf, post } from "../lib/api.js";
import { offerBattleFolder } from "../lib/battle-files.js";
import { gatherFiles } from "../lib/drop.js";
import { onSubmit } from "../lib/forms.js";
import { capital, find, make } from "../lib/page.js";
import { currentText, line } from "./text.js";

/** @typedef {{number: number, side: string, rule: string, level: string, message: string, link?: string}} Flagged */
/** @typedef {{findings: Flagged[], remarks: string[]}} Tried */

const triedOn = find("#tried-on", HTMLSelectElement);
const view = find("#whose-view select", HTMLSelectElement);
/** @type {HeldFile[]} */
let files = [];

/** @param {string} book @returns {Promise<Tried>} */
async function onExample(book) {
  const { moves, findings } = await post(`/books/trials/${triedOn.value}`, new Blob([book]));
  return { findings, remarks: [`Moves judged: ${moves}.`] };
}

/** @param {string} book @returns {Promise<Tried>} */
async function onSaves(book) {
  if (files.length === 0) throw new Error("Drop some saves first, or choose an example.");
  if (!view.value) throw new Error("Say whether that game is over.");
  const parts = partsOf(files);
  parts.append("file", new Blob([book]), "rulebook.toml");
  /** @type {{summary: {moves: object[], left_out: object[], rules: {side: string, rule: string, violations: number, queries: number, findings: Flagged[]}[]}}} */
  const { summary } = await post(`/api/v1/trials?view=${view.value}`, parts);
  const findings = summary.rules.flatMap(({ side, rule, findings }) =>
    findings.map((finding) => ({ ...finding, side, rule })),
  );
  const count = summary.rules.reduce((sum, { violations, queries }) => sum + violations + queries, 0);
  const remarks = [`Moves judged: ${summary.moves.length}. Notes are not listed.`];
  if (summary.left_out.length > 0) remarks.push(`Files that were left out: ${summary.left_out.length}.`);
  return { findings, remarks: [...remarks, ...ifCut(findings, count)] };
}

/** @param {string} book @returns {Promise<Tried>} */
async function onGame(book) {
  const game = triedOn.value;
  /** @type {{trial?: {stopped?: string, finding_count: number, findings: {seq: number, side: string, finding: Flagged}[]}}} */
  const { trial } = await post(`/api/v1/games/${game}/audit`, { text: book });
  if (!trial) throw new Error("That game's record cannot be played again. Its audit says why.");
  const findings = trial.findings.map(({ seq, side, finding }) => ({
    ...finding,
    number: seq,
    side,
    link: `/games/${game}/moves/${seq}`,
  }));
  const remarks = trial.stopped ? [`It did not get to the end: ${trial.stopped}`] : [];
  return { findings, remarks: [...remarks, ...ifCut(findings, trial.finding_count)] };
}

/** @param {Flagged[]} listed @param {number} count @returns {string[]} */
const ifCut = (listed, count) => (count > listed.length ? [`Only ${listed.length} of ${count} are listed.`] : []);

/** @param {Flagged} finding @returns {HTMLElement} */
function findingInWords({ number, side, level, message, link }) {
  const move = `Move ${number}, ${capital(side)}`;
  const place = link ? make("a", { href: link, target: "_blank" }, move) : move;
  return make("li", {}, make("strong", {}, place, `: ${level}. `), message);
}

/** `own` is given for a rule of his own. @param {string} rule @param {Flagged[]} findings @param {import("./text.js").RuleInWords} [own] @returns {HTMLElement} */
function ofOneRule(rule, findings, own) {
  const title = capital(rule.replaceAll("-", " "));
  // Silence is no pass for a rule that saves do not show.
  const caution = make("span", { className: "quiet" }, own?.in_a_save ?? "");
  if (findings.length === 0) return line("", `${title}: nothing flagged. `, caution);
  const list = make("ul", { className: "events", tabIndex: 0, ariaLabel: title }, ...findings.map(findingInWords));
  return make("details", { open: Boolean(own) }, make("summary", {}, `${title}: ${findings.length} flagged`), list);
}

/** His own rules come first, and are named even if they found nothing. @param {HTMLElement} output @returns {Promise<void>} */
async function tryBook(output) {
  const book = await currentText();
  /** @type {import("./text.js").CheckedBook} */
  const { faults, rules } = await post("/api/v1/rulebook-checks", new Blob([book]));
  if (faults.length > 0) throw new Error("The text of your book has a fault. Mend that first.");
  const { kind } = triedOn.selectedOptions[0].dataset;
  const { findings, remarks } = await (kind === "example" ? onExample : kind === "saves" ? onSaves : onGame)(book);
  const own = new Map(rules.filter((rule) => rule.is_own && rule.is_on).map((rule) => [rule.rule, rule]));
  const listed = new Set([...own.keys(), ...findings.map((finding) => finding.rule)]);
  output.append(line("", [`Findings in all: ${findings.length}.`, ...remarks].join(" ")));
  for (const rule of listed) {
    const ofRule = findings.filter((finding) => finding.rule === rule);
    output.append(ofOneRule(rule, ofRule, own.get(rule)));
  }
}

/** @returns {void} */
function askWhoseView() {
  find("#whose-view", HTMLElement).hidden = triedOn.value !== "saves";
}

const holdFiles = gatherFiles(
  find("#battle-files", HTMLElement),
  (held) => {
    [files, triedOn.value] = [held, "saves"];
    askWhoseView();
  },
  true,
);
offerBattleFolder(holdFiles, true);
triedOn.addEventListener("change", askWhoseView);
askWhoseView();
onSubmit(find("#trial", HTMLFormElement), tryBook);
