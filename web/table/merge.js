// Brings two people's changes to one part of a set-up together, so that neither erases the other's.

/** @type {(one: unknown, two: unknown) => boolean} */
export const isSame = (one, two) => JSON.stringify(one) === JSON.stringify(two);

/** @type {(value: unknown) => boolean} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {Unfinished} unit @returns {string} */
export const nameOf = (unit) => unit.name ?? unit.id ?? "A unit with no id";

/** Two units may have one id while it is being typed, so each key ends in a count. @param {Unfinished[]} [units] @returns {Map<string, Unfinished>} */
function byId(units = []) {
  const keyed = new Map();
  for (const unit of units) {
    let count = 0;
    while (keyed.has(`${unit.id} ${count}`)) count++;
    keyed.set(`${unit.id} ${count}`, unit);
  }
  return keyed;
}

/** Changes what is here in place, since the open form is bound to it. `base` is what both people started from. */
export class Merge {
  /** A sentence for each field that both changed. The change that reached the server first is kept. @type {string[]} */
  clashes = [];
  /** The units that the other person took out. @type {Unfinished[]} */
  removed = [];

  /** @param {Unfinished} base @param {Unfinished} here @param {Unfinished} there @param {string} owner names it @returns {void} */
  fields(base, here, there, owner) {
    for (const name of new Set([base, here, there].flatMap(Object.keys))) {
      const [was, mine, theirs] = [base[name], here[name], there[name]];
      if (isSame(theirs, was) || isSame(theirs, mine)) continue;
      if (name === "units") {
        here.units = this.#units(was, mine, theirs);
      } else if (isObject(mine) && isObject(theirs)) {
        this.fields(was ?? {}, mine, theirs, owner);
      } else {
        if (!isSame(mine, was)) this.#clash(owner, name, mine);
        if (theirs === undefined) delete here[name];
        else here[name] = theirs;
      }
    }
  }

  /** @param {string} owner @param {string} field @param {unknown} mine @returns {void} */
  #clash(owner, field, mine) {
    const yours = typeof mine === "string" || typeof mine === "number" ? `, ${mine},` : "";
    const words = field.replaceAll("_", " ");
    this.clashes.push(`${owner}: somebody else changed "${words}" just before you, so yours${yours} was not kept.`);
  }

  /** @param {Unfinished[] | undefined} base @param {Unfinished[] | undefined} here @param {Unfinished[] | undefined} there @returns {Unfinished[]} */
  #units(base, here, there) {
    const [was, mine, theirs] = [base, here, there].map(byId);
    const units = [];
    // A unit that one changed and the other took out is kept.
    for (const [key, unit] of theirs) {
      const [old, own] = [was.get(key), mine.get(key)];
      if (own && old) this.fields(old, own, unit, nameOf(own));
      if (own && (old || isSame(own, unit))) units.push(own);
      else if (!isSame(unit, old)) units.push(unit);
    }
    for (const [key, own] of mine) {
      if (units.includes(own)) continue;
      if (isSame(own, was.get(key))) {
        this.removed.push(own);
        continue;
      }
      // Both added a unit, and each was given the next free id.
      if (theirs.has(key))
        while ([...units, ...mine.values()].some((each) => each !== own && each.id === own.id)) own.id += "b";
      units.push(own);
    }
    return units;
  }
}
