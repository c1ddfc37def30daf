// What every page does: sends its forms, shows local times, and keeps itself up to date.

import { post } from "../lib/api.js";
import { fieldsOf, onSubmit } from "../lib/forms.js";
import { all, copyable, find, go, instant, invitations, make, readersZone } from "../lib/page.js";
import { keepWords } from "../lib/unsent.js";

const news = find("#news", HTMLElement);
/** A link has been followed, and its page or file may still be on the way. */
let isFollowingLink = false;

/** @param {HTMLFormElement} form @returns {Blob | FormData | undefined} */
function filesOf(form) {
  const [input, parts] = [all("input[type=file]", HTMLInputElement, form).pop(), new FormData()];
  for (const file of input?.files ?? []) parts.append("file", file);
  return input?.multiple ? parts : input?.files?.[0];
}

/** @typedef {{name: string, link: string | null, message: string}} Invited */

/** The links that an organiser has just made, which are shown only this once. @param {{invited: Invited[], message: string}} reply @returns {HTMLElement[]} */
function membersLinks({ invited, message }) {
  const rows = invited.flatMap((member) => [
    ...(member.message === message ? [] : [make("p", {}, member.message)]),
    ...(member.link ? [copyable(member.link)] : []),
  ]);
  const advice = "Each link works once, and is shown only now. Give it to nobody else.";
  return [make("p", { className: "notice good" }, `${message} ${advice}`), ...rows];
}

/** Readies a page, or a part of one that has just been fetched. @param {ParentNode} root @returns {void} */
export function enliven(root) {
  for (const time of all("time", HTMLTimeElement, root)) time.textContent = instant(new Date(time.dateTime));
  for (const zone of all(".zone", HTMLElement, root)) zone.textContent = `in ${readersZone()} time`;
  for (const form of all("form[data-post]", HTMLFormElement, root)) {
    const forgetWords = keepWords(form);
    onSubmit(form, async (output, submitter) => {
      document.body.dataset.busy = "true";
      const reply = await post(form.dataset.post ?? "", filesOf(form) ?? fieldsOf(form, submitter));
      forgetWords();
      const { next, done } = { ...form.dataset, ...submitter?.dataset };
      if (reply.head && reply.seats && !reply.role)
        output.append(...invitations([reply]), make("a", { href: `/games/${reply.id}` }, "Open the game"));
      else if (reply.invited?.some((/** @type {Invited} */ { link }) => link)) output.append(...membersLinks(reply));
      else if (reply.link) output.append("This link works once. Keep it private.", copyable(reply.link));
      else go(reply.next ?? next ?? location.href, reply.message ?? done);
    });
  }
}

/** Shows what has changed, unless that would lose something typed, stop a replay or cancel a link. @returns {void} */
export function catchUp() {
  const { busy, playing } = document.body.dataset;
  if (!news.hidden && !busy && !playing && !isFollowingLink) location.reload();
}

/** A browser allows few connections to one host, so only a page in view listens. @param {string} url @returns {void} */
function follow(url) {
  /** @type {EventSource | undefined} */
  let source;
  const listen = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(url);
    source.onerror = () => source?.readyState === EventSource.CLOSED && setTimeout(listen, 10_000);
    source.onmessage = ({ data }) => {
      const { version, leaving, sending } = document.body.dataset;
      if (data === version || leaving || sending) return;
      news.hidden = false;
      catchUp();
    };
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}

const menu = find("#menu", HTMLButtonElement);
menu.addEventListener("click", () => (menu.ariaExpanded = String(menu.ariaExpanded !== "true")));

enliven(document);
// Reloading would lose what has been typed or dropped.
document.addEventListener("input", () => (document.body.dataset.busy = "true"));
addEventListener("beforeunload", () => (isFollowingLink = true));
if (document.body.dataset.events) follow(document.body.dataset.events);

// Back can bring a page out of the browser's memory, as it was before its form was used.
addEventListener("pageshow", ({ persisted }) => {
  isFollowingLink = false;
  if (persisted && document.body.dataset.leaving) location.reload();
});

const { message, link } = JSON.parse(sessionStorage.getItem("notice") ?? "{}");
sessionStorage.removeItem("notice");
if (message) {
  const notice = make("p", { className: "notice good", role: "status", tabIndex: -1 }, message);
  if (link) notice.append(" ", make("a", { href: link.href }, link.text));
  find("main", HTMLElement).prepend(notice);
  history.scrollRestoration = "manual";
  notice.focus();
}

// A field that is wrong must be seen to be mended.
document.addEventListener(
  "invalid",
  ({ target }) => target instanceof Element && target.closest("details")?.toggleAttribute("open", true),
  true,
);
