// Drawing terrain by picking its corners, and the list of what has been drawn.

import { capital, find, make, textButton } from "../lib/page.js";
import { LINE_KINDS } from "./deployment.js";
import { TakenOut } from "./taken-out.js";

export class TerrainForm {
  #takenOut = new TakenOut(find("#features-out", HTMLElement));

  /** @param {import("./deployment.js").Deployment} map @param {Schema} schema @param {() => void} changed */
  constructor(map, schema, changed) {
    this.map = map;
    this.kinds = schema.$defs?.Terrain.enum ?? [];
    this.changed = changed;
    this.kind = find("#kind", HTMLSelectElement);
    find("#draw", HTMLElement).onclick = () => this.#sketch(!map.sketch);
    find("#finish", HTMLElement).onclick = () => this.#finish();
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.#sketch(false));
    this.#sketch(false);
  }

  /** @param {boolean} isDrawing @returns {void} */
  #sketch(isDrawing) {
    const [kind] = this.kind.value.split(" ");
    const is_line = LINE_KINDS.includes(kind);
    this.map.sketch = isDrawing ? { kind, name: null, is_line, points: [] } : undefined;
    this.kind.disabled = isDrawing;
    find("#finish", HTMLElement).hidden = !isDrawing;
    find("#draw", HTMLElement).textContent = isDrawing ? "Cancel" : "Draw it";
    find("#prompt", HTMLElement).textContent = isDrawing
      ? `Pick ${is_line ? "two or more points along it" : "three or more corners"}, then press "Finish it".`
      : "Drag a unit to deploy it. Its facing is in its form.";
    this.map.draw();
  }

  /** @returns {void} */
  #finish() {
    const { sketch, setup } = this.map;
    if (!sketch || sketch.points.length < (sketch.is_line ? 2 : 3)) return;
    const name = find("#feature-name", HTMLInputElement);
    const [kind, side] = this.kind.value.split(" ");
    if (side) (setup.armies[Number(side)].list ??= {}).deployment = sketch.points;
    else setup.terrain.push({ kind, name: name.value.trim() || undefined, points: sketch.points });
    name.value = "";
    this.#sketch(false);
    this.changed();
  }

  /** @returns {void} */
  show() {
    const { ground, terrain } = this.map.setup;
    const chosen = this.kind.value || "woods";
    /** @type {string[]} */
    const deploying = ground.rulebook === "ddwg" ? ground.sides : [];
    this.kind.replaceChildren(
      ...this.kinds.map((kind) => new Option(capital(kind), kind)),
      ...deploying.map((name, side) => new Option(`Deployment area: ${name}`, `deployment ${side}`)),
    );
    this.kind.value = chosen;
    this.kind.selectedIndex = Math.max(0, this.kind.selectedIndex);
    const item = (/** @type {Unfinished} */ { kind, name, points }, /** @type {number} */ index) =>
      make(
        "li",
        {},
        `${name ? `${name} (${kind})` : capital(String(kind))}, from ${points?.[0]}`,
        textButton("Take out", () => {
          const [feature] = terrain.splice(index, 1);
          this.#takenOut.add(name ?? capital(String(kind)), () => {
            this.map.setup.terrain.splice(index, 0, feature);
            this.changed();
          });
          this.changed();
        }),
      );
    find("#features", HTMLElement).replaceChildren(...terrain.map(item));
  }
}
