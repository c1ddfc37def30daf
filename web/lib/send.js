// Checks a move's files as they are chosen, then signs and sends them.

import { Problem, all, attempt, find, go, instant, make, onSubmit, post } from "./api.js";
import { gatherFiles } from "./drop.js";
import { publicKey, sha256, sign } from "./signing.js";

export class Sender extends EventTarget {
  /** @type {import("./drop.js").Held[]} */
  files = [];
  /** Kept while there has been no answer, so that trying again cannot play twice. @type {FormData | undefined} */
  #unanswered;
  #checks = 0;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    super();
    this.form = form;
    this.checked = find(".checked", HTMLElement, form);
    form.addEventListener(
      "change",
      ({ target }) => target instanceof HTMLInputElement && target.type === "checkbox" && this.check(),
    );
    for (const zone of all(".drop", HTMLElement, form)) {
      gatherFiles(zone, (files) => {
        this.files = files;
        this.check();
      });
    }
    onSubmit(form, (output, by) =>
      by?.dataset.seal
        ? this.#seal(output, by.dataset.seal)
        : this.#send().finally(() => delete document.body.dataset.sending),
    );
  }

  /** @returns {Promise<FormData>} */
  async #parts() {
    const [chosen, { game, side, head }] = [new FormData(this.form), this.form.dataset];
    const dispatch = JSON.stringify({
      game,
      side,
      previous: head,
      files: await Promise.all(this.files.map(async ({ name, bytes }) => ({ name, sha256: await sha256(bytes) }))),
      note: chosen.get("note") || undefined,
      nonce: crypto.randomUUID(),
      custody: chosen.has("custody") || undefined,
      next: chosen.has("again") ? side : undefined,
      confirm: chosen.has("confirm") ? chosen.getAll("confirm") : undefined,
    });
    const parts = new FormData();
    parts.append("dispatch", dispatch);
    for (const { name, bytes } of this.files) parts.append("file", new Blob([bytes]), name);
    return parts;
  }

  /** Announces "checked", with how the side would stand. @returns {Promise<void>} */
  async check() {
    const [number, buttons] = [++this.#checks, all(":scope > button", HTMLButtonElement, this.form)];
    this.#unanswered = undefined;
    for (const each of buttons) each.disabled = true;
    const output = find(":scope > output", HTMLElement, this.form);
    await attempt(output, async () => {
      if (this.files.length === 0) return this.checked.replaceChildren();
      await publicKey();
      const reply = await post(`/games/${this.form.dataset.game}/check`, await this.#parts()).catch((error) => error);
      if (number !== this.#checks) return;
      // The server has escaped everything in it.
      this.checked.innerHTML = reply.html ?? "";
      if (reply instanceof Error) throw reply;
      this.#offerGuesses(reply.position?.assumed ?? [], reply.position?.assumed_in_words ?? []);
      for (const each of buttons) [each.disabled, each.dataset.confirm] = [false, reply.question ?? ""];
      this.dispatchEvent(new CustomEvent("checked", { detail: reply.position }));
    });
  }

  /** @param {string[]} assumed @param {string[]} inWords @returns {void} */
  #offerGuesses(assumed, inWords) {
    const list = find(".guesses", HTMLElement, this.form);
    if (list.hasChildNodes() || assumed.length === 0) return;
    list.append(make("p", { className: "quiet" }, "The arbiter had to guess these. Tick each that is true."));
    for (const [index, value] of assumed.entries()) {
      const box = make("input", { type: "checkbox", name: "confirm", value });
      list.append(make("label", { className: "tick" }, box, inWords[index]));
    }
  }

  /** @returns {Promise<FormData>} */
  async signed() {
    const parts = await this.#parts();
    // A browser may have dropped its key and kept its cookie.
    await post("/api/v1/me/keys", { add: await publicKey() });
    parts.append("signature", await sign(String(parts.get("dispatch"))));
    return parts;
  }

  /** Saves the signed turn as one attachment. @param {HTMLElement} output @param {string} address @returns {Promise<void>} */
  async #seal(output, address) {
    const parts = await this.signed();
    const sizes = this.files.map(({ bytes }) => bytes.byteLength);
    const heading = JSON.stringify({
      format: 1,
      dispatch: parts.get("dispatch"),
      signature: parts.get("signature"),
      sizes,
    });
    const bytes = new Uint8Array(
      await new Blob([heading, "\n", ...this.files.map((file) => file.bytes)]).arrayBuffer(),
    );
    const lines = [];
    for (let start = 0; start < bytes.length; start += 48)
      lines.push(btoa(String.fromCharCode(...bytes.subarray(start, start + 48))));
    const text = ["-----BEGIN ARBITER TURN-----", ...lines, "-----END ARBITER TURN-----", ""].join("\n");
    make("a", { href: URL.createObjectURL(new Blob([text])), download: "sealed-turn.txt" }).click();
    output.className = "notice";
    output.textContent = `Nothing has been sent yet. Attach sealed-turn.txt to a mail to ${address}, and never to your opponent.`;
  }

  /** @returns {Promise<void>} */
  async #send() {
    document.body.dataset.sending = "true";
    this.#unanswered ??= await this.signed();
    const receipt = await post(`/api/v1/games/${this.form.dataset.game}/turns`, this.#unanswered).catch((error) => {
      if (error instanceof Problem && error.status && error.status < 500) this.#unanswered = undefined;
      throw error;
    });
    this.dispatchEvent(new Event("sent"));
    const next = location.pathname === "/" ? "/" : `/games/${receipt.game}`;
    go(
      next,
      `Your turn is safe. The arbiter took it as move ${receipt.seq} on ${instant(new Date(receipt.time))}, and has signed a receipt.`,
    );
  }
}

export const senders = all("form.send", HTMLFormElement).map((form) => new Sender(form));
