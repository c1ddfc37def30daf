// Finds a command or a unit by its name, or by the names of what it belongs to as well.

/** Without case, accents, apostrophes or other marks. @param {string} text @returns {string[]} */
export const wordsOf = (text) =>
  text
    .normalize("NFD")
    .replace(/[\p{M}'‘’`´]/gu, "")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);

/** A number must be whole, so that "4e" does not find "14e", nor "1" find "12". @param {string} word @param {string} typed @returns {boolean} */
function fits(word, typed) {
  const number = /^\d+/.exec(typed)?.[0];
  return number ? word.startsWith(typed) && /^\d+/.exec(word)?.[0] === number : word.includes(typed);
}

/** How many of the words typed, from the first, stand in a row in a name. @param {string[]} name @param {string[]} typed @returns {number} */
function longestRun(name, typed) {
  const runs = name.map((_, start) => {
    let length = 0;
    while (length < typed.length && start + length < name.length && fits(name[start + length], typed[length])) length++;
    return length;
  });
  return Math.max(0, ...runs);
}

/** Into how few runs the words typed must be cut, for each to be in one of the names. @param {string[][]} names @param {string[]} typed @returns {number} */
function runsNeeded(names, typed) {
  if (typed.length === 0) return 0;
  const length = Math.max(0, ...names.map((name) => longestRun(name, typed)));
  return length === 0 ? Infinity : 1 + runsNeeded(names, typed.slice(length));
}

/**
 * Those that fit best. "4e Division 2e Brigade" is two runs of that brigade's names, and four of those of the 2e
 * Division's 4e Brigade, so it finds only the first.
 * @template {{names: string[]}} T
 * @param {T[]} entries each with its names, from its army's down to its own @param {string} text @returns {T[]}
 */
export function search(entries, text) {
  const typed = wordsOf(text);
  if (typed.length === 0) return [];
  /** @type {Map<string, string[]>} */
  const known = new Map();
  const words = (/** @type {string} */ name) => known.get(name) ?? known.set(name, wordsOf(name)).get(name) ?? [];
  const scored = entries.map((entry) => {
    const names = entry.names.map(words);
    const runs = runsNeeded(names, typed);
    // What is found only through the command above it is listed with that command.
    const isOwn = runs < runsNeeded(names.slice(0, -1), typed) || runs === runsNeeded(names.slice(-1), typed);
    return { entry, runs: isOwn ? runs : Infinity };
  });
  const fewest = scored.reduce((least, { runs }) => Math.min(least, runs), Infinity);
  return fewest === Infinity ? [] : scored.filter(({ runs }) => runs === fewest).map(({ entry }) => entry);
}
