// The game's page: its first screen, its tabs, the keyboard, and each kind of reader.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { dropFile, mapIsReady, nirgendorf, openTab, sendFile, signAndSend, start } from "./harness.js";

const site = await start();
after(site.stop);

const WIDE = { width: 1360, height: 900 };
const PHONE = { width: 390, height: 844 };
const SAVES = nirgendorf("Saves");

// The French have just marched at night, with a word to the Allies.
const terms = { played_by: "saves", clock: { days: 3 }, publicity: { public: true, delay_moves: 1 } };
const game = await site.game({ scenario: await site.api("examples/nirgendorf"), terms });
const [french, allied] = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
for (const [index, save] of SAVES.slice(0, 4).entries()) await sendFile(index % 2 ? allied : french, save);
await dropFile(french, SAVES[4]);
await french.getByLabel("A note to your opponent").fill("Sleep well");
await signAndSend(french);

async function open(page, viewport = WIDE) {
  await page.setViewportSize(viewport);
  await page.goto(`/games/${game.id}`);
  await mapIsReady(page);
}

test("the first screen has what needs him, his opponent's words and move, the briefing and a large map", async () => {
  await open(allied);
  for (const part of [".need.grave", ".need.move", ".words", "#move h2", "#briefing"]) {
    const { y, height } = await allied.locator(part).first().boundingBox();
    assert.ok(y + height <= WIDE.height, `${part} ends at ${y + height}`);
  }
  const map = await allied.locator("#board canvas").boundingBox();
  assert.ok(map.width > WIDE.width * 0.55 && map.height > WIDE.height * 0.5, JSON.stringify(map));
  for (const card of ["#terms", "#seats", "#agreements", "#history"]) assert.ok(await allied.locator(card).isHidden());
});

test("every tab is accessible to each kind of reader, wide and on a phone", async () => {
  const readers = [
    [allied, WIDE],
    [french, PHONE],
    [await site.organiser(), WIDE],
    [await site.person(), PHONE],
  ];
  for (const [page, viewport] of readers) {
    await open(page, viewport);
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      await assertAccessible(page);
    }
  }
  await open(allied, PHONE);
  await assertAccessible(allied);
});

test("an error names a field by its label, and typed words outlast a reload", async () => {
  await open(french);
  const matter = french.locator(".violation .matter").first();
  await matter.locator("summary").click();
  await matter.getByRole("button", { name: "Explain" }).click();
  assert.match(await matter.locator(".error").innerText(), /\nYour explanation: fill this in\.$/);

  await openTab(french, "Talk");
  await french.getByLabel("Write to the other side").fill("Half a thought");
  await french.reload();
  assert.equal(await french.getByRole("textbox", { name: "Write to the other side" }).inputValue(), "Half a thought");
  await french.goto("/api/v1/nothing");
  assert.doesNotMatch(await french.locator("main").innerText(), /api|json/);
});

test("a player answers a finding, reads a tab and sends his turn by the keyboard alone", async () => {
  async function tabTo(locator) {
    for (let presses = 0; presses < 80; presses++) {
      await allied.keyboard.press("Tab");
      if (await locator.evaluate((element) => element === element.ownerDocument.activeElement)) return;
    }
    assert.fail(`the keyboard does not reach ${locator}`);
  }
  await open(allied);
  await tabTo(allied.locator(".need.grave").first().getByRole("button", { name: "Let it stand" }));
  await Promise.all([allied.waitForEvent("load"), allied.keyboard.press("Enter")]);
  await mapIsReady(allied);

  await tabTo(allied.getByRole("tab", { name: "Move" }));
  for (let step = 0; step < 3; step++) await allied.keyboard.press("ArrowRight");
  await allied.locator("#history").getByText('let "night movement" in move 5 stand').waitFor();
  await allied.keyboard.press("Home");
  await tabTo(allied.locator(".drop input"));
  const [chooser] = await Promise.all([allied.waitForEvent("filechooser"), allied.keyboard.press("Space")]);
  await chooser.setFiles(SAVES[5]);
  await allied.getByText("goes to your opponent").waitFor();
  await tabTo(allied.getByRole("button", { name: "Sign and send" }));
  await allied.keyboard.press("Enter");
  await allied.getByText("Your turn is safe").waitFor();
});
