// An army pasted from a spreadsheet: a row of headings, then a row for each unit.

import { post } from "../lib/api.js";
import { parsed, plain, setAt } from "./fields.js";

/** @typedef {{line: number, cells: string[]}} SheetRow */

/** Other headings that people use. @type {Record<string, string>} */
const SYNONYMS = { unit: "name", figures: "strength", type: "arm", bases: "stands" };
/** The first words of a row that is no unit: a total, or the fence of a block of code. */
const NOT_A_UNIT = /^((sub)?totals?|sum|summe|```\w*):?$/i;

/** Each field, by every heading that may stand over it. @param {Field[]} fields @returns {Map<string, Field>} */
function byHeading(fields) {
  /** @type {Map<string, Field>} */
  const found = new Map();
  // Where two fields could have one heading, the earlier gets it.
  for (const field of fields.toReversed()) {
    found.set(plain(field.label), field);
    found.set(plain(field.path.join("")), field);
  }
  for (const [synonym, heading] of Object.entries(SYNONYMS)) {
    const field = found.get(heading);
    if (field) found.set(synonym, field);
  }
  return found;
}

/** The server finds the cells, by the headings that it is told to expect. @param {string} text @param {string[]} headings @returns {Promise<SheetRow[]>} */
function rowsOf(text, headings) {
  const query = new URLSearchParams({ headings: headings.join(",") });
  return post(`/api/v1/army-sheets?${query}`, new Blob([text]));
}

/**
 * One row as a unit. What is wrong with it is added to `faults`.
 * @param {SheetRow} row @param {string[]} headings @param {(Field | undefined)[]} columns the field under each heading
 * @param {Set<string>} faults @returns {Unfinished}
 */
function unitIn({ line, cells }, headings, columns, faults) {
  /** @type {Unfinished} */
  const unit = {};
  for (const [column, cell] of cells.entries()) {
    if (!cell) continue;
    const field = columns[column];
    if (!field) {
      faults.add(`Column ${column + 1}: this book has no field "${headings[column] ?? ""}", so leave it out.`);
    } else if (columns.indexOf(field) !== column) {
      faults.add(`Two columns are headed "${field.label}".`);
    } else {
      try {
        setAt(unit, field.path, parsed(field, cell));
      } catch (error) {
        faults.add(`Row ${line}, ${headings[column]}: ${/** @type {Error} */ (error).message}.`);
      }
    }
  }
  return unit;
}

/** All the units, or else it throws with every fault. @param {string} text @param {Field[]} fields @returns {Promise<Unfinished[]>} */
export async function unitsIn(text, fields) {
  const known = byHeading(fields);
  const fieldUnder = (/** @type {string} */ heading) => known.get(plain(heading));
  const allRows = await rowsOf(text, [...known.keys()]);
  const rows = allRows.filter(({ cells }) => !NOT_A_UNIT.test(cells.find(Boolean) ?? ""));
  // A title may stand above the headings.
  const start = rows.findIndex(({ cells }) => cells.some(fieldUnder));
  if (start < 0 || start === rows.length - 1)
    throw new Error("Paste a row of headings, and under it a row for each unit.");

  const headings = rows[start].cells;
  const columns = headings.map(fieldUnder);
  /** @type {Set<string>} */
  const faults = new Set();
  const units = rows.slice(start + 1).map((row) => unitIn(row, headings, columns, faults));
  if (faults.size > 0) throw new Error(["No unit was added.", ...faults].join("\n"));
  return units;
}
