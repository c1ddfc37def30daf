// Sending a form, and saying in words what went wrong.

import { Problem } from "./api.js";
import { all, button, capital, find, inReadersZone, make } from "./page.js";

/** What a form calls a field: the first words of its label, or for a choice its group's. @param {HTMLElement} field @returns {string | undefined} */
function labelOf(field) {
  const group = field.matches("[type=radio]") && field.closest("fieldset")?.querySelector("legend");
  const words = (group || field.closest("label"))?.cloneNode(true);
  if (!(words instanceof HTMLElement)) return undefined;
  for (const control of words.querySelectorAll("select, textarea, datalist, .quiet")) control.remove();
  return words.textContent?.split(/[.:] | \(/)[0].trim();
}

/** The field at a place in the request, such as "players[0].name". @param {string} place @param {ParentNode} root @returns {HTMLElement | undefined} */
function fieldAt(place, root) {
  const path = `.${place.replaceAll("[", ".").replaceAll("]", "")}`;
  return all("[name]", HTMLElement, root).find((field) => path.endsWith(`.${field.getAttribute("name")}`));
}

/** The rule and the label of a book's number, at a place such as "rules.night-combat.penalty". @param {string} place @param {ParentNode} root @returns {string | undefined} */
function settingAt(place, root) {
  const [table, rule, setting] = place.split(".");
  if (table !== "rules" || !setting) return undefined;
  const selector = `[data-rule="${CSS.escape(rule)}"] [data-setting="${CSS.escape(setting)}"]`;
  const [field] = all(selector, HTMLElement, root);
  if (!field) return undefined;
  return `${field.closest("fieldset")?.querySelector("legend")?.textContent}, “${labelOf(field)}”`;
}

/** "players[0].first_name" as "players 1, first name". @param {string} place @returns {string} */
const placeInWords = (place) =>
  place
    .replace(/\[(\d+)\]/g, (_, index) => ` ${Number(index) + 1}`)
    .replaceAll("_", " ")
    .replaceAll(".", ", ");

/** @param {string} subject @param {string} cause @returns {string} */
const sentence = (subject, cause) =>
  `${subject ? `${subject}: ${cause}` : capital(cause)}${/[.?]$/.test(cause) ? "" : "."}`;

/** The server names a request's fields as a program knows them. This gives them as the form does. @param {Fault} fault @param {ParentNode} root @returns {string} */
function faultInWords({ file, place, cause }, root) {
  // A name with no ending is the request itself, and not a file that the player chose.
  if (file.includes(".")) return sentence([file, place].filter(Boolean).join(", "), cause);
  /** @param {string} path @returns {string | undefined} */
  const labelAt = (path) => {
    const field = fieldAt(`${file}.${path}`, root);
    return field && labelOf(field);
  };
  const within = (/** @type {string} */ name) => (place ? `${place}.${name}` : name);
  const missing = /^"(\w+)" is missing$/.exec(cause)?.[1];
  if (missing) return sentence(labelAt(within(missing)) ?? capital(placeInWords(missing)), "fill this in");
  if (cause === "this is missing" && labelAt(place)) return sentence(labelAt(place) ?? "", "fill this in");
  const plainCause = cause.replace(/(?<!found )"([a-z_]+)"/g, (quoted, name) => {
    const label = labelAt(within(name));
    return label ? `“${label}”` : quoted;
  });
  return sentence(
    labelAt(place) ?? settingAt(place, root) ?? (place === "file" ? "" : capital(placeInWords(place))),
    plainCause,
  );
}

/** @param {unknown} error @param {ParentNode} root holds the fields that it may be about @returns {string} */
export function inWords(error, root) {
  if (!(error instanceof Problem) || error.faults.length === 0)
    return error instanceof Error ? error.message : String(error);
  return ["Refused, and nothing was stored:", ...error.faults.map((fault) => faultInWords(fault, root))].join("\n");
}

/** A refusal may give a file's address, for those who play by mail. A page has a link in its place. @param {string} text @returns {(string | HTMLElement)[]} */
function withLinks(text) {
  // Every second piece is a path.
  return text
    .split(/https?:\/\/\S+?(\/api\/v1\/games\/\S*[^\s.])/)
    .map((piece, index) => (index % 2 ? make("a", { href: piece, download: "" }, "this link") : piece));
}

/**
 * Runs `work`, and shows any failure. One that may pass gets a button, which does `again` or else the same work.
 * @param {HTMLElement} output @param {() => Promise<void>} work @param {() => void} [again] @returns {Promise<void>}
 */
export async function attempt(output, work, again = () => attempt(output, work)) {
  output.classList.remove("error", "notice");
  output.replaceChildren();
  try {
    await work();
  } catch (error) {
    output.classList.add("error");
    output.replaceChildren(...withLinks(inWords(error, output.closest("form") ?? output)));
    if (error instanceof Problem && error.isPassing) output.append(" ", button("Try again", again));
  }
}

/** What a button asks first. `{name}` stands for what is chosen in that field. @param {HTMLFormElement} form @param {HTMLElement | null} submitter @returns {string | undefined} */
const questionOf = (form, submitter) =>
  submitter?.dataset.confirm?.replace(/\{(\w+)\}/g, (text, name) => {
    const field = form.elements.namedItem(name);
    return field instanceof HTMLSelectElement ? field.selectedOptions[0].text : text;
  });

/** @param {HTMLFormElement} form @param {(output: HTMLOutputElement, by: HTMLElement | null) => Promise<void>} work @returns {void} */
export function onSubmit(form, work) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const question = questionOf(form, event.submitter);
    if (form.ariaBusy === "true" || (question && !confirm(question))) return;
    const output = find(":scope > output", HTMLOutputElement, form);
    form.ariaBusy = "true";
    await attempt(
      output,
      () => work(output, event.submitter),
      () => form.requestSubmit(event.submitter),
    );
    form.ariaBusy = "false";
    if (output.classList.contains("error")) output.scrollIntoView({ block: "nearest" });
  });
}

/**
 * A form's named fields as JSON. Dots in a name nest it, and a blank field is left out.
 * @param {HTMLFormElement} form @param {HTMLElement | null} [submitter] @param {any} [into] @returns {any}
 */
export function fieldsOf(form, submitter = null, into = {}) {
  for (const field of all("[name]:not(:disabled)", HTMLElement, form)) {
    const { name, type, value, checked, dataset } = /** @type {HTMLInputElement} */ (field);
    const isBlank = (["text", "textarea"].includes(type) ? value.trim() : value) === "";
    if (isBlank || type === "file" || (field instanceof HTMLButtonElement && field !== submitter)) continue;
    if (type === "radio" && !checked) continue;
    // One choice that stands for several fields.
    if ("fields" in dataset) {
      Object.assign(
        into,
        JSON.parse(value, (_, each) => each ?? undefined),
      );
      continue;
    }
    const steps = name.split(".");
    const owner = steps
      .slice(0, -1)
      .reduce((outer, step, n) => (outer[step] ??= /^\d+$/.test(steps[n + 1]) ? [] : {}), into);
    const parsed =
      type === "datetime-local" && !("inBattle" in dataset)
        ? inReadersZone(value).toISOString()
        : type === "number"
          ? Number(value)
          : "json" in dataset
            ? JSON.parse(value)
            : value;
    owner[steps[steps.length - 1]] = type === "checkbox" ? checked : parsed;
  }
  return into;
}
