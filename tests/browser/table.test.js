import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { mapIsReady, pickOn, signAndSend, start } from "./harness.js";

const site = await start();
after(site.stop);

const crossroads = JSON.parse(readFileSync("examples/the-crossroads/scenario.json"));

const pick = (page, x, y) => pickOn(page, crossroads.table.size, [x, y]);

/** Gathers what is written on the map. */
function readLettering() {
  const { prototype } = globalThis.CanvasRenderingContext2D;
  const { fillText } = prototype;
  globalThis.lettered = new Set();
  prototype.fillText = function (text, ...place) {
    globalThis.lettered.add(text);
    fillText.call(this, text, ...place);
  };
}

test("a move composed on a table is measured, and a legal one is sent", async () => {
  const game = await site.game({ scenario: crossroads });
  const [french, austrian] = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  await french.addInitScript(readLettering);
  await french.getByRole("link", { name: "give orders on the map" }).click();
  await mapIsReady(french);
  const orders = (page) => page.locator("#orders").inputValue();
  assert.ok(await french.locator(".light").isHidden());

  await pick(french, 12, 17.5);
  await pick(french, 12, 12);
  assert.equal(await orders(french), "[f1] move forward 5");
  await french.locator(".checked .violation", { hasText: "1re Brigade used 5" }).waitFor();
  await french.waitForFunction(() => globalThis.lettered.has("5 inches; limit 4"));

  await french.getByRole("button", { name: "Undo" }).click();
  await french.locator("#unit").locator("option", { hasText: "(12, 17)" }).waitFor({ state: "attached" });
  await french.getByText("Orders for any phase").click();
  await french.getByRole("button", { name: "Rout", exact: true }).click();
  await pick(french, 16, 21);
  assert.equal(await orders(french), "[f1] rout to 16,21");
  await french.getByRole("button", { name: "Undo" }).click();
  await french.getByRole("button", { name: "Move", exact: true }).click();
  await french.locator("#unit").locator("option", { hasText: "(12, 17)" }).waitFor({ state: "attached" });
  await pick(french, 12, 13);
  await french.locator("#unit").locator("option", { hasText: "(12, 13)" }).waitFor({ state: "attached" });
  assert.equal(await french.locator(".checked .violation").count(), 0);
  await signAndSend(french);

  await austrian.getByRole("link", { name: "give orders on the map" }).click();
  await mapIsReady(austrian);
  await austrian.locator("#unit").selectOption("austrian:a1");
  await austrian.getByRole("button", { name: "Fire", exact: true }).click();
  await pick(austrian, 12, 13.5);
  assert.equal(await orders(austrian), "[a1] fire at [f1]");
  await austrian.getByText("not rolled yet").first().waitFor();
  await austrian.getByRole("button", { name: "Roll the dice and go on" }).click();
  assert.match(await austrian.locator("#dice li").first().innerText(), /, d\d+: \d/);
});

test("quick picks are each measured from where the unit will be", async () => {
  const french = await site.joined((await site.game({ scenario: crossroads })).seats[0]);
  await french.getByRole("link", { name: "give orders on the map" }).click();
  await mapIsReady(french);
  await french.getByRole("heading", { name: "Orders for turn 1 of 8" }).waitFor();
  await french.route("**/check", (route) => setTimeout(() => route.continue(), 300));
  for (const [x, y] of [
    [25, 19.5],
    [25, 17],
    [29, 15],
    [31, 18],
  ])
    await pick(french, x, y);
  await french.locator("#unit option", { hasText: "Dragons (31, 18)" }).waitFor({ state: "attached" });

  await french.getByText("Orders for any phase").click();
  await french.getByRole("button", { name: "Rout", exact: true }).click();
  await french.getByText("Add to its next order").click();
  await french.getByLabel("Forced march").check();
  await french.getByText("Move by measure").click();
  await french.getByLabel("inches").first().fill("1");
  await french.getByRole("button", { name: "Forward", exact: true }).click();
  assert.match(await french.locator("#orders").inputValue(), /\n\[fc\] move forced forward 1$/);
});
