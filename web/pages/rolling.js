// One button that sends the orders so far, rolls their dice, and comes back for the rest of the turn.

import { find, make } from "../lib/page.js";
import { ignoreSecondClicks } from "../table/clicks.js";

/** @param {import("../lib/send.js").Sender} sender @param {import("./draft.js").Draft} draft @returns {void} */
export function offerRolling(sender, draft) {
  const { form } = sender;
  const send = find(":scope > button", HTMLButtonElement, form);
  const roll = make("button", { className: "primary", hidden: true }, "Roll the dice and go on");
  let isChecking = false;

  /** The button that was pressed decides whether the turn ends, so no other click can change that. @param {SubmitEvent} event @returns {Promise<void>} */
  async function checkForButton(event) {
    const isRoll = event.submitter === roll;
    if (event.target !== form || form.ariaBusy === "true") return;
    roll.dataset.confirm = send.dataset.confirm;
    if (isRoll === draft.isCheckedWithMore && !send.disabled) return;
    event.preventDefault();
    event.stopPropagation();
    if (isChecking) return;
    isChecking = true;
    if (isRoll) draft.checkWithMore();
    else draft.check();
    await draft.checked();
    isChecking = false;
    if (isRoll === draft.isCheckedWithMore && !send.disabled) form.requestSubmit(event.submitter);
  }

  // A second click must not take back an order while the first is being sent.
  const undo = find("#undo", HTMLButtonElement);
  undo.addEventListener(
    "click",
    (event) => (isChecking || form.ariaBusy === "true") && event.stopImmediatePropagation(),
    { capture: true },
  );
  document.addEventListener("submit", checkForButton, { capture: true });
  ignoreSecondClicks("#order-list button, form.send button:not(#undo)");
  sender.checked.before(make("p", {}, roll));
  sender.addEventListener("checked", () => {
    const keepsMove = draft.isCheckedWithMore || draft.lines.some((line) => /^more\b/i.test(line));
    roll.hidden = sender.checked.querySelector(".rolls") === null;
    send.classList.toggle("primary", roll.hidden);
    sender.returnsTo = keepsMove ? location.pathname : undefined;
  });
}
