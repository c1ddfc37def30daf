// Try it: the audit of a game that was played elsewhere.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { after, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { download, mapIsReady, nirgendorf, start } from "./harness.js";

const site = await start();
after(site.stop);

const SAVES = nirgendorf("Saves");
const ALLIED_NAMES = /Musketiere|Landwehr|Husaren/;
const PHONE = { viewport: { width: 390, height: 800 } };

async function judge(page, answer) {
  await page.getByLabel(answer).check();
  await page.getByRole("button", { name: "Judge them" }).click();
  await mapIsReady(page);
}

test("the worked example opens on its summary, and a finding leads to the map by keyboard", async () => {
  const page = await site.person(PHONE);
  await page.goto("/try#example");
  await mapIsReady(page);
  assert.match(await page.locator(".verdict").innerText(), /^15 moves were judged\. 4 are flagged/);
  await page.locator("#move .violation").first().waitFor();
  await assertAccessible(page);

  const rule = page.locator("#summary .finding", { hasText: "Night combat" });
  if (!(await rule.evaluate((details) => details.open))) await rule.locator("summary").press("Enter");
  await rule.getByRole("link", { name: "Turn 4, French, 00:00, night" }).first().press("Enter");
  await page.locator("#move .finding", { hasText: "night combat" }).locator("[aria-pressed=true]").waitFor();
  assert.equal(await page.locator("#slider-at").innerText(), "Move 7 of 15");
  assert.equal(await page.locator("canvas:focus").count(), 1);

  const file = String(await download(page, page.getByRole("link", { name: "Save this summary" })));
  assert.match(file, /15 moves were judged[^]*Night combat[^]*07-french\.bte, [0-9a-f]{64}/);
});

test("a visitor whose game is not over gets only his side's view", async () => {
  const page = await site.person();
  await page.goto("/try");
  await assertAccessible(page);
  await page
    .locator(".drop input")
    .setInputFiles([...["OOBs", "Maps", "Data"].flatMap(nirgendorf), ...SAVES.slice(5, 8)]);
  await page.getByText("06-allied.bte").waitFor();
  await page.getByRole("button", { name: "Judge them" }).click();
  assert.equal(await page.locator("#summary").count(), 0, "he must first say whether the game is over");
  await judge(page, "I play the French");
  await page.locator("#move .finding", { hasText: "night combat" }).waitFor();
  await page.getByText("These saves begin at night").waitFor();
  await page.locator("#slider").fill("1");
  await page.locator("#move", { hasText: "08-allied.bte" }).waitFor();
  assert.deepEqual(await page.locator(".tree > ul > li > .name > span:first-child").allInnerTexts(), ["French"]);
  assert.doesNotMatch(page.received.join(), ALLIED_NAMES);
  assert.deepEqual(await page.context().cookies(), []);
});

test("a game's whole folder is dragged onto the page", async () => {
  const page = await site.person();
  await page.goto("/try");
  // Only a drag that the browser itself makes carries a folder.
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [resolve("examples/nirgendorf")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  await page.getByText("15 saves").waitFor();
  await judge(page, "Yes");
  assert.match(await page.locator(".verdict").innerText(), /^15 moves were judged\. 4 are flagged/);
});

test("a member drops a folder of 60 saves, and a late move is fetched once", async () => {
  const folder = mkdtempSync(join(tmpdir(), "arbiter-saves-"));
  after(() => rmSync(folder, { recursive: true }));
  const scenario = readFileSync(nirgendorf("Scenarios")[0], "latin1");
  const at = (halfTurns) => {
    const [turn, minutes] = [(halfTurns >> 1) + 1, 5 * 60 + 15 * (halfTurns >> 1)];
    const clock = `1813 6 20 ${Math.floor(minutes / 60)} ${minutes % 60} ${halfTurns % 2} 0 ${turn} 40`;
    return scenario.replace("1813 6 20 21 0 0 0 1 12", clock);
  };
  writeFileSync(join(folder, "Start.scn"), at(0), "latin1");
  writeFileSync(join(folder, "Unrelated.map"), "not wanted");
  for (const path of ["OOBs", "Maps"].flatMap(nirgendorf))
    writeFileSync(join(folder, basename(path)), readFileSync(path));
  for (let number = 1; number <= 60; number++) {
    mkdirSync(join(folder, `move ${number}`));
    writeFileSync(join(folder, `move ${number}`, "game.btl"), at(number), "latin1");
  }

  const page = await site.organiser();
  let posts = 0;
  page.on("request", (request) => (posts += Number(request.method() === "POST")));
  await page.goto("/try");
  await page.locator("#folder").setInputFiles(folder);
  await page.getByText("60 saves", { exact: false }).waitFor();
  assert.equal(await page.getByText("Unrelated.map").count(), 0);
  await judge(page, "Yes");
  assert.match(await page.locator(".verdict").innerText(), /^60 moves were judged/);
  for (const number of [55, 2, 56, 55]) {
    await page.locator("#slider").fill(String(number - 1));
    await page.locator("#move .eyebrow", { hasText: `Move ${number} ` }).waitFor();
  }
  assert.equal(posts, 2);
});
