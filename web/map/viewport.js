// A canvas that pans and zooms by mouse, touch or keys. It knows nothing of what it shows.

/** Pixels to a unit of the board, which is a hex's radius. */
const CLOSEST = 70;
/** A press that wanders less than this is a click. */
const SLOP = 6;
/** Pixels left clear round what is fitted, for its symbols and the map's buttons. */
const RIM = 28;
/** A narrower window has no room beside the map, so there the wheel must always scroll the page. */
const WIDE = "(min-width: 62rem)";

export class Viewport {
  scale = 20;
  /** @type {Point} */
  middle = [0, 0];
  /** The middle of what was last fitted. Near the board's edge it is not the middle of the view. @type {Point} */
  aim = [0, 0];
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  #travelled = 0;
  #isStale = false;
  /** If something at a point can be dragged, gives what moves it. @type {(point: Point) => ((to: Point) => void) | undefined} */
  grab = () => undefined;
  /** @type {((to: Point) => void) | undefined} */
  #held;
  /** Says how to move the map, when a gesture has scrolled the page instead. @type {(text: string) => void} */
  hint = () => {};
  /** A fit that was asked for while the canvas was hidden, and so had no size. @type {(() => void) | undefined} */
  #pendingFit;

  /**
   * @param {HTMLCanvasElement} canvas @param {Box} bounds
   * @param {(pen: CanvasRenderingContext2D, seen: Box, scale: number) => void} paint @param {(point: Point) => void} pick
   */
  constructor(canvas, bounds, paint, pick) {
    this.canvas = canvas;
    this.bounds = bounds;
    this.paint = paint;
    new ResizeObserver(() => (this.#pendingFit ? this.#pendingFit() : this.redraw())).observe(canvas);
    canvas.addEventListener(
      "wheel",
      (event) => {
        const isInUse = document.activeElement === canvas && matchMedia(WIDE).matches;
        if (!event.ctrlKey && !event.metaKey && !isInUse) return this.hint("Hold Ctrl and scroll to zoom the map");
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), this.#under(event));
      },
      { passive: false },
    );
    // The style sheet lets one finger scroll the page. Two, or one that holds a piece, are for the map.
    const keepTouch = (/** @type {TouchEvent} */ event) =>
      (event.touches.length > 1 || this.#held) && event.cancelable && event.preventDefault();
    canvas.addEventListener("touchmove", keepTouch, { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#travelled = this.#pointers.size * SLOP;
      this.#held = this.#pointers.size === 0 ? this.grab(this.#under(event)) : undefined;
      this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("pointercancel", (event) => {
      this.#pointers.delete(event.pointerId);
      this.hint("Use two fingers to move the map");
    });
    canvas.addEventListener("pointerup", (event) => {
      if (this.#pointers.delete(event.pointerId) && this.#travelled < SLOP) pick(this.#under(event));
    });
  }

  /** @param {{clientX: number, clientY: number}} event @returns {Point} */
  #under({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return [
      this.middle[0] + (clientX - left - width / 2) / this.scale,
      this.middle[1] + (clientY - top - height / 2) / this.scale,
    ];
  }

  /** The part of the board that lies under something on the page. @param {Element} element @returns {Box} */
  coveredBy(element) {
    const box = element.getBoundingClientRect();
    const [left, top] = this.#under({ clientX: box.left, clientY: box.top });
    return { left, top, right: left + box.width / this.scale, bottom: top + box.height / this.scale };
  }

  /** @param {PointerEvent} event @returns {void} */
  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    const [dx, dy] = [event.clientX - last[0], event.clientY - last[1]];
    const other = [...this.#pointers.values()].find((point) => point !== last);
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    this.#travelled += Math.hypot(dx, dy);
    if (this.#held) return this.#travelled < SLOP ? undefined : this.#held(this.#under(event));
    const share = this.scale * this.#pointers.size;
    this.middle = [this.middle[0] - dx / share, this.middle[1] - dy / share];
    const spread = (/** @type {number} */ x, /** @type {number} */ y) =>
      other ? Math.hypot(x - other[0], y - other[1]) || 1 : 1;
    this.zoom(spread(event.clientX, event.clientY) / spread(...last));
  }

  /** @param {Box} box @param {number} rim @returns {number} */
  #fitting({ left, top, right, bottom }, rim) {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.min((clientWidth - 2 * rim) / (right - left), (clientHeight - 2 * rim) / (bottom - top));
  }

  /** @param {number} factor @param {Point} [fixed] @returns {void} */
  zoom(factor, fixed = this.middle) {
    const scale = Math.min(CLOSEST, Math.max(this.#fitting(this.bounds, RIM), this.scale * factor));
    const { left, top, right, bottom } = this.bounds;
    const [x, y] = [0, 1].map((axis) => fixed[axis] + ((this.middle[axis] - fixed[axis]) * this.scale) / scale);
    // The board is kept in the frame, or centred if it is smaller.
    const within = (/** @type {number[]} */ [value, low, high, pixels]) => {
      const margin = Math.min((pixels / 2 - 2 * RIM) / scale, (high - low) / 2);
      return Math.min(high - margin, Math.max(low + margin, value));
    };
    this.middle = [
      within([x, left, right, this.canvas.clientWidth]),
      within([y, top, bottom, this.canvas.clientHeight]),
    ];
    this.scale = scale;
    this.redraw();
  }

  /** @param {Point[]} points @param {number} margin @param {number} [closest] @returns {void} */
  fit(points, margin, closest = CLOSEST / 2) {
    this.#pendingFit = this.canvas.clientWidth === 0 ? () => this.fit(points, margin, closest) : undefined;
    if (this.#pendingFit) return;
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const box =
      points.length === 0
        ? this.bounds
        : {
            left: Math.min(...xs) - margin,
            right: Math.max(...xs) + margin,
            top: Math.min(...ys) - margin,
            bottom: Math.max(...ys) + margin,
          };
    this.aim = this.middle = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
    this.scale = Math.min(closest, this.#fitting(box, points.length === 0 ? 0 : RIM));
    this.zoom(1);
  }

  /** @returns {Box} */
  get seen() {
    const [[x, y], across, down] = [
      this.middle,
      this.canvas.clientWidth / 2 / this.scale,
      this.canvas.clientHeight / 2 / this.scale,
    ];
    return { left: x - across, right: x + across, top: y - down, bottom: y + down };
  }

  /** Brings a point into view. @param {Point} point @returns {void} */
  reach([x, y]) {
    const { left, top, right, bottom } = this.seen;
    if (x < left + 1 || x > right - 1 || y < top + 1 || y > bottom - 1) this.middle = [x, y];
    this.zoom(1);
  }

  /** @returns {void} */
  redraw() {
    if (this.#isStale) return;
    this.#isStale = true;
    requestAnimationFrame(() => {
      this.#isStale = false;
      const { canvas, seen } = this;
      const [pen, zoom] = [canvas.getContext("2d"), this.scale * devicePixelRatio];
      [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
      pen?.setTransform(zoom, 0, 0, zoom, -seen.left * zoom, -seen.top * zoom);
      if (pen) this.paint(pen, seen, this.scale);
    });
  }
}
