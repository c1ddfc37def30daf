// The second click of a double click lands on whatever the first has moved under the pointer.

/** @param {string} selector the buttons that it must not press @returns {void} */
export function ignoreSecondClicks(selector) {
  /** @param {MouseEvent} event @returns {void} */
  function ignore(event) {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest(selector)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  document.addEventListener("click", ignore, { capture: true });
}
