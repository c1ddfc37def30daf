// No click on the pages for a table loses work.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { download, mapIsReady, start } from "./harness.js";

const site = await start();
after(site.stop);

const button = (page, name) => page.getByRole("button", { name, exact: true });
const box = (page, path) => page.locator(`#unit [data-path="${path}"]`);
const row = (page, name) => page.locator("#units li", { hasText: name });
const choose = (page, name) => row(page, name).getByRole("button").first().click();
const savedUnits = async (page) => JSON.parse(await download(page, button(page, "Download the scenario"))).units;
const saved = (page) =>
  page.waitForResponse((reply) => /setups\//.test(reply.url()) && reply.request().method() === "POST" && reply.ok());

async function windmill(page) {
  await page.goto("/table");
  await mapIsReady(page);
  await page.getByLabel("Start from").selectOption("the-windmill");
  await page.getByText("It is ready to be played.").waitFor();
  return page;
}

/** The organiser, and the Prussian player at his own link. */
async function shared() {
  const host = await windmill(await site.organiser());
  await button(host, "Let each player set up his side").click();
  const guest = await site.person();
  await guest.goto(await host.locator("#links .copy input").first().inputValue());
  await guest.getByText("You are setting up the Prussian side").waitFor();
  return [host, guest];
}

/** The first player at the crossroads, with a shot ordered. */
async function aboutToFire() {
  const game = await site.game({ scenario: JSON.parse(readFileSync("examples/the-crossroads/scenario.json")) });
  const page = await site.joined(game.seats[0]);
  await page.goto(`/games/${game.id}/orders`);
  await mapIsReady(page);
  await page.locator("#unit").selectOption("french:f1");
  await page.getByRole("combobox", { name: "Form" }).selectOption("column");
  await button(page, "Form").click();
  assert.equal(await page.locator("#orders").inputValue(), "[f1] form column");
  await page.locator("#orders").fill("f1 form column\nf1 fire at a1");
  await page.getByText("not rolled yet").first().waitFor();
  return [page, async () => site.api(`games/${game.id}`)];
}

test("a double click rolls the dice once, and keeps the turn", async () => {
  const [page, game] = await aboutToFire();
  await button(page, "Roll the dice and go on").dblclick({ delay: 40 });
  await page.getByText("Your turn is safe").waitFor();
  assert.match(await page.locator("#dice").innerText(), /The shot (wins|misses) by \d|A tie/);
  const { seq, to_play } = await game();
  assert.deepEqual([seq, to_play.side, page.questions], [1, "french", []]);
});

test("signing with dice unrolled asks first, also after a roll that did not get through", async () => {
  const [page, game] = await aboutToFire();
  await page.route("**/turns", (route) => route.abort(), { times: 1 });
  await button(page, "Roll the dice and go on").click();
  await page.getByText("The server did not answer").waitFor();
  await button(page, "Sign and send").click();
  await page.getByText("Your turn is safe").waitFor();
  assert.match(page.questions.join(), /ends your turn, so you could not record what they did/);
  assert.equal((await game()).to_play.side, "austrian");
});

test("an illegal list shows its total and every faulty unit, and starts a game only if it is put to both", async () => {
  const page = await windmill(await site.organiser());
  await page.getByText("1180 of 2000 points.").waitFor();
  await choose(page, "Musketeers");
  await box(page, "points").fill("1,900");
  await box(page, "at.1").fill("600");
  await choose(page, "brigadier");
  await box(page, "points").fill("");
  await choose(page, "Heavy battery");
  await box(page, "stands").fill("99");
  await page.getByText("2500 of 2000 points. That is 500 too many. 1 unit has no points yet.").waitFor();
  await row(page, "Heavy battery").getByText("Stands").waitFor();
  await row(page, "Musketeers").getByText("deployment area").waitFor();
  await row(page, "brigadier").getByText("has no points").waitFor();
  await box(page, "stands").fill("2");
  await page.getByText("no game can start").waitFor();
  assert.ok(await button(page, "Start a game").isDisabled());
  await assertAccessible(page);

  await page.getByLabel("Put it to both players").check();
  await button(page, "Start a game").click();
  await page.locator("#imported").getByText("6 units.").waitFor();
  for (const name of await page.locator(".player").getByLabel("Name").all()) await name.fill("Example player");
  await button(page, "Start the game").click();
  const guest = await site.person();
  await guest.goto(await page.locator("#invitations .copy input").last().inputValue());
  await guest.getByText(/accepts that.*costs at least 2500 points/).waitFor();
});

test("what is taken out can be put back, and a double click takes out one", async () => {
  const page = await windmill(await site.organiser());
  const before = await download(page, button(page, "Download the scenario"));
  await row(page, "Musketeers").getByText("Take out").dblclick();
  await page.locator("#features").getByText("Take out").first().dblclick();
  assert.deepEqual([await page.locator("#units li").count(), await page.locator("#features li").count()], [2, 4]);
  for (const list of ["#units-out", "#features-out"]) await page.locator(list).getByText("Put it back").click();
  assert.deepEqual(await download(page, button(page, "Download the scenario")), before);
});

test("the organiser's edit and the player's are both kept, and the player says when he is done", async () => {
  const [host, guest] = await shared();
  // He does not hear of the player's changes until his own are refused.
  await host.evaluate(() => Object.defineProperty(globalThis.document, "hidden", { value: true, configurable: true }));
  await choose(guest, "Musketeers");
  await Promise.all([saved(guest), box(guest, "name").fill("Grenadiers")]);
  await Promise.all([saved(guest), button(guest, "Add a unit").click()]);

  await choose(host, "Musketeers");
  await Promise.all([saved(host), box(host, "strength").fill("10")]);
  const units = await savedUnits(host);
  assert.deepEqual([units[0].name, units[0].strength, units.length], ["Grenadiers", 10, 7]);
  await guest.getByText("Your army has been changed from another page").waitFor();

  await choose(guest, "Grenadiers");
  await Promise.all([saved(guest), box(guest, "points").fill("400")]);
  await box(host, "points").fill("300");
  await host
    .getByText('Grenadiers: somebody else changed "points" just before you, so yours, 300, was not kept.')
    .waitFor();

  await host.evaluate(() => delete globalThis.document.hidden);
  await button(guest, "I am done").click();
  await host.getByText("The Prussian side is done.").waitFor();
  await row(host, "Heavy battery").getByText("Take out").click();
  await guest.locator("#units-out").getByText("Put it back").click();
  await row(host, "Heavy battery").waitFor();
  await host.getByText("The Prussian side is still being set up.").waitFor();
  assert.ok(await button(guest, "I am done").isVisible());
});

test("a file of the wrong kind is refused in plain words, and changes nothing", async () => {
  const page = await windmill(await site.organiser());
  for (const text of ["Name,Points\nGrenzer,100", "null", "[1]", '{"table": 1, "sides": [1, 2], "units": [null]}']) {
    await page.locator("#opening").evaluate((output) => output.replaceChildren());
    await page.locator("#file").setInputFiles({ name: "army.json", mimeType: "text/plain", buffer: Buffer.from(text) });
    await page.locator("#opening").getByText("is no scenario for a table").waitFor();
  }
  assert.deepEqual([(await savedUnits(page)).length, page.questions], [6, []]);
});

test("a visitor who builds a table is told how to go on, and keeps it", async () => {
  const page = await windmill(await site.person());
  for (const name of ["Start a game", "Let each player set up his side"]) {
    await button(page, name).click();
    await page.getByText("That needs an account. Nothing is lost.").waitFor();
  }
  await page.locator("#visitor").getByRole("link", { name: "sign in" }).click();
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  await page.goto("/table");
  await row(page, "Musketeers").waitFor();
});
