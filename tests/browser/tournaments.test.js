import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { example, scenario, sendFile, start } from "./harness.js";

const site = await start();
after(site.stop);

const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function knockout(title, names) {
  const victory = { side: "french", levels: [-60, -20, 20, 60], losses: { infantry: 50, cavalry: 100 } };
  const terms = { publicity: { public: true, delay_moves: 1, findings: true } };
  const template = { scenario: { ...scenario(), victory }, terms };
  const { id } = await site.api("tournaments", { title, format: "knockout", public: true, template });
  for (const name of names) await site.api(`tournaments/${id}/entrants/new`, { name });
  return id;
}

test("a stranger on a phone finds a tournament, one of its games and its score", async () => {
  const id = await knockout("Example spring cup", ["Example A", "Example B", "Example C"]);
  const { games } = await site.api(`tournaments/${id}/rounds`, { round: 1 });
  const [french, prussian] = [await site.joined(games[0].seats[0]), await site.joined(games[0].seats[1])];
  await sendFile(french, example("turn-1-french.json"));
  await sendFile(prussian, example("turn-1-prussian.json"));
  await sendFile(french, example("turn-2-french.json"));

  const stranger = await site.person(PHONE);
  await stranger.goto("/");
  const menu = await stranger.getByRole("banner").boundingBox();
  assert.ok(menu.height < 70, "the menu takes one row");
  await press(stranger, "Menu");
  await stranger.getByRole("navigation", { name: "Site" }).getByRole("link", { name: "Tournaments" }).click();
  await stranger.getByRole("link", { name: "Example spring cup" }).waitFor();
  await assertAccessible(stranger);
  await stranger.getByRole("link", { name: "Example spring cup" }).click();
  await stranger.getByRole("heading", { name: "Semi-finals" }).waitFor();
  assert.equal(await stranger.getByText("Needs a look").count(), 0);
  await assertAccessible(stranger);
  await stranger.getByRole("link", { name: "Example B (French) v Example C (Prussian)" }).click();

  const score = stranger.getByRole("region", { name: "The score" });
  assert.match(
    await score.locator(".who-leads").innerText(),
    /as it stands\. The game is shown late\. This is after move 2\./,
  );
  assert.equal(await score.locator(".score-levels [aria-current]").count(), 1);
  assert.match(await score.getByRole("row", { name: /French/ }).innerText(), /\d/);
  const { y, height } = await score.locator(".score-levels").boundingBox();
  assert.ok(y + height < PHONE.viewport.height, "the score is on the first screen");
  const summary = await stranger.locator(".last-move").boundingBox();
  assert.ok(summary.y + summary.height < PHONE.viewport.height, "so is what just happened");
  const isClipped = (levels) => levels.some((level) => level.scrollWidth > level.clientWidth);
  assert.equal(await score.locator(".score-levels li").evaluateAll(isClipped), false);
  await stranger.getByRole("link", { name: "Example spring cup", exact: false }).first().click();
  await stranger.getByRole("heading", { name: "Standings" }).waitFor();
});

test("an organiser adds entrants, and a knockout with a bye goes from its draw to its winner", async () => {
  const id = await knockout("Example autumn cup", []);
  const page = await site.organiser();
  await page.goto(`/tournaments/${id}`);
  const choose = (text) =>
    page
      .getByLabel("A sheet of names")
      .setInputFiles({ name: "list.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await choose("name,address\nExample A,a@example\nExample A,\n");
  await page.getByText('Line 3: "Example A" is entered twice.').waitFor();
  assert.ok(await page.getByRole("button", { name: "Add them" }).isHidden());
  await choose("name,address\nExample A,a@example.org\nExample B,\n");
  await page.getByText("Without an email address: 1 of 2.").waitFor();
  await assertAccessible(page);
  assert.deepEqual((await site.api(`tournaments/${id}`)).entrants, []);
  await press(page, "Add them");
  await page.getByText("New entrants: 2.").waitFor();
  await page.getByText("Add one entrant").click();
  await page.getByLabel("The entrant's name").fill("Example C");
  await press(page, "Add him");
  await page.getByText("Example C is entered.").waitFor();

  await press(page, "Make round 1");
  const rester = await site.person();
  await rester.goto(await page.locator('h3:has-text("Example A (a bye)") + .copy input').inputValue());
  await press(rester, "Join");
  await rester.getByRole("heading", { name: "The bracket" }).waitFor();

  const rule = async (round) => {
    const { boards } = await site.api(`tournaments/${id}`);
    const { game } = boards.find((board) => board.round === round && board.game);
    await site.api(`games/${game.id}/result`, { winner: "french", level: "minor", reason: "Example" });
  };
  await rule(1);
  await site.api(`tournaments/${id}/rounds`, { round: 2 });
  await rule(2);
  await page.goto(`/tournaments/${id}`);
  await page.getByText("Example A has won the tournament.").waitFor();
  assert.equal(await page.getByRole("button", { name: "Make round" }).count(), 0);
  await assertAccessible(page);
  await page.getByRole("link", { name: "Audit every game" }).click();
  await page.getByRole("heading", { name: "2 of 2 records are sound" }).waitFor();
  await assertAccessible(page);
});
