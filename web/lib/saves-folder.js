// Playing from the Saves folder: puts the opponent's file there, and finds the save that answers it.

import { Problem, download } from "./api.js";
import { attempt } from "./forms.js";
import { all, button, find, make, textButton } from "./page.js";
import { extension, read } from "./drop.js";
import {
  canUseFolders,
  filesIn,
  forgetFolder,
  lastFolder,
  openingLines,
  pickFolder,
  plainLetters,
  rememberFolder,
  rememberedFolder,
  savesIn,
} from "./folder.js";
import { sha256 } from "./signing.js";

const MILLISECONDS_BETWEEN_LOOKS = 1500;
/** The player's clock may be this far behind the server's. */
const CLOCK_SLACK = 24 * 60 * 60 * 1000;
const MAILED_SAVES = ["bte", "btc", "btt"];
const CAMPAIGN = "cpf";
/** Any other file in a game's folder, such as a `.dll`, could do harm. */
const GAME_FILES = [...MAILED_SAVES, CAMPAIGN, "btl", "vlog", "vsav", "gmv"];
const MEMORY = "saves folder ";

/**
 * What this browser knows of one game's files.
 * @typedef {object} Memory
 * @property {string[]} kept The hashes of files that the arbiter has. Only these may be replaced.
 * @property {Record<string, string>} placed By the part and name that it came with, the name that each was given here.
 */

/** @param {string} key @returns {Memory} */
const recall = (key) => JSON.parse(localStorage.getItem(key) ?? '{"kept": [], "placed": {}}');

/** Of every game in this browser. @returns {Memory[]} */
const memories = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(MEMORY))
    .map(recall);

class SavesFolder {
  /** The names of the opponent's files in the folder. @type {string[]} */
  #received = [];
  /** Each file is tried once, until it changes. @type {Set<string>} */
  #tried = new Set();
  /** The file that is in the drop zone because it was found here. @type {HeldFile | undefined} */
  #found;
  #foundTime = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {import("./send.js").Sender} sender @param {HTMLElement} panel */
  constructor(sender, panel) {
    this.sender = sender;
    this.panel = panel;
    this.game = sender.form.dataset.game ?? "";
    this.key = MEMORY + this.game;
    this.output = find("output", HTMLElement, panel);
    sender.addEventListener("sent", (event) => this.#keep(/** @type {CustomEvent} */ (event).detail));
  }

  /** @param {string[]} hashes @param {Record<string, string>} [placed] @returns {void} */
  #keep(hashes, placed) {
    const memory = recall(this.key);
    localStorage.setItem(
      this.key,
      JSON.stringify({ kept: [...memory.kept, ...hashes], placed: { ...memory.placed, ...placed } }),
    );
  }

  /** @param {(string | Node)[]} words @param {HTMLElement[]} [controls] @returns {void} */
  #say(words, controls) {
    find("[aria-live]", HTMLElement, this.panel).replaceChildren(...words);
    if (controls) find(".actions", HTMLElement, this.panel).replaceChildren(...controls);
  }

  /** @param {string} text @param {() => Promise<FileSystemDirectoryHandle | undefined>} choose @param {typeof button} [kind] @returns {HTMLElement} */
  #chooser(text, choose, kind = button) {
    return kind(text, () =>
      attempt(this.output, async () => {
        const folder = await choose();
        if (folder) await this.#use(folder);
      }),
    );
  }

  /** A browser asks again for a folder on each visit, unless it was told not to. @returns {Promise<void>} */
  async open() {
    this.panel.hidden = false;
    const own = await rememberedFolder(this.game);
    if (own && (await own.queryPermission({ mode: "readwrite" })) === "granted") return this.#use(own);
    const known = own ?? (await lastFolder());
    const pick = () => pickFolder("readwrite", this.game);
    const allow = async () =>
      (await known?.requestPermission({ mode: "readwrite" })) === "granted" ? known : undefined;
    this.#say(
      ["Play from your game's folder: your opponent's file is put there, and your save is found for you."],
      known
        ? [this.#chooser(`Use the folder ${known.name}`, allow), this.#chooser("Pick another", pick, textButton)]
        : [this.#chooser("Pick my game's folder", pick)],
    );
  }

  /** @param {FileSystemDirectoryHandle} folder @returns {Promise<void>} */
  async #use(folder) {
    clearTimeout(this.#timer);
    await rememberFolder(folder, this.game);
    const saves = await savesIn(folder);
    const stop = async () => {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      await forgetFolder(this.game);
      await this.open();
    };
    this.#say([], [textButton("Stop using this folder", stop)]);
    // Two tabs must not both put the file there.
    this.#received = await navigator.locks.request(this.key, () => this.#receive(saves));
    const names = this.#received.filter((name) => extension(name) !== CAMPAIGN).join(" and ");
    const first = names
      ? [make("strong", {}, names), ` is in ${saves.name}. Open it in your game, `]
      : ["Start the battle in your game, "];
    this.#say([...first, "play, and end your turn. Your save will appear here."]);
    await this.#watch(saves);
  }

  /** @param {FileSystemDirectoryHandle} saves @returns {Promise<string[]>} */
  async #receive(saves) {
    const names = [];
    for (const { href, dataset } of all(`a[data-name][data-game="${this.game}"]`, HTMLAnchorElement)) {
      if (!GAME_FILES.includes(extension(dataset.name ?? "") ?? "")) continue;
      const origin = `${dataset.seq}/${dataset.name}`;
      let name = recall(this.key).placed[origin];
      // Once it has been put there, he may have played on it.
      if (!name || !(await fileNamed(saves, name))) {
        const bytes = await download(href);
        this.#keep([await sha256(bytes)]);
        name = await this.#freeName(saves, dataset.name ?? "");
        const writer = await (await saves.getFileHandle(name, { create: true })).createWritable();
        await writer.write(bytes);
        await writer.close();
        this.#keep([], { [origin]: name });
      }
      names.push(name);
    }
    return names;
  }

  /** Its own name, unless a file there holds work that the arbiter does not have. @param {FileSystemDirectoryHandle} saves @param {string} name @returns {Promise<string>} */
  async #freeName(saves, name) {
    for (let number = 1; ; number++) {
      const tried = number === 1 ? name : name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
      const there = await fileNamed(saves, tried);
      if (!there || recall(this.key).kept.includes(await sha256(await there.arrayBuffer()))) return tried;
    }
  }

  /** @param {FileSystemDirectoryHandle} saves @returns {Promise<void>} */
  async #watch(saves) {
    const timer = setTimeout(async () => {
      try {
        await this.#look(saves);
      } catch (error) {
        // A file cannot be read while the game is writing it.
        const isBeingWritten =
          error instanceof DOMException && ["NotReadableError", "NotFoundError"].includes(error.name);
        if (!isBeingWritten)
          return attempt(
            this.output,
            () => Promise.reject(error),
            () => attempt(this.output, () => this.#watch(saves)),
          );
      }
      if (this.#timer === timer) this.#watch(saves);
    }, MILLISECONDS_BETWEEN_LOOKS);
    this.#timer = timer;
  }

  /** The files that may be his move, the newest first. @param {FileSystemDirectoryHandle} saves @returns {Promise<File[]>} */
  async #candidates(saves) {
    const own = Object.values(recall(this.key).placed);
    const placed = memories().flatMap((memory) => Object.values(memory.placed));
    const ofOtherGames = placed.filter((name) => !own.includes(name));
    const mayBeMove = (/** @type {string} */ name) =>
      this.#received.includes(name)
        ? extension(name) !== CAMPAIGN
        : MAILED_SAVES.includes(extension(name) ?? "") && !ofOtherGames.includes(name);
    const files = await Promise.all((await filesIn(saves, mayBeMove, 0)).map(({ handle }) => handle.getFile()));
    const since = Math.max(this.#foundTime, Number(this.panel.dataset.since) - CLOCK_SLACK);
    return files.filter((file) => file.lastModified > since).sort((a, b) => b.lastModified - a.lastModified);
  }

  /** Only a file of this battle is shown to the server. @param {HeldFile} file @returns {boolean} */
  #isOfThisBattle({ name, bytes }) {
    const title = plainLetters(this.panel.dataset.title ?? "");
    return (
      this.#received.includes(name) ||
      (title !== "" && openingLines(bytes).some((line) => plainLetters(line) === title))
    );
  }

  /** @param {FileSystemDirectoryHandle} saves @returns {Promise<void>} */
  async #look(saves) {
    // What he has chosen himself, or is sending, is left alone.
    const isHisOwn = () => this.sender.files.length > 0 && !this.sender.files.some((file) => file === this.#found);
    for (const file of await this.#candidates(saves)) {
      const version = `${file.name} ${file.size} ${file.lastModified}`;
      if (this.#tried.has(version) || isHisOwn() || document.body.dataset.sending) continue;
      const save = await read(file);
      const hash = await sha256(save.bytes);
      const isNew = this.#isOfThisBattle(save) && !memories().some((memory) => memory.kept.includes(hash));
      const campaigns = this.#received
        .filter((name) => extension(name) === CAMPAIGN)
        .map((name) => fileNamed(saves, name));
      const files = [
        save,
        ...(await Promise.all((await Promise.all(campaigns)).flatMap((each) => (each ? read(each) : [])))),
      ];
      const isTaken = isNew && (await this.#isTaken(files));
      this.#tried.add(version);
      if (!isTaken || isHisOwn()) continue;
      this.#found = save;
      this.#foundTime = file.lastModified;
      this.output.replaceChildren();
      const time = new Date(file.lastModified).toLocaleTimeString("en-GB", { timeStyle: "short" });
      this.#say([
        "Found ",
        make("strong", {}, file.name),
        `, saved at ${time}. Nothing is sent until you click Sign and send.`,
      ]);
      return this.sender.hold(files);
    }
  }

  /** @param {HeldFile[]} files @returns {Promise<boolean>} */
  async #isTaken(files) {
    const kind = this.#received.includes(files[0].name) ? "answer" : "other";
    const reason = await this.sender.dryRun(files).then(
      (reply) => reply.passed_over[kind],
      (error) => {
        if (!(error instanceof Problem) || error.status !== 422) throw error;
        return error.faults[0]?.cause ?? "it was refused";
      },
    );
    if (reason && !this.output.hasChildNodes())
      this.output.textContent = `${files[0].name} was passed over: ${reason}.`;
    return !reason;
  }
}

/** @param {FileSystemDirectoryHandle} folder @param {string} name @returns {Promise<File | undefined>} */
async function fileNamed(folder, name) {
  const handle = await folder.getFileHandle(name).catch((error) => {
    if (error.name !== "NotFoundError") throw error;
  });
  return handle?.getFile();
}

/** Other browsers keep the drop zone alone. @param {import("./send.js").Sender} sender @param {HTMLElement} panel @returns {void} */
export function offerSavesFolder(sender, panel) {
  if (!canUseFolders) return;
  const folder = new SavesFolder(sender, panel);
  attempt(folder.output, () => folder.open());
}
