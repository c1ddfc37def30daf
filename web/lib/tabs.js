// Tabs. The open one is named in the page's address, so that a reload or a link comes back to it.

import { all, find } from "./page.js";

const tabs = all("[role=tab]", HTMLElement);

/** @param {HTMLElement} tab @returns {HTMLElement} */
const panelOf = (tab) => find(`#${tab.getAttribute("aria-controls")}`, HTMLElement);

/** @param {HTMLElement} chosen @returns {void} */
function open(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
}

/** @param {HTMLElement} tab @returns {void} */
function choose(tab) {
  open(tab);
  history.replaceState(null, "", tab === tabs[0] ? location.pathname : `#${tab.dataset.anchor}`);
}

/** Opens the tab and the folds that an element is in. @param {Element} element @returns {void} */
export function reveal(element) {
  const tab = tabs.find((each) => panelOf(each).contains(element));
  if (tab) open(tab);
  for (const fold of all("details", HTMLDetailsElement)) fold.open ||= fold.contains(element);
}

/** @param {string} hash @returns {HTMLElement | null} */
const targetOf = (hash) => document.getElementById(hash.slice(1));

/** @param {KeyboardEvent} event @param {HTMLElement} from @returns {void} */
function press(event, from) {
  const shown = tabs.filter((tab) => tab.offsetParent);
  const place = shown.indexOf(from);
  const next = { ArrowLeft: place - 1, ArrowRight: (place + 1) % shown.length, Home: 0, End: -1 }[event.key];
  const tab = next === undefined ? undefined : shown.at(next);
  if (!tab) return;
  event.preventDefault();
  choose(tab);
  tab.focus();
}

for (const tab of tabs) {
  tab.addEventListener("click", () => choose(tab));
  tab.addEventListener("keydown", (event) => press(event, tab));
}

// The browser can go to a link's target only once it is shown.
document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  const linked = link?.pathname === location.pathname && targetOf(link.hash);
  if (linked) reveal(linked);
});

/** @returns {void} */
function followAddress() {
  const linked = targetOf(location.hash);
  if (!linked) return;
  reveal(linked);
  // A tab's own name only opens it, so that the top of the page stays in view.
  if (tabs.every((tab) => tab.dataset.anchor !== linked.id)) linked.scrollIntoView({ block: "nearest" });
}
addEventListener("hashchange", followAddress);
followAddress();
