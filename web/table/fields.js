// The boxes of a form, worked out from a JSON Schema, so that each book's fields are listed only once.

import { capital, make } from "../lib/page.js";

/** Lists that are really a few named numbers. @type {Record<string, string[]>} */
const NAMED_PARTS = {
  stand: ["Stand width", "Stand depth"],
  at: ["X", "Y"],
  rates: ["Rate in line", "Rate in column"],
  clocks: ["First side's clock", "Second side's clock"],
};
/** Left empty, these are their first choice. */
const HAS_DEFAULT = ["arm", "formation", "state"];
const YES = /^(y|yes|true|x|1|ja|wahr|oui|vrai)$/i;
const NO = /^(n|no|false|0|-|nein|falsch|non|faux)$/i;
/** Such as 1,900. In a whole number the comma can mean nothing else. */
const THOUSANDS = /^[1-9]\d{0,2}([,'’\s]\d{3})+$/;

const inWords = (/** @type {string} */ name) => name.replaceAll("_", " ");
/** For comparing what people type. @param {string} text @returns {string} */
export const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Follows references, and passes over "or null". @param {Schema} root @param {Schema} schema @returns {Schema} */
export function resolved(root, schema) {
  const inner = schema.$ref
    ? root.$defs?.[schema.$ref.replace("#/$defs/", "")]
    : schema.oneOf?.find(({ type }) => type !== "null");
  return inner
    ? resolved(root, inner)
    : { ...schema, type: [schema.type ?? []].flat().find((type) => type !== "null") };
}

/** @param {Schema} root @param {string} name of one of its `$defs` @returns {Field[]} */
export function fieldsIn(root, name) {
  return Object.entries(root.$defs?.[name].properties ?? {}).flatMap(([key, given]) => {
    const { type, enum: choices, propertyNames, items = {} } = resolved(root, given);
    const hint = given.description ?? given.oneOf?.find((each) => each.description)?.description;
    /** @type {(kind: Field["kind"], choices?: string[]) => Field[]} */
    const one = (kind, choices) => [{ path: [key], label: capital(inWords(key)), hint, kind, choices }];
    /** @type {(part: string, label: string) => Field} */
    const number = (part, label) => ({
      path: [key, part],
      label,
      hint: key === "at" && part === "0" ? hint : undefined,
      kind: "number",
    });
    if (choices) return one("choice", choices);
    if (propertyNames)
      return (resolved(root, propertyNames).enum ?? []).map((part) => number(part, `Rate ${inWords(part)}`));
    if (type === "array" && key in NAMED_PARTS)
      return NAMED_PARTS[key].map((label, part) => number(String(part), label));
    if (type === "array") {
      const item = resolved(root, items);
      if (item.type === "object") return [];
      return item.type === "array" ? one("pairs", resolved(root, item.items ?? {}).enum) : one("list", item.enum);
    }
    return one(type === "boolean" ? "flag" : type === "string" ? "text" : type === "integer" ? "whole" : "number");
  });
}

/** @param {Unfinished} object @param {string[]} path @returns {any} */
const valueAt = (object, path) => path.reduce((outer, step) => outer?.[step], object);

/** With no `value`, it takes the field out. @param {Unfinished} object @param {string[]} path @param {unknown} value @returns {void} */
export function setAt(object, [step, ...rest], value) {
  if (rest.length > 0) {
    object[step] ??= /^\d+$/.test(rest[0]) ? [] : {};
    setAt(object[step], rest, value);
    if (Object.values(object[step]).every((each) => each === null)) delete object[step];
  } else if (value === undefined) delete object[step];
  else object[step] = value;
}

/** What typed text means in a field. It throws if that is nothing. @param {Field} field @param {string} typed @returns {unknown} */
export function parsed({ kind, choices }, typed) {
  const text = typed.trim();
  const refuse = (/** @type {string} */ expected) => {
    throw new Error(`expected ${expected}, not "${text}"`);
  };
  const word = (/** @type {string} */ each) =>
    choices
      ? (choices.find((choice) => plain(choice) === plain(each)) ?? refuse(`one of ${choices.map(inWords).join(", ")}`))
      : Number.isNaN(Number(each))
        ? each
        : Number(each);
  const items = () =>
    plain(text) === "none"
      ? []
      : text
          .split(",")
          .map((each) => each.trim())
          .filter(Boolean);
  if (text === "") return undefined;
  switch (kind) {
    case "whole":
      if (THOUSANDS.test(text)) return parseInt(text.replace(/\D/g, ""));
      return /^[+-]?\d+([.,]00?)?$/.test(text) ? parseInt(text) : refuse("a whole number, in digits alone");
    case "number":
      // 1,500 is one and a half in some countries.
      if (/^[1-9]\d{0,2},\d{3}$/.test(text)) return refuse("a number with no comma between its thousands");
      return /^[+-]?\d*[.,]?\d+["″]?$/.test(text) ? parseFloat(text.replace(",", ".")) : refuse("a number");
    case "flag":
      return YES.test(text) || (NO.test(text) ? undefined : refuse("yes or no"));
    case "choice":
      return word(text);
    case "list":
      return items().map(word);
    case "pairs":
      return items().map((pair) => pair.split(/\s+/).map(word));
    default:
      return text;
  }
}

/** @param {any} value @returns {string} */
const shown = (value) =>
  Array.isArray(value) ? value.map((each) => [each].flat().join(" ")).join(", ") || "none" : String(value ?? "");

/** A labelled box that keeps one field of `object`. @param {Field} field @param {Unfinished} object @param {() => void} changed @returns {HTMLElement} */
export function boxFor(field, object, changed) {
  const { path, label, hint, kind, choices = [] } = field;
  const value = valueAt(object, path);
  const box =
    kind === "choice"
      ? make(
          "select",
          {},
          new Option(HAS_DEFAULT.includes(path[0]) ? `(${choices[0]})` : "", ""),
          ...choices.map((choice) => new Option(inWords(choice), choice)),
        )
      : make("input", { type: kind === "flag" ? "checkbox" : "text", checked: value === true });
  const trouble = make("small", { className: "error", hidden: true });
  if (kind !== "flag") box.value = shown(value);
  if (kind === "number") box.inputMode = "decimal";
  box.dataset.path = path.join(".");
  box.addEventListener("input", () => {
    trouble.hidden = true;
    try {
      const text = box instanceof HTMLInputElement && kind === "flag" ? String(box.checked) : box.value;
      setAt(object, path, parsed(field, text));
    } catch (error) {
      setAt(object, path, undefined);
      Object.assign(trouble, { hidden: false, textContent: capital(/** @type {Error} */ (error).message) });
    }
    changed();
  });
  const isList = kind === "list" || kind === "pairs";
  const ways = isList && `Put commas between ${kind === "pairs" ? "pairs" : "them"}. ${choices.join(", ")}`;
  const help = make("small", { className: "quiet" }, [hint, ways].filter(Boolean).join(" "));
  const parts = kind === "flag" ? [box, make("span", {}, label, " ", help)] : [label, box, help];
  return make(
    "label",
    { className: kind === "flag" ? "tick wide" : isList || path[0] === "name" ? "wide" : "" },
    ...parts,
    trouble,
  );
}
