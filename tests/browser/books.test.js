// A volunteer who has never seen code writes his club's book, and its players read it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { nirgendorf, scenario, sendFile, start } from "./harness.js";

const site = await start();
after(site.stop);

const BATTLE = ["Scenarios", "OOBs", "Maps", "Data"].flatMap(nirgendorf);
const CODE = /unit\.[a-z]|&&|==|settings\./;
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const bookText = (page) => page.getByLabel("The book as text");

/** The example's first French move, with some of its counters' lines changed. */
function firstSave(...changes) {
  const text = readFileSync(nirgendorf("Saves")[0], "latin1");
  const middle = text.indexOf("----- PEM Middle");
  const changed = changes.reduce(
    (position, [from, to]) => {
      assert.match(position, from);
      return position.replace(from, to);
    },
    text.slice(0, middle),
  );
  const buffer = Buffer.from(changed + text.slice(middle), "latin1");
  return { name: "01-french.bte", mimeType: "application/octet-stream", buffer };
}

/** One battalion joins two others in a hex, and another stands in line in the village of 4,12. */
const guiltySave = () =>
  firstSave(
    [/^(1 1\.2\.3 .*) 16 9(\r?)$/m, "$1 15 9$2"],
    [/^(1 1\.2\.4 .*) 16 11(\r?)$/m, "$1 15 9$2"],
    [/^(1 1\.3\.5 .*) 262144 13 12(\r?)$/m, "$1 0 4 12$2"],
  );

async function openEditor(page) {
  await page.goto("/books");
  await page.getByText("No faults.").waitFor();
}

async function chooseForm(page, label) {
  await page.getByLabel("Kind of rule").selectOption({ label });
  const form = page.locator("#rule-forms form:visible");
  await form.locator("figure.innocent").waitFor();
  return form;
}

async function keep(page, name) {
  await page.getByLabel("Keep it under this name").fill(name);
  await Promise.all([page.waitForEvent("load"), press(page, "Keep it")]);
  await page.getByText("Kept as").waitFor();
}

/** Starts Nirgendorf, by saves, under whatever book New game has chosen. Gives the two invitations. */
async function startNirgendorf(page) {
  await page.getByLabel("Start from").selectOption("nirgendorf");
  await page.getByText("32 units.").waitFor();
  await page.locator("[name='players.0.name']").fill("Example A");
  await page.locator("[name='players.1.name']").fill("Example B");
  await page.getByRole("radio", { name: "encryption off" }).check();
  await press(page, "Start the game");
  const links = page.getByLabel("The link");
  return [await links.nth(0).inputValue(), await links.nth(1).inputValue()];
}

async function member(name) {
  const { token } = await site.api("accounts", { name });
  const page = await site.person();
  await page.goto((await site.api("me/links", {}, token)).link);
  await press(page, "Sign in");
  await page.getByRole("heading", { name: "My games" }).waitFor();
  return page;
}

test("a stacking limit and no line in villages are made with the form alone, tried, and flagged from a save", async () => {
  const page = await site.organiser();
  await openEditor(page);
  assert.doesNotMatch(await bookText(page).inputValue(), /penalty/);

  const stacking = await chooseForm(page, "A stacking limit");
  await stacking.getByLabel("The most in one hex").fill("lots");
  await stacking.getByText("The limit must be a whole number").waitFor();
  await stacking.getByLabel("The most in one hex").fill("1,100");
  await stacking.getByText("A hex holds at most 1100 men of infantry").waitFor();
  assert.match(await stacking.locator(".guilty").innerText(), /gives a violation.*holds 1101 men/);
  assert.match(await stacking.locator(".innocent").innerText(), /1100 men[^]*finds nothing/);
  await press(stacking, "Add this rule");
  await stacking.getByText("Added to your book").waitFor();
  const terrain = await chooseForm(page, "A formation or an arm barred from some terrain");
  await terrain.getByText("Infantry in line may not end a move in a village.").waitFor();
  await press(terrain, "Add this rule");
  const listed = page.locator("#own-rules li");
  await listed.nth(1).waitFor();
  for (const words of await listed.allInnerTexts()) assert.match(words, /A save can show this rule\./);

  const trial = page.locator("#trial");
  await press(trial, "Show what it would have flagged");
  await trial.getByText("Moves judged: 15.").waitFor();
  assert.match(await trial.locator("> output").innerText(), /Stacking of infantry: [^]*No line in village: /);
  await trial.locator("#battle-files input").setInputFiles(BATTLE);
  await trial.getByText("Nirgendorf.pdt").waitFor();
  await trial.locator("#battle-files input").setInputFiles(guiltySave());
  await trial.getByText("01-french.bte").waitFor();
  await trial.getByLabel("Is that game over?").selectOption("umpire");
  await press(trial, "Show what it would have flagged");
  await trial.getByText("Moves judged: 1.").waitFor();
  assert.match(await trial.locator("> output").innerText(), /holds 1530 men[^]*stands in the village hex/);
  await assertAccessible(page);
  await keep(page, "Tuesday rules");

  await page.goto("/new");
  await page.getByLabel("Rulebook").selectOption({ label: "My book: Tuesday rules" });
  const [link] = await startNirgendorf(page);
  const french = await site.person();
  await french.goto(link);
  assert.match(await french.locator("dl").first().innerText(), /Tuesday rules[^]*at most 1100 men[^]*in a village/);
  assert.doesNotMatch(await french.locator("main").textContent(), CODE);
  await press(french, "Join");
  await sendFile(french, guiltySave());
  for (const rule of ["stacking of infantry", "no line in village"])
    await french.locator(".finding.violation", { hasText: rule }).first().waitFor();
});

test("every form has its pictures and can be added, on a phone too", async () => {
  const page = await site.organiser({ viewport: { width: 390, height: 800 } });
  await openEditor(page);
  const kinds = await page.getByLabel("Kind of rule").locator("option").allTextContents();
  assert.equal(kinds.length, 8);
  for (const kind of kinds) {
    const form = await chooseForm(page, kind);
    assert.match(await form.locator(".guilty").innerText(), /The arbiter gives a/, kind);
    assert.match(await form.locator(".innocent").innerText(), /The arbiter finds nothing/, kind);
    await press(form, "Add this rule");
    await form.getByText("Added to your book").waitFor();
  }
  await page.locator("#own-rules li").nth(7).waitFor();
  await press(page, "Add this rule");
  await page.getByText("The book already has this rule.").waitFor();
  await press(page, "Take out Ending on losses");
  await page.locator("#own-rules li").nth(7).waitFor({ state: "detached" });

  await page.getByText("8 of 11 are on").click();
  await page.getByLabel("Night combat.").check();
  await page.getByText("9 of 11 are on").waitFor();
  await page.getByLabel("Night combat.").uncheck();
  await page.getByText("8 of 11 are on").waitFor();
  await page.locator("#worked-examples").getByText("Guns cross woods only").first().click();
  await press(page, "Copy it into my book");
  await page.locator("#own-rules").getByText("Guns cross woods only").waitFor();
  await page.getByText("How to write a rule").click();
  await page.getByText("The names that a rule may use").click();
  await assertAccessible(page);

  await bookText(page).fill("title = “Ours”");
  await page.locator("#faults").getByText("curly quotes").waitFor();
  await bookText(page).fill("[rules.order]\nwhen = \"action.number > 2\"\non = 'action'\nmessage = 'No.'");
  await page.locator("#own-rules").getByText("A save cannot show this rule.").waitFor();
});

test("a name in use is asked about, its versions are kept, and a shared book is offered to the club", async () => {
  const [writer, other] = [await member("Example writer"), await member("Example member")];
  await openEditor(writer);
  await keep(writer, "Club book");
  assert.deepEqual(writer.questions, []);
  await openEditor(writer);
  await bookText(writer).fill("extends = ['nhwc']");
  await keep(writer, "Club book");
  assert.match(writer.questions[0], /already keep a book called “Club book”.*version 2/);
  await press(writer, "Share with the club");
  await writer.getByRole("button", { name: "Stop sharing" }).waitFor();
  await writer.getByRole("link", { name: "Version 1" }).click();
  await writer.getByText("Version 1, open here").waitFor();
  assert.match(await bookText(writer).inputValue(), /"Club book"[^]*ladder/);

  await other.goto("/new");
  await other.getByLabel("Rulebook").selectOption({ label: "Club book, by Example writer" });
  await other.goto("/rules");
  assert.match(await other.locator("main").innerText(), /For today's Napoleonic Battles titles/);
  await assertAccessible(other);
  await other.getByRole("link", { name: "Club book" }).click();
  await other.getByRole("heading", { name: "Gun stacking" }).waitFor();
  await assertAccessible(other);
});

test("New game shows the rules of the ladder book as a list to tick", async () => {
  const page = await site.organiser();
  await page.goto("/new");
  await page.getByLabel("Rulebook").selectOption("ladder");
  const ticks = page.getByRole("group", { name: "Tick the rules" });
  assert.equal(await ticks.getByRole("checkbox", { checked: true }).count(), 8);
  await ticks.getByLabel("Embedded melee").uncheck();
  await ticks.getByLabel("Night combat").check();
  await assertAccessible(page);
  const [link] = await startNirgendorf(page);
  const player = await site.person();
  await player.goto(link);
  const changes = await player.locator(".changes li").allInnerTexts();
  assert.equal(changes.length, 2);
  assert.match(changes.join(), /"embedded melee" is off.*"night combat" is added/);
});

test("an organiser who does not play proposes a change, and the players read it in words and agree", async () => {
  const game = await site.game({ scenario: scenario(), umpire: "none" });
  const players = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  const organiser = await site.organiser();
  await organiser.goto(`/games/${game.id}/rules`);
  await organiser.getByText("Propose a change").click();
  await organiser.getByLabel("Another book").selectOption("nhwc");
  await press(organiser, "Propose");
  await organiser.locator("#proposal").getByText('"night combat" is off').waitFor();

  await organiser.getByText("Propose a change").click();
  await organiser.getByRole("link", { name: "edit this game's book" }).click();
  await organiser.getByText("No faults.").waitFor();
  const rule = "[rules.ours]\nwhen = \"unit.arm == 'wagon' && unit.moved\"\nmessage = 'No.'";
  await bookText(organiser).fill(`${await bookText(organiser).inputValue()}${rule}`);
  await press(organiser, "Propose it to the players");
  await organiser.getByText("It is proposed.").waitFor();

  for (const player of players) {
    await player.goto(`/games/${game.id}/rules`);
    assert.match(await player.locator("#proposal").innerText(), /the unit is a wagon, and the unit has moved/);
    assert.doesNotMatch(await player.locator("main").textContent(), CODE);
    await assertAccessible(player);
    await Promise.all([player.waitForEvent("load"), press(player, "Agree")]);
  }
  await players[1].locator("#ours").getByText("the unit is a wagon").waitFor();
  assert.doesNotMatch(await players[1].locator("main").textContent(), CODE);
});
