// The slider under a map, and its button that plays the moves one after another.

import { attempt } from "../lib/forms.js";
import { find, make } from "../lib/page.js";

const MILLISECONDS_A_MOVE = 1300;

export class Replay {
  isPlaying = false;
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {(seq: number, isNext: boolean) => Promise<void>} show `isNext` if it follows the move shown before */
  constructor(show) {
    this.show = show;
    this.slider = find("#slider", HTMLInputElement);
    this.button = find("#play", HTMLButtonElement);
    this.counter = find("#slider-at", HTMLElement);
    this.trouble = make("output", {});
    /** The part that ends each move. @type {number[]} */
    this.stops = JSON.parse(this.slider.dataset.stops ?? "[]");
    this.shown = this.slider.valueAsNumber;
    this.slider.parentElement?.after(this.trouble);
    this.button.onclick = () => (this.isPlaying ? this.#pause() : this.#play());
    this.slider.addEventListener("input", (event) => {
      // Sliding is no typing, so the page goes on following the game.
      event.stopPropagation();
      this.#pause();
      this.#follow();
    });
  }

  /** @returns {number} */
  get seq() {
    return this.stops[this.slider.valueAsNumber];
  }

  /** Shows the move that the slider stands at, on a page that came without it. @returns {Promise<void>} */
  begin() {
    this.shown = NaN;
    return this.#follow();
  }

  /** @param {number} seq @returns {Promise<void>} */
  goTo(seq) {
    this.#pause();
    this.slider.valueAsNumber = this.stops.indexOf(seq);
    return this.#follow();
  }

  /** @returns {void} */
  #pause() {
    clearTimeout(this.#timer);
    this.isPlaying = false;
    this.button.textContent = "Play";
    delete document.body.dataset.playing;
  }

  /** @returns {void} */
  #play() {
    this.isPlaying = true;
    this.button.textContent = "Pause";
    document.body.dataset.playing = "true";
    this.#step(this.slider.valueAsNumber === this.stops.length - 1 ? 0 : this.slider.valueAsNumber + 1);
  }

  /** @param {number} stop @returns {Promise<void>} */
  async #step(stop) {
    this.slider.valueAsNumber = stop;
    await this.#follow();
    if (stop === this.stops.length - 1 || this.trouble.hasChildNodes()) this.#pause();
    clearTimeout(this.#timer);
    if (this.isPlaying) this.#timer = setTimeout(() => this.#step(stop + 1), MILLISECONDS_A_MOVE);
  }

  /** One request at a time, and then one for wherever the slider has got to. @returns {Promise<void>} */
  #follow() {
    this.slider.ariaValueText = `Move ${this.seq} of ${this.stops.at(-1)}`;
    this.counter.textContent = this.slider.ariaValueText;
    const catchUp = async () => {
      while (this.shown !== this.slider.valueAsNumber) {
        const wanted = this.slider.valueAsNumber;
        await this.show(this.stops[wanted], wanted === this.shown + 1);
        this.shown = wanted;
      }
    };
    this.#loading ??= attempt(this.trouble, catchUp, () => this.#follow()).finally(() => (this.#loading = undefined));
    return this.#loading;
  }
}
