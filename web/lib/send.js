// Checks a move's files as they are chosen, then signs and sends them.

import { get, partsOf, post, request } from "./api.js";
import { attempt, onSubmit } from "./forms.js";
import { all, button, find, go, instant, make } from "./page.js";
import { gatherFiles } from "./drop.js";
import { offerSavesFolder } from "./saves-folder.js";
import { askToKeepKey, publicKey, sha256, sign } from "./signing.js";
import { Unsent } from "./unsent.js";

/** Announces "checked" with how the side would stand, "cleared" when no file stands checked, "refused" with a problem, and "sent". */
export class Sender extends EventTarget {
  /** @type {HeldFile[]} */
  files = [];
  /** How the side would stand after these files, once they have been checked. @type {Situation | undefined} */
  position;
  /** @type {(files: HeldFile[]) => void} */
  #putInZone = () => {};
  /** Those that would be lost to a reload. A file that was found in a folder is found again. @type {HeldFile[]} */
  #dropped = [];
  /** What the last check showed. */
  #shown = "";
  /** The page to show once the files are sent, if not the game's. @type {string | undefined} */
  returnsTo;
  /** The same move, sent again, is then the same dispatch, and cannot be played twice. */
  #nonce = crypto.getRandomValues(new Uint32Array(4)).join("-");
  /** The hashes of the dispatches that got no answer. @type {string[]} */
  #unanswered = [];
  #checks = 0;
  /** All that sending would have ended when the last check was made. @type {string[]} */
  #atStake = [];

  /** @param {HTMLFormElement} form */
  constructor(form) {
    super();
    this.form = form;
    this.checked = find(".checked", HTMLElement, form);
    this.note = find("[name=note]", HTMLTextAreaElement, form);
    this.unsent = new Unsent(form.dataset);
    this.note.addEventListener("input", () => this.#keep());
    form.addEventListener(
      "change",
      ({ target }) => target instanceof HTMLInputElement && target.type === "checkbox" && this.check(),
    );
    for (const zone of all(".drop", HTMLElement, form)) {
      this.#putInZone = gatherFiles(zone, (files) => {
        this.files = this.#dropped = files;
        this.#keep();
        this.check();
      });
    }
    onSubmit(form, async (output, by) => {
      if (await this.#showsNewWarning()) return;
      if (by?.dataset.seal) await this.#seal(output, by.dataset.seal);
      else await this.#send().finally(() => delete document.body.dataset.sending);
    });
    this.#recall();
  }

  /** Puts files from the game's folder in the drop zone. @param {HeldFile[]} files @returns {void} */
  hold(files) {
    this.#putInZone(files);
    this.#dropped = [];
    this.#keep();
  }

  /** @returns {Promise<unknown>} */
  #keep() {
    return this.unsent.keep(this.#dropped, this.note.value);
  }

  /** Puts back what was here before the page was left or reloaded. @returns {Promise<void>} */
  async #recall() {
    const kept = await this.unsent.recall();
    if (!kept) return;
    this.note.value ||= kept.note;
    if (kept.files.length === 0 || this.#dropped.length > 0) return;
    const [zone] = all(".drop", HTMLElement, this.form);
    if (kept.answers !== this.unsent.answers) {
      const words = "The file that you dropped earlier answers a move that has been undone. Play your turn again.";
      return this.checked.append(make("p", { className: "notice" }, words));
    }
    // The page for orders has no drop zone, and leaves the files for the page that has.
    if (!zone) return void (this.#dropped = kept.files);
    this.#putInZone(kept.files);
    const words = "This is the file as you dropped it earlier. If you have played on since, drop it again.";
    const reminder = make("p", { className: "quiet" }, words);
    this.checked.before(reminder);
    zone.nextElementSibling?.addEventListener("click", () => reminder.remove());
    zone.addEventListener("change", () => reminder.remove());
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
      if (this.files.length === 0) return this.#clear();
      const reply = await this.dryRun(this.files).catch((error) => error);
      if (number !== this.#checks) return;
      if (reply instanceof Error) {
        this.#clear();
        // A page that shows the trouble in its own way says so by cancelling this.
        if (this.dispatchEvent(new CustomEvent("refused", { detail: reply, cancelable: true }))) throw reply;
        return;
      }
      if (reply.progress !== this.form.dataset.progress) return this.#sayMovedOn();
      // An agreement moves the head, and leaves the position as he has seen it.
      this.form.dataset.head = reply.head;
      // The server has escaped everything in it.
      this.checked.innerHTML = this.#shown = reply.html;
      this.position = reply.position;
      this.#atStake = reply.at_stake;
      this.#offerGuesses(reply.position?.assumed ?? [], reply.position?.assumed_in_words ?? []);
      for (const each of buttons) [each.disabled, each.dataset.confirm] = [false, reply.question ?? ""];
      this.dispatchEvent(new CustomEvent("checked", { detail: reply.position }));
    };
    await attempt(find(":scope > output", HTMLElement, this.form), work, () => this.check());
  }

  /** @returns {void} */
  #clear() {
    this.checked.replaceChildren();
    this.#shown = "";
    this.position = undefined;
    this.dispatchEvent(new Event("cleared"));
  }

  /** A move was sent or undone since the page was drawn, and he must see that before he signs. @returns {void} */
  #sayMovedOn() {
    this.#clear();
    const show = button("Show the game as it stands", () => location.reload());
    this.checked.append(make("p", { className: "notice" }, "The game has moved on, and nothing was sent. ", show));
  }

  /** Checks again. True if the game's head has moved, and the check says just what it did. @returns {Promise<boolean>} */
  async #mayGoOn() {
    const [shown, head] = [this.#shown, this.form.dataset.head];
    await this.check();
    if (this.#shown === "" || this.form.dataset.head === head) return false;
    if (this.#shown === shown) return true;
    this.#askToReadAgain("Something was agreed meanwhile");
    return false;
  }

  /** @param {string} why @returns {void} */
  #askToReadAgain(why) {
    const words = `Nothing was sent yet. ${why}, so read this new check and send it again.`;
    const notice = make("p", { className: "notice", tabIndex: -1 }, words);
    this.checked.prepend(notice);
    notice.focus();
  }

  /**
   * True if sending would now end something that the last check did not warn of, such as a result that has been
   * proposed since. The new check is then on show. @returns {Promise<boolean>}
   */
  async #showsNewWarning() {
    // With no answer the turn is still tried, so that this question can never keep it from going.
    /** @type {{lost_by_moving: string | null}[]} */
    const needs = await get(`/api/v1/games/${this.form.dataset.game}/needs`).catch(() => []);
    const isNew = needs.some(({ lost_by_moving: loss }) => loss && !this.#atStake.includes(loss));
    // If an earlier try has arrived, this one only fetches its receipt.
    if (!isNew || (await this.#earlierReceipt())) return false;
    const shown = this.#shown;
    await this.check();
    if (this.#shown === shown) return false;
    if (this.#shown !== "") this.#askToReadAgain("Something has been asked meanwhile");
    return true;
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
    // A turn that was sealed at an old head would be refused only when its mail arrived.
    const head = this.form.dataset.head;
    const { head: present } = await get(`/api/v1/games/${this.form.dataset.game}`).catch(() => ({ head }));
    if (present !== head && !(await this.#mayGoOn())) return;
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
    /** @type {Receipt | undefined} */
    const receipt = await post(`/api/v1/games/${this.form.dataset.game}/turns`, parts).catch(async (error) => {
      if (error.isPassing) this.#unanswered.push(hash);
      if (error.status !== 409) throw error;
      const earlier = await this.#earlierReceipt();
      if (!earlier && error.conflict !== "stale") throw error;
      return earlier;
    });
    if (!receipt) return (await this.#mayGoOn()) ? this.#send() : undefined;
    await this.unsent.keep([], "");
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
