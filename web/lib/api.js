// Talking to the server.

/** The server's answer was an error. With no `status`, there was no answer. */
export class Problem extends Error {
  /** @param {string} detail @param {number} [status] @param {Fault[]} [faults] @param {string} [type] */
  constructor(detail, status, faults = [], type = "") {
    super(detail);
    this.status = status;
    this.faults = faults;
    /** For a conflict, which one it is. */
    this.conflict = type.split("urn:pbem-arbiter:")[1];
  }

  /** Whether the same request may work later. @returns {boolean} */
  get isPassing() {
    return !this.status || this.status === 429 || this.status >= 500;
  }
}

/** @param {string} url @param {RequestInit} [options] @returns {Promise<string>} */
export async function request(url, options) {
  const silent = () => Promise.reject(new Problem("The server did not answer. Nothing is lost."));
  // After Back, a browser would otherwise use a kept answer without asking whether it still holds.
  const response = await fetch(url, { cache: "no-cache", ...options }).catch(silent);
  if (response.ok) return response.text().catch(silent);
  const problem = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  const detail = response.status === 401 ? "You are no longer signed in here." : problem.detail;
  throw new Problem(detail, response.status, problem.faults, problem.type);
}

/** @param {string} url @returns {Promise<any>} */
export const get = async (url) => JSON.parse(await request(url));

/** @param {string} url @returns {Promise<ArrayBuffer>} */
export async function download(url) {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Problem("The file could not be fetched. Nothing is lost.", response?.status);
  return response.arrayBuffer();
}

/** @param {string} url @param {FormData | object} body @returns {Promise<any>} */
export async function post(url, body) {
  const headers = { "X-CSRF-Token": document.body.dataset.csrf ?? "" };
  const sent = body instanceof FormData || body instanceof Blob ? body : JSON.stringify(body);
  return JSON.parse(await request(url, { method: "POST", headers, body: sent }));
}

/** Files as the parts of a request. @param {HeldFile[]} files @returns {FormData} */
export function partsOf(files) {
  const parts = new FormData();
  for (const { name, bytes } of files) parts.append("file", new Blob([bytes]), name);
  return parts;
}
