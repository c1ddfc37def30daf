// One side's units as a list, the chosen one as a form, and a box for pasting more.

import { attempt } from "../lib/forms.js";
import { all, capital, find, make, textButton } from "../lib/page.js";
import { boxFor, fieldsIn } from "./fields.js";
import { nameOf } from "./merge.js";
import { REFERENCES } from "./setup.js";
import { unitsIn } from "./sheet.js";
import { TakenOut } from "./taken-out.js";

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

/** The fields in `FIRST`, then the others, and last the boxes to tick. @param {Field} field @returns {number} */
function placeInForm({ path, kind }) {
  if (FIRST.includes(path[0])) return FIRST.indexOf(path[0]);
  return kind === "flag" ? FIRST.length + 1 : FIRST.length;
}

export class ArmyForm {
  side = 0;
  /** @type {Unfinished | undefined} */
  chosen;
  /** What is wrong with each unit. @type {Map<Unfinished, string[]>} */
  faults = new Map();
  /** The most that an army may cost, under a book that has points. @type {number | undefined} */
  pointsLimit;
  #takenOut = new TakenOut(find("#units-out", HTMLElement));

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
    find("#paste", HTMLElement).onclick = () => attempt(find("#pasted", HTMLElement), () => this.#addPasted());
  }

  /** @returns {Army} */
  get army() {
    return this.setup.armies[this.side];
  }

  /** @returns {Field[]} */
  get fields() {
    return fieldsIn(this.schema, `${this.setup.ground.rulebook}_unit`)
      .filter(({ path }) => path[0] !== "side")
      .toSorted((a, b) => placeInForm(a) - placeInForm(b));
  }

  /** @param {Unfinished[]} units @param {number} [side] @returns {void} */
  #add(units, side = this.side) {
    this.setup.add(side, units);
    this.choose(side, units[0]);
  }

  /** @returns {Promise<void>} */
  async #addPasted() {
    const sheet = find("#sheet", HTMLTextAreaElement);
    const button = find("#paste", HTMLButtonElement);
    // While the server answers, another side may be chosen, and a second click would add the units twice.
    const { side } = this;
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    sheet.readOnly = true;
    try {
      this.#add(await unitsIn(sheet.value, this.fields), side);
      sheet.value = "";
    } finally {
      button.ariaDisabled = null;
      sheet.readOnly = false;
    }
  }

  /** Offers to put back a unit that has been taken out, here or in another browser. @param {number} side @param {Unfinished} unit @param {number} [place] in its army @returns {void} */
  offerBack(side, unit, place = Infinity) {
    this.#takenOut.add(nameOf(unit), () => {
      const isTaken = this.setup.armies.some(({ units }) => units.some(({ id }) => id === unit.id));
      if (isTaken) delete unit.id;
      this.setup.add(side, [unit]);
      const { units } = this.setup.armies[side];
      // It was added last, and goes back to its old place.
      units.splice(place, 0, ...units.splice(-1));
      this.choose(side, unit);
    });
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
    // The chosen unit may have been taken out.
    const unit = army.units.find((each) => each === this.chosen);
    this.chosen = unit;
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

  /** Shows the parts that change as a unit is typed: the list of units, and their points. @returns {void} */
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
          const place = this.army.units.indexOf(unit);
          this.army.units.splice(place, 1);
          this.offerBack(this.side, unit, place);
          this.choose(this.side, this.chosen);
        }),
        ...(this.faults.get(unit) ?? []).map((fault) => make("span", { className: "error" }, fault)),
      );
    find("#units", HTMLElement).replaceChildren(...units.map(item));
    this.#showPoints();
  }

  /** @returns {void} */
  #showPoints() {
    const line = find("#points", HTMLElement);
    const { total, blanks } = this.setup.points(this.side);
    const limit = this.pointsLimit;
    const excess = total - (limit ?? Infinity);
    line.hidden = this.setup.ground.rulebook !== "ddwg";
    line.classList.toggle("error", excess > 0);
    line.textContent = [
      limit === undefined ? `${total} points.` : `${total} of ${limit} points.`,
      excess > 0 && `That is ${excess} too many.`,
      blanks > 0 && `${blanks} ${blanks === 1 ? "unit has" : "units have"} no points yet.`,
    ]
      .filter(Boolean)
      .join(" ");
  }
}
