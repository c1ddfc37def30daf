// An army pasted from a spreadsheet: a row of headings, then a row for each unit.

import { parsed, plain, setAt } from "./fields.js";

/** Other headings that people use. @type {Record<string, string>} */
const SYNONYMS = { unit: "name", figures: "strength", type: "arm", bases: "stands" };

/** A spreadsheet copies cells with tabs between them, and quotes a cell that has a line break. @param {string} text @param {string} divider @returns {string[][]} */
function rowsOf(text, divider) {
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${divider}\\n]*))(${divider}|\\n)`, "gy");
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, bare, end] of `${text.replace(/\r\n?/g, "\n")}\n`.matchAll(cell)) {
    rows[rows.length - 1].push((bare ?? quoted.replaceAll('""', '"')).replace(/\s+/g, " ").trim());
    if (end === "\n") rows.push([]);
  }
  return rows;
}

/** All the units, or else it throws with every fault. @param {string} text @param {Field[]} fields @returns {Unfinished[]} */
export function unitsIn(text, fields) {
  const fieldOf = (/** @type {string} */ heading) => {
    const name = SYNONYMS[plain(heading)] ?? plain(heading);
    return fields.find(({ label, path }) => [label, path.join("")].map(plain).includes(name));
  };
  const isUnit = (/** @type {string[]} */ cells) =>
    !/^((sub)?totals?|sum|summe|```\w*)?:?$/i.test(cells.find(Boolean) ?? "");
  // The divider is the one that parts the headings, since a unit's name may hold any of them.
  const hasHeadings = (/** @type {string} */ each) => rowsOf(text, each).some((cells) => cells.some(fieldOf));
  const divider = ["\t", ";", ","].find(hasHeadings) ?? "\t";
  const filled = [...rowsOf(text, divider).entries()].filter(([, cells]) => isUnit(cells));
  // A title may stand above the headings.
  const start = filled.findIndex(([, cells]) => cells.some(fieldOf));
  const [top, ...rows] = start < 0 ? [] : filled.slice(start);
  if (rows.length === 0) throw new Error("Paste a row of headings, and under it a row for each unit.");
  const headings = top[1];
  const columns = headings.map(fieldOf);
  /** @type {Set<string>} */
  const faults = new Set();
  const units = rows.map(([row, cells]) => {
    /** @type {Unfinished} */
    const unit = {};
    for (const [column, cell] of [...cells.entries()].filter(([, cell]) => cell)) {
      const field = columns[column];
      try {
        if (!field)
          faults.add(`Column ${column + 1}: this book has no field "${headings[column] ?? ""}", so leave it out.`);
        else if (columns.indexOf(field) !== column) faults.add(`Two columns are headed "${field.label}".`);
        else setAt(unit, field.path, parsed(field, cell));
      } catch (error) {
        faults.add(`Row ${row + 1}, ${headings[column]}: ${/** @type {Error} */ (error).message}.`);
      }
    }
    return unit;
  });
  if (faults.size > 0) throw new Error(["No unit was added.", ...faults].join("\n"));
  return units;
}
