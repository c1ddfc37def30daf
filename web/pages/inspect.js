// Shows what the arbiter understands of the dropped files.

import { attempt, find, post } from "../lib/api.js";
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
    const parts = new FormData();
    for (const { name, bytes } of files) parts.append("file", new Blob([bytes]), name);
    const reply = await post("/api/v1/inspections", parts);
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
