// Flat-topped hexes of radius 1, with even columns half a hex lower.

export const TALL = Math.sqrt(3);

/** The corners that a unit can face, clockwise from east. */
export const FACINGS = ["e", "se", "sw", "w", "nw", "ne"];

/** @param {Point} hex @returns {Point} */
export const centre = ([x, y]) => [1 + 1.5 * x, TALL * (y + (x % 2 ? 0.5 : 1))];

/** A point at `sixths` of a turn clockwise from east. @param {Point} from @param {number} sixths @param {number} [length] @returns {Point} */
export const towards = ([x, y], sixths, length = 1) => [
  x + length * Math.cos((sixths * Math.PI) / 3),
  y + length * Math.sin((sixths * Math.PI) / 3),
];

/** @param {Point} point @returns {Point} */
export function hexAt([px, py]) {
  const column = Math.floor((px - 1) / 1.5);
  const near = [column, column + 1].map(
    (x) => /** @type {Point} */ ([x, Math.round(py / TALL - (x % 2 ? 0.5 : 1)) || 0]),
  );
  const [first, second] = near.map(centre).map(([x, y]) => Math.hypot(x - px, y - py));
  return near[first <= second ? 0 : 1];
}

/** @param {CanvasPath} path @param {Point} hex @returns {void} */
export function outline(path, hex) {
  const [x, y] = centre(hex);
  path.moveTo(x + 1, y);
  for (let corner = 1; corner <= 6; corner++) path.lineTo(...towards([x, y], corner));
}

/** In coordinates where the same offset is the same direction from any hex. @param {Point} hex @returns {Point} */
const skewed = ([x, y]) => [x, y - Math.ceil(x / 2)];

/** Where `hex` comes to when it is carried as `from` is to `to`. @param {Point} hex @param {Point} from @param {Point} to @returns {Point} */
export function carried(hex, from, to) {
  const [x, y] = [0, 1].map((axis) => skewed(hex)[axis] + skewed(to)[axis] - skewed(from)[axis]);
  return [x, y + Math.ceil(x / 2)];
}

/** @param {Point} hex @returns {Point[]} */
export const neighbours = (hex) => FACINGS.map((_, side) => hexAt(towards(centre(hex), side + 0.5, TALL)));
