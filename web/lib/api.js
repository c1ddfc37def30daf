// Talking to the server, and the few helpers that every script needs.

/** The server's answer was an error. With no `status`, there was no answer. */
export class Problem extends Error {
  /** @param {string} detail @param {number} [status] */
  constructor(detail, status) {
    super(detail);
    this.status = status;
  }
}

/** @param {string} url @param {RequestInit} [options] @returns {Promise<Response>} */
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Problem("The server did not answer. Nothing is lost: try again.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `The server answered ${response.status}. Try again.` }));
  throw new Problem(response.status === 401 ? "You are no longer signed in here." : problem.detail, response.status);
}

/** @param {string} url @returns {Promise<any>} */
export const get = async (url) => (await request(url)).json();

/** @param {string} url @param {FormData | object} body @returns {Promise<any>} */
export async function post(url, body) {
  const headers = { "X-CSRF-Token": document.body.dataset.csrf ?? "" };
  const sent = body instanceof FormData || body instanceof Blob ? body : JSON.stringify(body);
  return (await request(url, { method: "POST", headers, body: sent })).json();
}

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

/** Runs `work`, and shows any failure. @param {HTMLElement} output @param {() => Promise<void>} work @returns {Promise<void>} */
export async function attempt(output, work) {
  output.className = "";
  output.replaceChildren();
  try {
    await work();
  } catch (error) {
    output.className = "error";
    output.textContent = error instanceof Error ? error.message : String(error);
  }
}

/** @param {HTMLFormElement} form @param {(output: HTMLOutputElement, by: HTMLElement | null) => Promise<void>} work @returns {void} */
export function onSubmit(form, work) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const question = event.submitter?.dataset.confirm;
    if (form.ariaBusy === "true" || (question && !confirm(question))) return;
    const output = find(":scope > output", HTMLOutputElement, form);
    form.ariaBusy = "true";
    await attempt(output, () => work(output, event.submitter));
    form.ariaBusy = "false";
  });
}

/**
 * A form's named fields as JSON. Dots in a name nest it, and an empty field is left out.
 * @param {HTMLFormElement} form @param {HTMLElement | null} [submitter] @param {any} [into] @returns {any}
 */
export function fieldsOf(form, submitter = null, into = {}) {
  for (const field of all("[name]:not(:disabled)", HTMLElement, form)) {
    const { name, type, value, checked, dataset } = /** @type {HTMLInputElement} */ (field);
    if (value === "" || type === "file" || (field instanceof HTMLButtonElement && field !== submitter)) continue;
    if (type === "radio" && !checked) continue;
    const steps = name.split(".");
    const owner = steps
      .slice(0, -1)
      .reduce((outer, step, n) => (outer[step] ??= /^\d+$/.test(steps[n + 1]) ? [] : {}), into);
    const parsed =
      type === "datetime-local"
        ? new Date(value).toISOString()
        : type === "number"
          ? Number(value)
          : "json" in dataset
            ? JSON.parse(value)
            : value;
    owner[steps[steps.length - 1]] = type === "checkbox" ? checked : parsed;
  }
  return into;
}

/** Loads a page, and says something at the top of it. @param {string} url @param {string} [message] @returns {void} */
export function go(url, message) {
  if (message) sessionStorage.setItem("message", message);
  document.body.dataset.leaving = "true";
  if (new URL(url, location.href).pathname === location.pathname) location.reload();
  else location.assign(url);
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

/** Each player's own link, from games just made. @param {{seats: {name: string, side: string, link: string}[]}[]} games @returns {HTMLElement[]} */
export const invitations = (games) =>
  games
    .flatMap(({ seats }) => seats)
    .flatMap(({ name, side, link }) => [make("h3", {}, `${name} (${side})`), copyable(link)]);
