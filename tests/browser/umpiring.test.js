import assert from "node:assert/strict";
import { after, test } from "node:test";
import { example, openTab, scenario, sendFile, start } from "./harness.js";

const site = await start();
after(site.stop);

const NIGHT_COMBAT = '.finding[data-title="Violation: night combat"] .matter';

test("a dispute goes from finding to ruling", async () => {
  const game = await site.game();
  const [french, prussian, umpire] = [
    await site.joined(game.seats[0]),
    await site.joined(game.seats[1]),
    await site.organiser(),
  ];
  for (const [page, file] of [
    [french, "1-french"],
    [prussian, "1-prussian"],
    [french, "2-french"],
  ]) {
    await sendFile(page, example(`turn-${file}.json`));
  }
  async function step(page, words, action, shown) {
    await page.goto(`/games/${game.id}/moves/3`);
    const matter = page.locator(NIGHT_COMBAT);
    if ((await matter.getAttribute("open")) === null) await matter.locator("summary").first().click();
    if (page === prussian) await matter.getByText("Add a word").click();
    await matter.locator("textarea").fill(words);
    await matter.getByRole("button", { name: action }).click();
    await page.locator("#history").getByText(shown).waitFor({ state: "attached" });
  }
  await step(french, "I misread the clock", "Explain", 'explained "night combat"');
  await step(prussian, "It cost me men", "Call the umpire", "called the umpire");
  await umpire.goto("/");
  await umpire.getByText("“night combat” in move 3, by Example french player, waits for your ruling.").waitFor();
  await step(umpire, "Play it by the book", "Order a replay", "undid move 3");
  await french.goto(`/games/${game.id}/moves/3`);
  await french.getByText("This move was undone").waitFor();
  assert.match(await french.locator(NIGHT_COMBAT).innerText(), /Played again[^]*misread[^]*cost me men[^]*by the book/);
  await french.getByRole("heading", { name: "Your move" }).waitFor();
  await openTab(umpire, "Terms");
  await umpire.getByRole("link", { name: "The record and its audit" }).click();
  assert.match(await umpire.locator("pre").innerText(), /^SOUND/);
});

test("two friends with no umpire settle a finding and drop its rule", async () => {
  const rulebook = "extends = ['battleground']\nrules.night-combat.penalty = 50";
  const game = await site.game({ scenario: scenario(), rulebook, umpire: "none" });
  const [french, prussian] = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  await sendFile(french, example("turn-1-french.json"));
  await sendFile(prussian, example("turn-1-prussian.json"));
  await sendFile(french, example("turn-2-french.json"));

  async function answer(action, shown) {
    await prussian.goto(`/games/${game.id}`);
    await prussian.locator(".need", { hasText: "broke the rule “night combat”" }).getByRole("link").click();
    await prussian.waitForURL(/#matter/);
    const matter = prussian.locator(NIGHT_COMBAT);
    await matter.getByRole("button", { name: action }).click();
    await prussian.locator("#history").getByText(shown).waitFor({ state: "attached" });
  }
  await answer("Propose to drop this rule", 'proposes to drop the rule "night combat"');
  await answer("Accept the book's penalty of 50 victory points", "accepted the book's penalty");

  await french.goto(`/games/${game.id}`);
  assert.match(await french.locator(NIGHT_COMBAT).innerText(), /Penalty accepted/);
  await french.locator(".need", { hasText: "proposes to drop" }).getByRole("button", { name: "Agree" }).click();
  await french.locator("#history").getByText("Both sides agreed to drop").waitFor({ state: "attached" });
  assert.equal(await french.locator(".need", { hasText: "proposes to drop" }).count(), 0);
});

test("a tournament is set up, paired and scored in the pages", async () => {
  const page = await site.organiser();
  await page.goto("/tournaments/new");
  await page.getByLabel("Start from").selectOption("the-mill-at-dusk");
  await page.getByText("12 units.").waitFor();
  await page.getByLabel("Its name").fill("Example cup");
  await page.getByLabel("Mirrored").check();
  await page.getByRole("button", { name: "Start it" }).click();
  await page.getByLabel("A sheet of names").setInputFiles("examples/roster.csv");
  await page.getByRole("button", { name: "Add them" }).click();
  await page.getByText("4 entrants").waitFor();
  await page.waitForLoadState();
  await page.getByRole("button", { name: "Make round 1" }).click();
  await page.getByRole("link", { name: "Show the games" }).click();
  await page.getByRole("link", { name: "Example Ané (Prussian)" }).click();
  await openTab(page, "Result");
  await page.locator("summary", { hasText: "Rule a result" }).click();
  await page.locator("select[name=result]").selectOption("A draw");
  await page.getByLabel("Reason", { exact: true }).fill("Out of time");
  await page.getByRole("button", { name: "Rule a result" }).click();
  await page.getByText("The result is a draw.", { exact: false }).first().waitFor();
  await page.getByRole("link", { name: "The tournament" }).click();
  await page.getByText("2 (round 1, draw against Example Ané)").waitFor();
});
