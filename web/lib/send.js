// Checks a move's files as they are chosen, then signs and sends them.

import { get, partsOf, post, request } from "./api.js";
import { attempt, onSubmit } from "./forms.js";
import { all, find, go, instant, make } from "./page.js";
import { gatherFiles } from "./drop.js";
import { offerSavesFolder } from "./saves-folder.js";
import { askToKeepKey, publicKey, sha256, sign } from "./signing.js";

/** Announces "checked" with how the side would stand, "refused" with a problem, and "sent". */
export class Sender extends EventTarget {
  /** @type {HeldFile[]} */
  files = [];
  /** Puts files in the drop zone. @type {(files: HeldFile[]) => void} */
  hold = () => {};
  /** The page to show once the files are sent, if not the game's. @type {string | undefined} */
  returnsTo;
  /** The same move, sent again, is then the same dispatch, and cannot be played twice. */
  #nonce = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** The hashes of the dispatches that got no answer. @type {string[]} */
  #unanswered = [];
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
      this.hold = gatherFiles(zone, (files) => {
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

  /** @param {HeldFile[]} [files] @returns {Promise<FormData>} */
  async #parts(files = this.files) {
    const [chosen, { game, side, head }] = [new FormData(this.form), this.form.dataset];
    const dispatch = JSON.stringify({
      game,
      side,
      previous: head,
      files: await Promise.all(files.map(async ({ name, bytes }) => ({ name, sha256: await sha256(bytes) }))),
      note: chosen.get("note") || undefined,
      nonce: this.#nonce,
      custody: chosen.has("custody") || undefined,
      next: chosen.has("again") ? side : undefined,
      confirm: chosen.has("confirm") ? chosen.getAll("confirm") : undefined,
    });
    const parts = partsOf(files);
    parts.append("dispatch", dispatch);
    return parts;
  }

  /** What the server would make of these files. @param {HeldFile[]} files @returns {Promise<any>} */
  async dryRun(files) {
    await publicKey();
    return post(`/games/${this.form.dataset.game}/check`, await this.#parts(files));
  }

  /** @returns {Promise<void>} */
  async check() {
    const number = ++this.#checks;
    const buttons = all(":scope > button", HTMLButtonElement, this.form);
    for (const each of buttons) each.disabled = true;
    const work = async () => {
      if (this.files.length === 0) return this.checked.replaceChildren();
      const reply = await this.dryRun(this.files).catch((error) => error);
      if (number !== this.#checks) return;
      // The server has escaped everything in it.
      this.checked.innerHTML = reply.html ?? "";
      if (reply instanceof Error) {
        // A page that shows the trouble in its own way says so by cancelling this.
        if (this.dispatchEvent(new CustomEvent("refused", { detail: reply, cancelable: true }))) throw reply;
        return;
      }
      this.#offerGuesses(reply.position?.assumed ?? [], reply.position?.assumed_in_words ?? []);
      for (const each of buttons) [each.disabled, each.dataset.confirm] = [false, reply.question ?? ""];
      this.dispatchEvent(new CustomEvent("checked", { detail: reply.position }));
    };
    await attempt(find(":scope > output", HTMLElement, this.form), work, () => this.check());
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
    askToKeepKey();
    // A browser may have dropped its key and kept its cookie. The new key then takes the old one's place.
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

  /** The receipt of an earlier try, if that arrived after all. @returns {Promise<Receipt | undefined>} */
  async #earlierReceipt() {
    /** @type {{receipt?: Receipt}[]} */
    const turns = this.#unanswered.length > 0 ? await get(`/api/v1/games/${this.form.dataset.game}/turns`) : [];
    return turns.find(({ receipt }) => this.#unanswered.includes(receipt?.dispatch_sha256 ?? ""))?.receipt;
  }

  /** @returns {Promise<void>} */
  async #send() {
    document.body.dataset.sending = "true";
    const parts = await this.signed();
    const hash = await sha256(new TextEncoder().encode(String(parts.get("dispatch"))).buffer);
    /** @type {Receipt} */
    const receipt = await post(`/api/v1/games/${this.form.dataset.game}/turns`, parts).catch(async (error) => {
      if (error.isPassing) this.#unanswered.push(hash);
      return (error.status === 409 && (await this.#earlierReceipt())) || Promise.reject(error);
    });
    const isAsShown = receipt.dispatch_sha256 === hash;
    const hashes = await Promise.all(this.files.map(({ bytes }) => sha256(bytes)));
    this.dispatchEvent(new CustomEvent("sent", { detail: isAsShown ? hashes : [] }));
    const report = `/games/${receipt.game}/moves/${receipt.seq}`;
    const html = await request(`${report}/report`).catch(() => "");
    const found = new DOMParser().parseFromString(html, "text/html").querySelector(".summary")?.textContent;
    const message = [
      `Your turn is safe. The arbiter took it as move ${receipt.seq} on ${instant(new Date(receipt.time))}, and has signed a receipt.`,
      !isAsShown && "Your first try had arrived after all, so what you changed since then was not sent.",
      found && `The report says: ${found}`,
    ];
    const next = this.returnsTo ?? (location.pathname === "/" ? "/" : `/games/${receipt.game}`);
    go(next, message.filter(Boolean).join(" "), { href: `${report}#move`, text: "Read the report" });
  }
}

export const senders = all("form.send", HTMLFormElement).map((form) => new Sender(form));
for (const sender of senders) {
  for (const panel of all(".folder", HTMLElement, sender.form)) offerSavesFolder(sender, panel);
}
