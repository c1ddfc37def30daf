// Finding and making the parts of a page, and leaving it.

/**
 * @template {Element} T
 * @param {string} selector @param {new () => T} kind @param {ParentNode} [root] @returns {T}
 */
export function find(selector, kind, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The page has no ${selector}.`);
  return found;
}

/**
 * @template {Element} T
 * @param {string} selector @param {new () => T} kind @param {ParentNode} [root] @returns {T[]}
 */
export const all = (selector, kind, root = document) =>
  [...root.querySelectorAll(selector)].flatMap((found) => (found instanceof kind ? [found] : []));

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Partial<HTMLElementTagNameMap[K]>} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} text @param {() => void} onclick @returns {HTMLButtonElement} */
export const button = (text, onclick) => make("button", { type: "button", onclick }, text);

/** A secret link, ready to copy. @param {string} link @returns {HTMLElement} */
export function copyable(link) {
  const box = make("input", { value: link, readOnly: true, ariaLabel: "The link" });
  const copy = button("Copy", () => {
    box.select();
    navigator.clipboard?.writeText(link).then(() => (copy.textContent = "Copied"));
  });
  return make("span", { className: "copy" }, box, copy);
}

/** A button that looks like a link. @param {string} text @param {() => void} onclick @returns {HTMLButtonElement} */
export const textButton = (text, onclick) => make("button", { type: "button", className: "link", onclick }, text);

/** @param {string} text @returns {string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Loads a page, and says something at the top of it. Back skips this page, whose form has been used.
 * @param {string} url @param {string} [message] @param {{href: string, text: string}} [link] @returns {void}
 */
export function go(url, message, link) {
  if (message) sessionStorage.setItem("notice", JSON.stringify({ message, link }));
  document.body.dataset.leaving = "true";
  if (new URL(url, location.href).pathname === location.pathname) location.reload();
  else location.replace(url);
}

/** His account's, or else his browser's. Times are both typed and shown in it. @returns {string} */
export const readersZone = () => document.body.dataset.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;

/** When the reader's clocks show a typed time, such as "2027-03-01T09:00". @param {string} typed @returns {Date} */
export function inReadersZone(typed) {
  const asUtc = Date.parse(`${typed}Z`);
  // Swedish dates are written as in ISO 8601.
  const offsetAt = (/** @type {number} */ time) =>
    Date.parse(`${new Date(time).toLocaleString("sv-SE", { timeZone: readersZone() }).replace(" ", "T")}Z`) - time;
  return new Date(asUtc - offsetAt(asUtc - offsetAt(asUtc)));
}

/** In the reader's zone and in UTC. @param {Date} time @returns {string} */
export function instant(time) {
  /** @param {string | undefined} timeZone @returns {[string, string]} */
  const parts = (timeZone) => [
    time.toLocaleDateString("en-GB", { timeZone, day: "numeric", month: "short", year: "numeric" }),
    time.toLocaleTimeString("en-GB", { timeZone, hour: "2-digit", minute: "2-digit", timeZoneName: "short" }),
  ];
  const [[day, hour], [utcDay, utcHour]] = [parts(document.body.dataset.zone), parts("UTC")];
  if (hour === utcHour) return `${day}, ${hour}`;
  return `${day}, ${hour} (${day === utcDay ? "" : `${utcDay}, `}${utcHour})`;
}

/** Each player's own link, from games just made. @param {{seats: {name: string, side: string | null, link: string}[]}[]} games @returns {HTMLElement[]} */
export const invitations = (games) =>
  games
    .flatMap(({ seats }) => seats)
    .flatMap(({ name, side, link }) => [make("h3", {}, `${name} (${capital(side ?? "umpire")})`), copyable(link)]);
