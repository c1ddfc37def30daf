// One side's units as a list, the chosen one as a form, and a box for pasting more.

import { attempt } from "../lib/forms.js";
import { all, capital, find, make, textButton } from "../lib/page.js";
import { boxFor, fieldsIn } from "./fields.js";
import { REFERENCES } from "./setup.js";
import { unitsIn } from "./sheet.js";

/** What most units need comes first. */
const FIRST = [
  "name",
  "id",
  "arm",
  "formation",
  "strength",
  "stands",
  "abreast",
  "stand",
  "at",
  "facing",
  "state",
  "points",
  "rates",
  "rate",
  "range",
  "short_range",
];

export class ArmyForm {
  side = 0;
  /** @type {Unfinished | undefined} */
  chosen;
  /** What is wrong with each unit. @type {Map<Unfinished, string[]>} */
  faults = new Map();

  /** @param {import("./setup.js").Setup} setup @param {Schema} schema @param {() => void} changed */
  constructor(setup, schema, changed) {
    this.setup = setup;
    this.schema = schema;
    this.changed = changed;
    const sides = find("#side", HTMLSelectElement);
    sides.onchange = () => this.choose(sides.selectedIndex, undefined);
    find("#add-unit", HTMLElement).onclick = () => this.#add([{}]);
    find("#copy-unit", HTMLElement).onclick = () =>
      this.#add([{ ...structuredClone(this.chosen), id: undefined, name: undefined, at: undefined }]);
    find("#paste", HTMLElement).onclick = () =>
      attempt(find("#pasted", HTMLElement), async () => {
        const sheet = find("#sheet", HTMLTextAreaElement);
        this.#add(unitsIn(sheet.value, this.fields));
        sheet.value = "";
      });
  }

  /** @returns {Army} */
  get army() {
    return this.setup.armies[this.side];
  }

  /** @returns {Field[]} */
  get fields() {
    const place = (/** @type {Field} */ { path, kind }) =>
      FIRST.indexOf(path[0]) + 1 || FIRST.length + (kind === "flag" ? 2 : 1);
    return fieldsIn(this.schema, `${this.setup.ground.rulebook}_unit`)
      .filter(({ path }) => path[0] !== "side")
      .toSorted((a, b) => place(a) - place(b));
  }

  /** @param {Unfinished[]} units @returns {void} */
  #add(units) {
    this.setup.add(this.side, units);
    this.choose(this.side, units[0]);
  }

  /** @param {number} side @param {Unfinished | undefined} unit @returns {void} */
  choose(side, unit) {
    this.side = side;
    this.chosen = unit;
    this.show();
    this.changed();
  }

  /** @returns {void} */
  show() {
    this.side = this.setup.ownSide ?? this.side;
    const { army, fields, changed } = this;
    const unit = (this.chosen = army.units.find((each) => each === this.chosen));
    const ids = army.units.filter((other) => other !== unit).map(({ id }) => id);
    /** @type {(field: Field) => Field} */
    const withIds = (field) =>
      REFERENCES.includes(field.path[0]) ? { ...field, kind: "choice", choices: ids } : field;
    find("#unit .fields", HTMLElement).replaceChildren(
      ...(unit ? fields.map((field) => boxFor(withIds(field), unit, changed)) : []),
    );
    for (const part of all("#unit, #copy-unit", HTMLElement)) part.hidden = !unit;
    const hasList = this.setup.ground.rulebook === "ddwg";
    find("#list", HTMLElement).hidden = !hasList;
    const listBoxes = hasList
      ? fieldsIn(this.schema, "DdwgList").map((field) => boxFor(field, (army.list ??= {}), changed))
      : [];
    find("#list .fields", HTMLElement).replaceChildren(...listBoxes);
    find("#headings", HTMLElement).textContent =
      `Use any of these headings: ${fields.map(({ label }) => label).join(", ")}.`;
    this.list();
  }

  /** The parts that follow what is typed. @returns {void} */
  list() {
    const sides = find("#side", HTMLSelectElement);
    sides.replaceChildren(...this.setup.ground.sides.map((/** @type {string} */ side) => new Option(capital(side))));
    Object.assign(sides, { selectedIndex: this.side, disabled: this.setup.ownSide !== undefined });
    const { units } = this.army;
    const item = (/** @type {Unfinished} */ unit) =>
      make(
        "li",
        { ariaCurrent: String(unit === this.chosen) },
        textButton(unit.name ? `${unit.name} [${unit.id}]` : (unit.id ?? "No id"), () => this.choose(this.side, unit)),
        textButton("Take out", () => {
          units.splice(units.indexOf(unit), 1);
          this.choose(this.side, this.chosen);
        }),
        ...(this.faults.get(unit) ?? []).map((fault) => make("span", { className: "error" }, fault)),
      );
    find("#units", HTMLElement).replaceChildren(...units.map(item));
  }
}
