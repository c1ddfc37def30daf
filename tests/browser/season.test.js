import assert from "node:assert/strict";
import { after, test } from "node:test";
import { example, nirgendorf, openTab, scenario, sendFile, start } from "./harness.js";

const site = await start();
after(site.stop);

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const linkOf = (page, name) => page.locator(`h3:has-text("${name}") + .copy input`).inputValue();

test("a mirrored event with a no-show and a substitute goes from roster to audit", async () => {
  const page = await site.organiser();
  await page.goto("/tournaments/new");
  await page.getByLabel("Start from").selectOption("the-mill-at-dusk");
  await page.locator("#imported").getByText("units.").waitFor();
  await page.getByLabel("Its name").fill("Example cup");
  await page.getByLabel("Mirrored").check();
  await page.getByLabel("Days a move").fill("3");
  await press(page, "Start it, and add the entrants");
  const sheet = "Vorname;Name\nAnna;Example\nBo;Example\nCy;Example\nDi;Example\n";
  await page
    .getByLabel("A sheet of names")
    .setInputFiles({ name: "roster.csv", mimeType: "text/csv", buffer: Buffer.from(sheet) });
  await page.getByText("4 people were read. Nothing is stored yet.").waitFor();
  await page.getByRole("cell", { name: "Cy Example" }).waitFor();
  await press(page, "Add them");
  await page.getByText("New entrants: 4.").waitFor();
  const event = page.url();
  await press(page, "Make round 1");
  await page.getByText("Round 1 has been made").waitFor();
  assert.equal(await page.locator("#round .copy").count(), 4);
  assert.equal(await page.getByRole("button", { name: "Make round" }).count(), 0);

  const anna = await site.joined({ link: await linkOf(page, "Anna") });
  await site.joined({ link: await linkOf(page, "Cy") });
  const di = await site.joined({ link: await linkOf(page, "Di") });
  await sendFile(anna, example("turn-1-french.json"));
  await anna.goto("/");
  assert.equal(await anna.locator("article.card").count(), 2);

  await page.goto(event);
  const entrant = page.locator("#entrants > details", { hasText: "4. Di Example" });
  await entrant.getByText("4. Di Example").click();
  await entrant.getByText("Replace him").click();
  await entrant.getByLabel("The substitute's name").fill("Ed Example");
  await press(entrant, "Replace");
  const ed = await site.joined({ link: await entrant.locator(".copy input").inputValue() });
  await ed.goto("/");
  await di.goto("/");
  assert.deepEqual([await ed.locator("article.card").count(), await di.locator("article.card").count()], [2, 0]);

  await page.goto("/");
  const flagged = page.locator("li", { hasText: "Not joined" }).getByRole("link");
  const noShows = await flagged.evaluateAll((links) => links.map((link) => [link.href, link.text]));
  assert.equal(noShows.length, 2);
  for (const [url, players] of noShows) {
    await page.goto(url);
    await openTab(page, "Result");
    await page.locator("summary", { hasText: "Rule a result" }).click();
    const side = players.match(/Anna Example \((\w+)\)/)[1];
    await page.locator("select[name=result]").selectOption({ label: `A win for ${side} by forfeit` });
    await page.getByLabel("Reason").fill("He never came");
    await press(page, "Rule a result");
    await page.getByText("The result is a win").first().waitFor();
  }

  await page.goto(`${event}/round`);
  assert.equal(await page.getByLabel("Days a move").inputValue(), "3");
  await page.goto(`${event}/audit`);
  await page.getByRole("heading", { name: "4 of 4 records are sound" }).waitFor();
  assert.equal(await page.getByRole("row", { name: /by forfeit/ }).count(), 2);
  assert.equal(await page.getByRole("row", { name: /Ed Example/ }).count(), 2);
});

test("a club writes its book, tries it on a game and finds it in the form, where a battle does not undo the choice", async () => {
  const game = await site.game();
  await sendFile(await site.joined(game.seats[0]), example("turn-1-french.json"));
  const page = await site.organiser();
  await page.goto(`/books?game=${game.id}`);
  const book = (when) =>
    `extends = ["battleground"]\n[rules.ours]\nwhen = "${when}"\nmessage = "{unit} is <b>large</b>."`;
  await page.getByLabel("The book").fill(book("unit.strenght > 500"));
  await page
    .locator("#faults")
    .getByText(/did you mean "strength"/)
    .waitFor();
  await page.getByLabel("The book").fill(book("unit.strength > 500"));
  await page.getByText('No faults. The rule "ours" is added.').waitFor();
  await press(page, "Show what it would have flagged");
  await page.getByText("is <b>large</b>.").first().waitFor();
  await page.getByLabel("Keep it under this name").fill("Tuesday rules");
  await press(page, "Keep it");
  await page.getByText("Kept as").waitFor();

  await page.goto("/new");
  await page.getByLabel("Title").fill("Our own title");
  await page.getByLabel("Rulebook").selectOption({ label: "My book: Tuesday rules" });
  const [first, second] = [0, 1].map((row) => page.locator(".player").nth(row));
  for (const [row, side] of [
    [first, "allied"],
    [second, "french"],
  ]) {
    await row.getByLabel("Side").fill(side);
    await row.getByLabel("Name").fill(`Example ${side}`);
  }
  await page.locator("#battle-files input").setInputFiles(["Scenarios", "OOBs", "Maps"].flatMap(nirgendorf));
  await page.locator("#imported").getByText("units.").first().waitFor();
  await page.getByLabel("By saves, with encryption off").first().check();
  await press(page, "Start the game");
  const guest = await site.person();
  await guest.goto(await linkOf(page, "Example allied (Allied)"));
  await guest.getByRole("heading", { name: "Our own title" }).waitFor();
  await guest.getByText('The rule "ours" is added.').waitFor();
});

test("an absence is entered in the zone in which it is shown", async () => {
  const game = await site.game({ scenario: scenario(), terms: { clock: { days: 2 } } });
  const page = await site.joined(game.seats[0], { timezoneId: "America/New_York" });
  const url = page.url();
  await page.goto("/account");
  await page.getByLabel("Time zone").fill("Asia/Tokyo");
  await press(page, "Save");
  await page.getByText("Saved.").waitFor();
  await page.goto(url);
  await openTab(page, "Time");
  await page.getByText("I shall be away").click();
  await page.getByLabel("in Asia/Tokyo time").fill(`${new Date().getFullYear() + 1}-06-01T18:00`);
  await press(page, "Declare it");
  await page
    .locator("#clock")
    .getByText(/is away from 1 Jun \d+, 18:00/)
    .waitFor();
});
