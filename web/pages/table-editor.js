// Sets up a table. The work is kept in this browser, or on the server once it is shared.

import { get } from "../lib/api.js";
import { attempt } from "../lib/forms.js";
import { all, capital, copyable, find, make } from "../lib/page.js";
import { ArmyForm } from "../table/army-form.js";
import { ignoreSecondClicks } from "../table/clicks.js";
import { Deployment } from "../table/deployment.js";
import { boxFor, fieldsIn, setAt } from "../table/fields.js";
import { Setup } from "../table/setup.js";
import { TerrainForm } from "../table/terrain-form.js";
import { check } from "../table/verdict.js";

const TYPING_MILLISECONDS = 300;
const POLLING_MILLISECONDS = 5000;
/** The server takes no larger set-up. */
const MOST_BYTES = 2 ** 20;

/** @type {Schema} */
const schema = await get("/api/v1/schemas/table_scenario");
const battle = find("#battle", HTMLFormElement);
const book = find("[name=rulebook]", HTMLSelectElement);
const trouble = find("#trouble", HTMLElement);
const done = find("#done", HTMLButtonElement);
const accept = find("[name=accept]", HTMLInputElement);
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
  if (setup.key) find("#share", HTMLElement).hidden = true;
  const role = find("#role", HTMLElement);
  role.hidden = !setup.key;
  role.textContent =
    ownSide === undefined
      ? "This table is shared. What each player does appears here."
      : `You are setting up the ${capital(ground.sides[ownSide])} side of ${ground.title}. Your changes are kept as you make them. Press "I am done" at the foot of the page when you have finished.`;
  accept.checked = ground.accept_illegal_set_up === true;
  showBattle();
  armies.show();
}

/** @returns {void} */
function redraw() {
  map.chosen = armies.chosen;
  map.draw();
  armies.list();
  terrain.show();
  showProgress();
}

/** @returns {void} */
function changed() {
  setup.reopenChangedArmies();
  if (!setup.key) localStorage.setItem("table", JSON.stringify({ ground: setup.ground, armies: setup.armies }));
  redraw();
  find("#start", HTMLButtonElement).disabled = true;
  clearTimeout(typing);
  typing = setTimeout(() => inTurn(() => exchange().then(() => check(setup, armies))), TYPING_MILLISECONDS);
}

/** One at a time, so that no answer overtakes a later one. @param {() => Promise<void>} task @returns {void} */
function inTurn(task) {
  work = work.then(() => attempt(trouble, task));
}

/** @returns {Promise<void>} */
async function exchange() {
  if (!setup.key) return;
  const merges = await setup.exchange();
  if (merges.size === 0) return;
  const news = [...merges.values()].flatMap(({ clashes }) => clashes);
  const own = setup.ownSide === undefined ? undefined : merges.get(setup.ownSide + 1);
  if (own) news.unshift("Your army has been changed from another page, perhaps by the organiser. Look it over.");
  for (const unit of own?.removed ?? []) armies.offerBack(armies.side, unit);
  if (news.length > 0) {
    const notice = Object.assign(find("#news", HTMLElement), { hidden: false, textContent: news.join(" ") });
    if ([...merges.values()].some(({ clashes }) => clashes.length > 0)) notice.scrollIntoView({ block: "nearest" });
  }
  if (merges.has(0)) keepingFocus(showAll);
  else if (merges.has(armies.side + 1)) keepingFocus(() => armies.show());
  changed();
}

/** Makes the boxes afresh, and keeps the focus in the same one. @param {() => void} show @returns {void} */
function keepingFocus(show) {
  const box = document.activeElement;
  const { chosen } = armies;
  const path = box instanceof HTMLElement ? box.dataset.path : undefined;
  const place = box?.closest("[id]")?.id;
  show();
  const fresh = path && chosen === armies.chosen && document.querySelector(`#${place} [data-path="${path}"]`);
  if (fresh instanceof HTMLElement) fresh.focus({ preventScroll: true });
  if (fresh instanceof HTMLInputElement && fresh.type === "text") fresh.selectionStart = fresh.value.length;
}

/** The sides whose players have yet to say that they are done. @returns {string[]} */
const unfinishedSides = () =>
  setup.key
    ? setup.ground.sides.filter((/** @type {string} */ _, /** @type {number} */ side) => !setup.armies[side].is_done)
    : [];

/** @returns {void} */
function showProgress() {
  const { ownSide, ground } = setup;
  const unfinished = unfinishedSides();
  const line = (/** @type {string} */ side) =>
    make("li", {}, `The ${capital(side)} side ${unfinished.includes(side) ? "is still being set up" : "is done"}.`);
  find("#progress", HTMLElement).replaceChildren(...(setup.key ? ground.sides.map(line) : []));
  done.hidden = ownSide === undefined || !unfinished.includes(ground.sides[ownSide]);
}

/** @param {File} chosen @returns {Promise<Unfinished>} */
async function scenarioIn(chosen) {
  let scenario;
  try {
    if (chosen.size <= MOST_BYTES) scenario = JSON.parse(await chosen.text());
  } catch {
    // The browser's own words are about JSON, and would not help.
  }
  if (typeof scenario === "object" && scenario !== null) return scenario;
  throw new Error(
    `${chosen.name} is no scenario for a table. Choose a file that came from "Download the scenario". An army in a spreadsheet goes under "Paste from a spreadsheet".`,
  );
}

/** Runs `act` for somebody who is signed in, and tells a visitor what he can do. @param {() => Promise<void>} act @returns {() => void} */
const withAccount = (act) => () => {
  const advice = document.querySelector("#visitor");
  if (advice instanceof HTMLElement) advice.focus();
  if (advice) trouble.textContent = "That needs an account. Nothing is lost.";
  else inTurn(act);
};

/** @param {() => Promise<Unfinished | undefined>} fetch gives a scenario, or none for an empty table @returns {Promise<void>} */
const replaceWith = (fetch) =>
  attempt(find("#opening", HTMLElement), async () => {
    const scenario = await fetch();
    // A file that will not do is refused before anything is asked.
    if (scenario) new Setup().open(scenario);
    if (scenario && !schema.$defs?.[`${scenario.rulebook}_unit`])
      throw new Error("Its rulebook must be wtga, lpe or ddwg. A club's own book is chosen when the game is started.");
    const hasWork = setup.terrain.length > 0 || setup.armies.some(({ units }) => units.length > 0);
    const whose = setup.key ? ", and of all that the players have entered" : "";
    if (hasWork && !confirm(`This takes the place of the terrain and the armies that are here${whose}. Go on?`)) return;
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
  const chosen = file.files?.[0];
  if (chosen) await replaceWith(() => scenarioIn(chosen));
  file.value = "";
});
find("#download", HTMLElement).onclick = () => {
  const href = URL.createObjectURL(new Blob([JSON.stringify(setup.scenario, null, 1)]));
  make("a", { href, download: `${setup.ground.title || "table"}.json` }).click();
};
accept.addEventListener("change", () => {
  setAt(setup.ground, ["accept_illegal_set_up"], accept.checked || undefined);
  changed();
});
done.onclick = () =>
  inTurn(async () => {
    await exchange();
    setup.armies[armies.side].is_done = true;
    await exchange();
    showProgress();
  });
find("#start", HTMLElement).onclick = withAccount(async () => {
  await exchange();
  const unfinished = unfinishedSides().map(capital).join(" side and the ");
  if (
    unfinished &&
    !confirm(`The ${unfinished} side may still be changed: nobody has said that it is done. Start all the same?`)
  )
    return;
  sessionStorage.setItem("table", JSON.stringify(setup.scenario));
  location.assign("/new#table");
});
find("#share", HTMLElement).onclick = withAccount(async () => {
  // A second press may have waited for the first.
  if (setup.key) return;
  const links = await setup.share();
  localStorage.setItem(`links ${setup.key}`, JSON.stringify(links));
  history.replaceState(null, "", `#${setup.key}`);
  showAll();
  showProgress();
  showLinks(links);
});
ignoreSecondClicks(".rows button");
addEventListener("beforeunload", (event) => setup.key && setup.hasUnsent && event.preventDefault());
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
