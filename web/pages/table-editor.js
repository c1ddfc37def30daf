// Sets up a table. The work is kept in this browser, or on the server once it is shared.

import { get, post } from "../lib/api.js";
import { attempt } from "../lib/forms.js";
import { all, capital, copyable, find, make } from "../lib/page.js";
import { ArmyForm } from "../table/army-form.js";
import { Deployment } from "../table/deployment.js";
import { boxFor, fieldsIn, setAt } from "../table/fields.js";
import { Setup } from "../table/setup.js";
import { TerrainForm } from "../table/terrain-form.js";

const TYPING_MILLISECONDS = 300;
const POLLING_MILLISECONDS = 5000;

/** @type {Schema} */
const schema = await get("/api/v1/schemas/table_scenario");
const battle = find("#battle", HTMLFormElement);
const book = find("[name=rulebook]", HTMLSelectElement);
const trouble = find("#trouble", HTMLElement);
const setup = new Setup();
const armies = new ArmyForm(setup, schema, changed);
const map = new Deployment(setup, {
  choose: (side, unit) => armies.choose(side, unit),
  moved() {
    armies.show();
    changed();
  },
});
const terrain = new TerrainForm(map, schema, () => {
  armies.show();
  changed();
});
let typing = 0;
let work = Promise.resolve();

/** @returns {void} */
function showBattle() {
  const { ground, usual } = setup;
  for (const field of all("[name]", HTMLElement, battle)) {
    const [name, side] = field.getAttribute("name")?.split(".") ?? [];
    Object.assign(field, { value: (side ? ground[name][side] : ground[name]) ?? "" });
  }
  /** @type {Field[]} */
  const measures = [
    { path: ["turns"], label: "Turns", kind: "number" },
    { path: ["table", "size", "0"], label: `Width in ${usual.lengths}`, kind: "number" },
    { path: ["table", "size", "1"], label: `Depth in ${usual.lengths}`, kind: "number" },
  ];
  find("#measures", HTMLElement).replaceChildren(...measures.map((field) => boxFor(field, ground, changed)));
  const data = fieldsIn(schema, `${ground.rulebook}_data`).map((field) => boxFor(field, (ground.data ??= {}), changed));
  find("#data", HTMLElement).replaceChildren(...data);
}

/** @returns {void} */
function showAll() {
  const { ownSide, ground } = setup;
  for (const part of all("[data-ground]", HTMLElement)) part.hidden = ownSide !== undefined;
  const role = find("#role", HTMLElement);
  role.hidden = !setup.key;
  role.textContent =
    ownSide === undefined
      ? "This table is shared. What each player does appears here."
      : `You are setting up the ${ground.sides[ownSide]} side of ${ground.title}. Your changes are kept as you make them. Say when you are done, so that the game can be started.`;
  showBattle();
  armies.show();
}

/** @returns {void} */
function redraw() {
  map.chosen = armies.chosen;
  map.draw();
  armies.list();
  terrain.show();
}

/** @returns {void} */
function changed() {
  if (!setup.key) localStorage.setItem("table", JSON.stringify({ ground: setup.ground, armies: setup.armies }));
  redraw();
  find("#start", HTMLButtonElement).disabled = true;
  clearTimeout(typing);
  typing = setTimeout(() => inTurn(() => exchange().then(check)), TYPING_MILLISECONDS);
}

/** One at a time, so that no answer overtakes a later one. @param {() => Promise<void>} task @returns {void} */
function inTurn(task) {
  work = work.then(() => attempt(trouble, task));
}

/** @returns {Promise<void>} */
async function exchange() {
  const taken = setup.key ? await setup.exchange() : [];
  if (taken.includes(0)) showAll();
  else if (taken.includes(armies.side + 1)) armies.show();
  if (taken.length > 0) changed();
}

/** Puts each fault beside what it is about. @returns {Promise<void>} */
async function check() {
  const units = setup.armies.flatMap((army) => army.units);
  const [sent, sides] = [JSON.stringify(setup.scenario), setup.ground.sides];
  /** @type {{faults: Fault[], armies: {findings: (Finding & {message: string})[], not_checked: {rule: string, reason: string}[]}[]}} */
  const checked = await post("/api/v1/table-checks", new Blob([sent]));
  if (sent !== JSON.stringify(setup.scenario)) return;
  armies.faults.clear();
  /** @type {(unit: Unfinished | undefined, words: string, list: string) => void} */
  const show = (unit, words, list) => {
    if (unit) armies.faults.set(unit, [...(armies.faults.get(unit) ?? []), words]);
    else find(list, HTMLElement).append(make("li", { className: "error" }, words));
  };
  for (const list of all(".faults", HTMLElement)) list.replaceChildren();
  for (const { place, cause } of checked.faults) {
    const [, index, field] = /^(?:units\[(\d+)\]|units\b)?\.?(.*)/.exec(place) ?? [];
    const words = capital([field, cause].filter(Boolean).join(": ").replaceAll("_", " ").replaceAll("`", '"'));
    show(units[Number(index)], words, place.startsWith("units") ? "#army-faults" : "#battle .faults");
  }
  for (const [side, { findings, not_checked }] of checked.armies.entries()) {
    for (const { units: ids, message } of findings) {
      const unit = setup.armies[side].units.find(({ id }) => ids.includes(id));
      show(unit, unit ? message : `${capital(sides[side])}: ${message}`, "#army-faults");
    }
    for (const { rule, reason } of setup.armies[side].units.length > 0 ? not_checked : []) {
      const words = `${capital(sides[side])}: ${rule.replaceAll("-", " ")} is not checked. ${reason}`;
      find("#army-faults", HTMLElement).append(make("li", { className: "quiet" }, words));
    }
  }
  armies.list();
  showVerdict(checked.faults.length, checked.armies.flatMap(({ findings }) => findings).length);
}

/** @param {number} faults @param {number} findings @returns {void} */
function showVerdict(faults, findings) {
  const empty = setup.ground.sides.find(
    (/** @type {string} */ _, /** @type {number} */ side) => setup.armies[side].units.length === 0,
  );
  const marked = setup.ground.sides.filter((/** @type {string} */ _, /** @type {number} */ side) =>
    setup.armies[side].units.some((unit) => armies.faults.has(unit)),
  );
  const where = marked.length > 0 ? ` See the ${marked.join(" and ")} units.` : "";
  find("#verdict", HTMLElement).textContent =
    faults > 0
      ? `Mend what is marked above first.${where}`
      : empty
        ? `The ${empty} side has no units yet.`
        : findings > 0
          ? `It can be played, but the book objects to what is marked above.${where}`
          : "It is ready to be played.";
  find("#start", HTMLButtonElement).disabled = faults > 0 || Boolean(empty);
}

/** @param {() => Promise<Unfinished | undefined>} fetch gives a scenario, or none for an empty table @returns {Promise<void>} */
const replaceWith = (fetch) =>
  attempt(find("#opening", HTMLElement), async () => {
    const hasWork = setup.terrain.length > 0 || setup.armies.some(({ units }) => units.length > 0);
    if (hasWork && !confirm("This takes the place of the terrain and the armies that are here. Go on?")) return;
    const scenario = await fetch();
    if (scenario && scenario.table && !schema.$defs?.[`${scenario.rulebook}_unit`])
      throw new Error("Its rulebook must be wtga, lpe or ddwg. A club's own book is chosen when the game is started.");
    if (scenario) setup.open(scenario);
    else setup.clear(book.value);
    showAll();
    changed();
  });

/** Keeps the fields that the new book has too. @returns {void} */
function changeBook() {
  const isKnown = (/** @type {string} */ part, /** @type {string} */ name) =>
    name in (schema.$defs?.[`${book.value}_${part}`].properties ?? {});
  const units = setup.armies.flatMap((army) => army.units);
  const isEmpty = units.length + setup.terrain.length === 0;
  if (!isEmpty && !confirm("The units lose the fields that the new book lacks, and no length is converted. Go on?"))
    return showBattle();
  const hadUsualSize = String(setup.size) === String(setup.usual.size);
  Object.assign(setup.ground, { rulebook: book.value, data: {} });
  if (isEmpty && hadUsualSize) setup.ground.table.size = [...setup.usual.size];
  for (const unit of units)
    for (const name of Object.keys(unit).filter((name) => name === "rates" || !isKnown("unit", name)))
      delete unit[name];
  showAll();
}

/** @param {Record<string, string>} links @returns {void} */
function showLinks(links) {
  const [first, second] = setup.ground.sides;
  find("#share", HTMLElement).hidden = true;
  find("#links", HTMLElement).replaceChildren(
    make("p", {}, "Send each player his link. Keep this page's own address to come back."),
    ...[make("h3", {}, capital(first)), copyable(links.first), make("h3", {}, capital(second)), copyable(links.second)],
  );
}

battle.addEventListener("submit", (event) => event.preventDefault());
battle.addEventListener("input", ({ target }) => {
  if (target === book) changeBook();
  else if (target instanceof HTMLInputElement && target.name) setAt(setup.ground, target.name.split("."), target.value);
  else return;
  changed();
});
const source = find("#source", HTMLSelectElement);
source.addEventListener("change", async () => {
  const name = source.value;
  source.value = "";
  await replaceWith(async () => (name === "empty" ? undefined : get(`/api/v1/examples/${name}`)));
});
const file = find("#file", HTMLInputElement);
file.addEventListener("change", async () => {
  await replaceWith(async () => JSON.parse((await file.files?.[0].text()) ?? ""));
  file.value = "";
});
find("#download", HTMLElement).onclick = () => {
  const href = URL.createObjectURL(new Blob([JSON.stringify(setup.scenario, null, 1)]));
  make("a", { href, download: `${setup.ground.title || "table"}.json` }).click();
};
find("#start", HTMLElement).onclick = () =>
  inTurn(async () => {
    await exchange();
    sessionStorage.setItem("table", JSON.stringify(setup.scenario));
    location.assign("/new#table");
  });
find("#share", HTMLElement).onclick = () =>
  inTurn(async () => {
    const links = await setup.share();
    localStorage.setItem(`links ${setup.key}`, JSON.stringify(links));
    history.replaceState(null, "", `#${setup.key}`);
    showAll();
    showLinks(links);
  });
addEventListener("hashchange", () => location.hash === "#main" || location.reload());
setInterval(() => setup.key && !document.hidden && inTurn(exchange), POLLING_MILLISECONDS);

setup.key = location.hash.slice(1).replace(/^main$/, "");
await attempt(find("#opening", HTMLElement), async () => {
  const kept = localStorage.getItem("table");
  if (setup.key) await setup.exchange();
  else if (kept) Object.assign(setup, JSON.parse(kept));
});
showAll();
changed();
const links = localStorage.getItem(`links ${setup.key}`);
if (links) showLinks(JSON.parse(links));
