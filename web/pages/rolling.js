// One button that sends the orders so far, rolls their dice, and comes back for the rest of the turn.

import { button, find, make } from "../lib/page.js";

/** @param {import("../lib/send.js").Sender} sender @param {import("./draft.js").Draft} draft @returns {void} */
export function offerRolling(sender, draft) {
  const send = find(":scope > button", HTMLButtonElement, sender.form);
  const keepsMove = () => draft.lines.some((line) => /^more\b/i.test(line));
  const roll = button("Roll the dice and go on", async () => {
    if (!keepsMove()) draft.write("more");
    await draft.checked();
    if (!send.disabled) sender.form.requestSubmit(send);
  });
  Object.assign(roll, { className: "primary", hidden: true });
  sender.checked.before(make("p", {}, roll));
  sender.addEventListener("checked", () => {
    roll.hidden = sender.checked.querySelector(".rolls") === null;
    send.classList.toggle("primary", roll.hidden);
    sender.returnsTo = keepsMove() ? location.pathname : undefined;
  });
}
