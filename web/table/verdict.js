// What the server says of a set-up: each fault beside what it is about, and whether a game can start.

import { post } from "../lib/api.js";
import { all, capital, find, make } from "../lib/page.js";
import { isSame } from "./merge.js";
import { REFERENCES } from "./setup.js";

/** @typedef {{findings: (Finding & {message: string})[], not_checked: {rule: string, reason: string}[]}} ArmyReport */
/** @typedef {{faults: Fault[], armies: ArmyReport[], points_limit?: number}} CheckedTable */

/** @param {Unfinished} scenario @returns {Promise<CheckedTable>} */
const ask = (scenario) => post("/api/v1/table-checks", new Blob([JSON.stringify(scenario)]));

/** The place of the unit that a fault is in, and the rest of its path. @param {Fault} fault @returns {[number, string]} */
function placeOf({ place }) {
  const [, index, field] = /^(?:units\[(\d+)\]|units\b)?\.?(.*)/.exec(place) ?? [];
  return [Number(index), field];
}

/** Units that cannot be read must not hide what the book says of the others. @param {Unfinished} scenario @returns {Promise<CheckedTable>} */
async function checkAll(scenario) {
  const checked = await ask(scenario);
  const unread = checked.faults.map((fault) => placeOf(fault)[0]);
  if (unread.length === 0 || unread.some(Number.isNaN)) return checked;
  const units = scenario.units.filter((/** @type {Unfinished} */ _, /** @type {number} */ at) => !unread.includes(at));
  const rest = structuredClone({ ...scenario, units });
  const ids = rest.units.map((/** @type {Unfinished} */ unit) => unit.id);
  for (const unit of rest.units) for (const field of REFERENCES) if (!ids.includes(unit[field])) delete unit[field];
  return { ...(await ask(rest)), faults: checked.faults };
}

/** @param {import("./setup.js").Setup} setup @param {import("./army-form.js").ArmyForm} armies @returns {Promise<void>} */
export async function check(setup, armies) {
  const sent = structuredClone(setup.scenario);
  const checked = await checkAll(sent);
  if (!isSame(sent, setup.scenario)) return;
  const units = setup.armies.flatMap((army) => army.units);
  armies.faults.clear();
  armies.pointsLimit = checked.points_limit ?? armies.pointsLimit;
  /** @type {(unit: Unfinished | undefined, words: string, list: string) => void} */
  const show = (unit, words, list) => {
    if (unit) armies.faults.set(unit, [...(armies.faults.get(unit) ?? []), words]);
    else find(list, HTMLElement).append(make("li", { className: "error" }, words));
  };
  for (const list of all(".faults", HTMLElement)) list.replaceChildren();
  for (const fault of checked.faults) {
    const [index, field] = placeOf(fault);
    const words = capital([field, fault.cause].filter(Boolean).join(": ").replaceAll("_", " ").replaceAll("`", '"'));
    show(units[index], words, fault.place.startsWith("units") ? "#army-faults" : "#battle .faults");
  }
  for (const [side, { findings, not_checked }] of checked.armies.entries()) {
    const name = capital(sent.sides[side]);
    for (const { units: ids, message } of findings) {
      const unit = setup.armies[side].units.find(({ id }) => ids.includes(id));
      show(unit, unit ? message : `${name}: ${message}`, "#army-faults");
    }
    for (const { rule, reason } of setup.armies[side].units.length > 0 ? not_checked : []) {
      const words = `${name}: ${rule.replaceAll("-", " ")} is not checked. ${reason}`;
      find("#army-faults", HTMLElement).append(make("li", { className: "quiet" }, words));
    }
  }
  armies.list();
  /** @type {string[]} */
  const sides = sent.sides;
  const marked = sides.filter((_, side) => setup.armies[side].units.some((unit) => armies.faults.has(unit)));
  showVerdict(setup, checked, marked.length > 0 ? ` See the ${marked.join(" and ")} units.` : "");
}

/** @param {import("./setup.js").Setup} setup @param {CheckedTable} checked @param {string} where the marked units are @returns {void} */
function showVerdict(setup, { faults, armies }, where) {
  const findings = armies.flatMap((army) => army.findings);
  const isIllegal = findings.some(({ level }) => level === "violation");
  const isPutToPlayers = setup.ground.accept_illegal_set_up === true;
  const emptySide = setup.ground.sides[setup.armies.findIndex(({ units }) => units.length === 0)];
  /** @returns {[boolean, string]} whether a game can start, and why */
  function verdict() {
    if (faults.length > 0) return [false, `Mend what is marked above first.${where}`];
    if (emptySide !== undefined) return [false, `The ${capital(emptySide)} side has no units yet.`];
    if (isIllegal && isPutToPlayers)
      return [true, `It breaks the rules, so each player must accept it to join.${where}`];
    if (isIllegal) return [false, `It breaks the rules, so no game can start. Mend what is marked above.${where}`];
    if (findings.length > 0) return [true, `It can be played, but look at what is marked above.${where}`];
    if (armies.some((army) => army.not_checked.length > 0))
      return [true, "It can be played, but not all of it was checked."];
    return [true, "It is ready to be played."];
  }
  const [canStart, words] = verdict();
  find("#verdict", HTMLElement).textContent = words;
  find("#start", HTMLButtonElement).disabled = !canStart;
  find("#accepting", HTMLElement).hidden = setup.ownSide !== undefined || !(isIllegal || isPutToPlayers);
}
