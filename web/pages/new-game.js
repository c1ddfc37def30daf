// Puts a request for a game together from its form.

import { get, partsOf, post } from "../lib/api.js";
import { attempt, fieldsOf, onSubmit } from "../lib/forms.js";
import { all, find, go, invitations, make, textButton } from "../lib/page.js";
import { offerBattleFolder } from "../lib/battle-files.js";
import { gatherFiles } from "../lib/drop.js";
import { publicKey } from "../lib/signing.js";
import { makeRound } from "./tournament.js";

const form = find("#new-game", HTMLFormElement);
const [source, book] = [find("#source", HTMLSelectElement), find("#book", HTMLSelectElement)];
/** @type {HeldFile[]} */
let files = [];
const imported = find("#imported", HTMLElement);
/** @type {any} */
let scenario;
let lastKind = "";
let [lastPlayer, loads] = [1, 0];

/** @param {string} name @returns {HTMLInputElement} */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @returns {void} */
function showWhatApplies() {
  find("#battle-files", HTMLElement).hidden = source.value !== "files";
  find("#rules", HTMLElement).hidden = source.value === "custody";
  find("#own-book", HTMLElement).hidden = book.value !== "";
  for (const numbers of all("[data-book]", HTMLElement)) numbers.hidden = numbers.dataset.book !== book.value;
  for (const fields of all("[data-rule]", HTMLElement)) {
    const unticked = `[data-ticks="${fields.dataset.rule}"]:not(:checked)`;
    fields.hidden = Boolean(fields.closest("[data-book]")?.querySelector(unticked));
  }
  // A battle can be played only under a book for its own kind of game.
  const own = [...book.options].find((option) => option.value === scenario?.rulebook);
  for (const option of book.options)
    option.disabled = Boolean(own && "builtIn" in option.dataset && option.dataset.table !== own.dataset.table);
  const settings = find("#scenario-fields", HTMLElement);
  settings.hidden = !scenario?.clock;
  for (const each of all("[name]", HTMLElement, settings)) each.toggleAttribute("disabled", !scenario?.clock);
  // An imported battle's saves say for themselves whether it is played by phases.
  find("label:has([name='scenario.play'])", HTMLElement).hidden = Boolean(scenario?.source);
  for (const side of all(".player [name$='.side']", HTMLInputElement).slice(0, 2)) side.readOnly = Boolean(scenario);
  offerWaysOfPlaying();
}

/** Fills in what the battle says, unless the organiser has chosen for himself. @param {HTMLInputElement | HTMLSelectElement} control @param {string | boolean} value @returns {void} */
function suggest(control, value) {
  if (!("chosen" in control.dataset))
    Object.assign(control, typeof value === "boolean" ? { checked: value } : { value });
}

/** Play by email needs every player's address, and a server that sends and fetches mail. @returns {void} */
function suggestPlayByEmail() {
  if (!("exchangesMail" in form.dataset)) return;
  const addresses = all(".player [type=email]", HTMLInputElement);
  suggest(
    field("terms.plain_replies"),
    addresses.every((address) => address.value !== "" && address.validity.valid),
  );
}

/** A side that the battle has stays with its player. Any other becomes the one that is left. @param {string[]} sides @returns {void} */
function fitSides(sides) {
  const inputs = all(".player [name$='.side']", HTMLInputElement);
  const typed = inputs.map((input) => input.value.trim().toLowerCase());
  const free = sides.filter((side) => !typed.slice(0, 2).includes(side.toLowerCase()));
  /** @type {Map<string, string>} */
  const fitted = new Map(sides.map((side) => [side.toLowerCase(), side]));
  inputs.forEach((input, index) => {
    if (!fitted.has(typed[index])) fitted.set(typed[index], free.shift() ?? sides[0]);
    input.value = fitted.get(typed[index]) ?? "";
  });
  // The first two cannot be edited once there is a battle, so they must differ.
  if (inputs[1] && inputs[1].value === inputs[0].value)
    inputs[1].value = sides.find((side) => side !== inputs[0].value) ?? "";
}

/** Only the ways that fit the battle. One is chosen for the organiser only if there is no other. @returns {void} */
function offerWaysOfPlaying() {
  const kind = source.value === "custody" ? "custody" : !scenario || scenario.source ? "imported" : "typed";
  for (const way of all("[data-fits]", HTMLElement)) {
    const choice = find("input", HTMLInputElement, way);
    const fits = Boolean(way.dataset.fits?.split(" ").includes(kind));
    way.hidden = !fits;
    choice.disabled = !fits;
    if (kind === "typed") choice.checked = fits;
    else if (!fits || lastKind === "typed") choice.checked = false;
  }
  lastKind = kind;
  // The game's own saves tell the hours.
  find("#hours", HTMLElement).hidden = kind === "imported" && field("terms.played_by").value !== "orders";
}

/** @returns {Promise<void>} */
async function loadBattle() {
  const number = ++loads;
  scenario = undefined;
  await attempt(imported, async () => {
    if (source.value === "custody" || (source.value === "files" && files.length === 0)) return;
    const reply =
      source.value === "files"
        ? await post("/api/v1/imports", partsOf(files)).catch((error) => error)
        : {
            scenario: await get(source.selectedOptions[0].dataset.from ?? `/api/v1/examples/${source.value}`),
            notes: [],
          };
    if (number !== loads) return;
    if (reply instanceof Error) throw reply;
    scenario = reply.scenario;
    imported.append(
      make("strong", {}, `${scenario.units.length} units.`),
      ...reply.notes.map((/** @type {string} */ note) => make("p", { className: "quiet" }, note)),
    );
    suggest(field("title"), scenario.title ?? "");
    for (const time of ["first_light", "nightfall"])
      suggest(field(`scenario.clock.${time}`), scenario.clock?.[time] ?? "");
    if (scenario.source) delete field("scenario.play").dataset.chosen;
    suggest(field("scenario.play"), scenario.play ?? "turns");
    suggest(field("scenario.fog"), scenario.fog ?? true);
    fitSides(scenario.sides);
    const own = [...book.options].find((option) => option.value === scenario.rulebook);
    const chosen = book.selectedOptions[0];
    if (own && "builtIn" in chosen.dataset && chosen.dataset.table !== own.dataset.table) {
      if ("chosen" in book.dataset)
        imported.append(
          make(
            "p",
            { className: "notice" },
            `${chosen.text} is for another kind of game, so the book is now ${own.text}.`,
          ),
        );
      delete book.dataset.chosen;
    }
    suggest(book, own?.value ?? "");
  });
  showWhatApplies();
}

/** A member can start from the club's shelf. Anyone else is refused it, and is offered nothing. @returns {Promise<void>} */
async function offerShelf() {
  const { battles } = await get("/api/v1/shelf").catch(() => ({ battles: [] }));
  const group = make("optgroup", { label: "The club's shelf" });
  for (const { id, title, file } of battles) {
    const option = group.appendChild(new Option(`${title} (${file})`, id));
    option.dataset.from = `/api/v1/shelf/battles/${id}/scenario`;
  }
  if (battles.length > 0) source.append(group);
}

/** What was changed in one rule of a built-in book, as lines of TOML. @param {HTMLElement} fields @returns {string[]} */
function changesTo(fields) {
  const { rule } = fields.dataset;
  const [tick] = all(`[data-book="${book.value}"] [data-ticks="${rule}"]`, HTMLInputElement);
  if (tick && !tick.checked) return tick.defaultChecked ? [`rules.${rule}.level = "off"`] : [];
  const isNewlyTicked = tick && !tick.defaultChecked;
  return all("[data-setting]", HTMLElement, fields).flatMap((control) => {
    const path = `rules.${rule}.${control.dataset.setting}`;
    if (control instanceof HTMLSelectElement)
      return control.selectedOptions[0].defaultSelected && !isNewlyTicked ? [] : [`${path} = "${control.value}"`];
    const { type, value, defaultValue, checked, defaultChecked } = /** @type {HTMLInputElement} */ (control);
    const [now, before] = type === "checkbox" ? [checked, defaultChecked] : [Number(value), Number(defaultValue)];
    return now === before ? [] : [`${path} = ${now}`];
  });
}

/** Uploads the book and gives its id, unless it is a built-in one as it stands. @returns {Promise<string | undefined>} */
async function ownBook() {
  if (book.value === "") {
    const file = find("#own-book input", HTMLInputElement).files?.[0];
    if (!file) throw new Error("Choose a rulebook, or a book's file.");
    return (await post("/api/v1/rulebooks", file)).id;
  }
  const changes = all(`[data-book="${book.value}"] [data-rule]`, HTMLElement).flatMap(changesTo);
  if (changes.length === 0) return undefined;
  return (await post("/api/v1/rulebooks", new Blob([[`extends = ["${book.value}"]`, ...changes, ""].join("\n")]))).id;
}

/** @returns {Promise<any>} */
async function template() {
  for (const each of all("[name^='terms.clock.']", HTMLInputElement).slice(1))
    each.disabled = !field("terms.clock.days").value;
  if (source.value === "custody") return fieldsOf(form);
  if (!scenario) throw new Error("Choose the battle's files first, or an example.");
  return fieldsOf(form, null, {
    scenario: { ...structuredClone(scenario), rulebook: (await ownBook()) ?? book.value },
  });
}

/** @param {any} request @returns {Promise<void>} */
async function startGame(request) {
  const part = find("#part", HTMLSelectElement).value;
  request.players = request.players.filter(Boolean);
  if (!request.scenario) request.sides = [request.players[0].side, request.players[1].side];
  if (part !== "umpire") request.umpire = "none";
  const key = ["0", "1"].includes(part) ? await publicKey() : undefined;
  const created = await post("/api/v1/games", request);
  const seats = [];
  for (const [index, seat] of created.seats.entries()) {
    const taken =
      String(index) === part && (await post("/session", { invitation: seat.invitation, key }).catch(() => false));
    if (!taken) seats.push(seat);
  }
  // The links are shown only once, so Back must find them again.
  history.replaceState({ id: created.id, seats, warnings: created.warnings ?? [] }, "");
  showInvitations(history.state);
}

/** @param {{id: string, seats: {name: string, side: string, link: string}[], warnings: string[]}} game @returns {void} */
function showInvitations(game) {
  const list = find("#invitations", HTMLElement);
  const open = make("a", { className: "button", href: `/games/${game.id}` }, "Open the game");
  list.append(
    ...invitations([game]),
    ...game.warnings.map((warning) => make("p", { className: "notice" }, warning)),
    make("p", { className: "actions" }, open, textButton("Start another", startAnother)),
  );
  [form.hidden, list.hidden] = [true, false];
  list.focus();
}

/** @returns {void} */
function startAnother() {
  history.replaceState(null, "");
  location.reload();
}

form.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  target.dataset.chosen = "";
  // Changing a book's numbers is choosing that book.
  if (target.closest("[data-book]")) book.dataset.chosen = "";
  if (target.closest(".player")) suggestPlayByEmail();
});
source.addEventListener("change", loadBattle);
const holdFiles = gatherFiles(find("#battle-files", HTMLElement), (held) => {
  [files, source.value] = [held, "files"];
  loadBattle();
});
offerBattleFolder(holdFiles);
offerShelf();
find("#rules", HTMLElement).addEventListener("change", showWhatApplies);
document.querySelector("#add-player")?.addEventListener("click", () => {
  const rows = all(".player", HTMLElement);
  lastPlayer += 1;
  const row = /** @type {HTMLElement} */ (rows[0].cloneNode(true));
  for (const input of all("input", HTMLInputElement, row)) {
    Object.assign(input, {
      name: input.name.replace(/\d+/, String(lastPlayer)),
      readOnly: false,
      value: input.readOnly ? input.value : "",
    });
  }
  row.append(textButton("Take out", () => row.remove()));
  rows[rows.length - 1].after(row);
});
document.querySelector("#part")?.addEventListener("change", () => {
  const part = find("#part", HTMLSelectElement);
  const name = field(`players.${part.value}.name`);
  if (name) name.value ||= part.dataset.name ?? "";
  const byUmpire = find("[name='terms.undo'] [value=umpire]", HTMLOptionElement);
  byUmpire.disabled = part.value !== "umpire";
  if (byUmpire.disabled && byUmpire.selected) field("terms.undo").value = "both_sides";
});
field("terms.clock.days").addEventListener("input", () =>
  all("[name^='terms.clock.']", HTMLInputElement).forEach((each) => (each.disabled = false)),
);
onSubmit(form, async (output) => {
  const { tournament, ...request } = await template();
  if (!form.dataset.makes) return startGame(request);
  if (!request.scenario) request.sides = ["french", "allied"];
  if (form.dataset.makes === "round") return makeRound(form, output, request);
  go(`/tournaments/${(await post("/api/v1/tournaments", { ...tournament, template: request })).id}`);
});
const table = location.hash === "#table" && sessionStorage.getItem("table");
if (table) holdFiles([{ name: "table.json", bytes: new TextEncoder().encode(table).buffer }]);
else loadBattle();
if (history.state?.seats) showInvitations(history.state);
