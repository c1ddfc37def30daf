// Shows what the arbiter understands of the dropped files.

import { partsOf, post } from "../lib/api.js";
import { attempt } from "../lib/forms.js";
import { find } from "../lib/page.js";
import { gatherFiles } from "../lib/drop.js";

const result = find("#result", HTMLElement);
const summary = find("#summary", HTMLElement);
const copy = find("#copy", HTMLButtonElement);
let requests = 0;

gatherFiles(find("#files", HTMLElement), (files) => {
  const number = ++requests;
  result.hidden = true;
  attempt(find("#problem", HTMLElement), async () => {
    if (files.length === 0) return;
    const reply = await post("/api/v1/inspections", partsOf(files));
    if (number !== requests) return;
    summary.textContent = reply.summary;
    copy.textContent = "Copy";
    result.hidden = false;
  });
});

copy.addEventListener("click", async () => {
  getSelection()?.selectAllChildren(summary);
  try {
    await navigator.clipboard.writeText(summary.textContent ?? "");
    copy.textContent = "Copied";
  } catch {
    // A page without HTTPS has no clipboard.
    copy.textContent = "Selected: press Ctrl+C";
  }
});
