// Two friends with no umpire take each kind of business from My games to its end.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { movableClock } from "./clock.js";
import { dropFile, mapIsReady, nirgendorf, openTab, sendFile, signAndSend, start } from "./harness.js";

const clock = movableClock();
const site = await start(clock.settings);
after(() => site.stop().finally(clock.remove));

const SAVES = nirgendorf("Saves");
const NIGHT_MARCH = 5;

async function friends(moves, terms = {}) {
  const scenario = await site.api("examples/nirgendorf");
  const game = await site.game({ scenario, umpire: "none", terms: { played_by: "saves", ...terms } });
  const pages = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  for (const [index, save] of SAVES.slice(0, moves).entries()) await sendFile(pages[index % 2], save);
  return [...pages, game];
}

/** The item on My games that says this. */
async function need(page, text) {
  await page.goto("/");
  const item = page.locator(".need", { hasText: text });
  await item.waitFor();
  return item;
}

async function answer(page, text, button) {
  const item = await need(page, text);
  await Promise.all([page.waitForEvent("load"), item.getByRole("button", { name: button, exact: true }).click()]);
}

async function history(page, game) {
  await page.goto(`/games/${game.id}#history`);
  return page.locator("#history").textContent();
}

async function proposeDraw(page, game) {
  await page.goto(`/games/${game.id}`);
  await openTab(page, "Result");
  await page.locator("summary", { hasText: "Propose a result" }).click();
  await page.locator("select[name=result]").selectOption("A draw");
  await page.getByRole("button", { name: "Propose a result" }).click();
  await page.locator(".need", { hasText: "You have proposed a draw." }).waitFor();
}

test("a violation is shown, warned of, replayed, and leaves one file to play from", async () => {
  const [french, allied, game] = await friends(NIGHT_MARCH);
  await need(allied, "Example french player broke the rule “night movement” in move 5.");
  assert.match(await allied.locator(".verdict").innerText(), /Their move 5: .*violation/);
  await dropFile(allied, SAVES[NIGHT_MARCH]);
  await allied.locator(".losses", { hasText: "no longer ask for move 5" }).waitFor();
  await assertAccessible(allied);

  await answer(allied, "night movement", "Ask for the turn again");
  await answer(french, "Example allied player asks for move 5 to be undone and played again.", "Agree");
  await french.goto(`/games/${game.id}`);
  await mapIsReady(french);
  assert.match(await french.locator("#move .eyebrow").innerText(), /^Move 4 /);
  assert.match(await french.locator(".need.move").innerText(), /Move 5 was undone/);
  const files = await french.locator("a.download").evaluateAll((links) => links.map((link) => link.pathname));
  assert.equal(files.length, 1);
  assert.match(files[0], /turns\/4\//);
  assert.match(await history(french, game), /Example french player agreed to undo move 5/);
});

test("sending from My games asks first if that ends the right to a replay", async () => {
  const [, allied] = await friends(NIGHT_MARCH);
  await allied.goto("/");
  await sendFile(allied, SAVES[NIGHT_MARCH]);
  assert.match(allied.questions.join(), /no longer ask for move 5 to be played again/);
  assert.equal(await allied.locator(".need").count(), 0);
});

test("a pause is declined, agreed and ended", async () => {
  const [french, allied, game] = await friends(0, { clock: { days: 3 } });
  const ask = async () => {
    await french.goto(`/games/${game.id}#clock`);
    await french.getByText("Pause the game").click();
    await french.locator("details[open]").getByLabel("A word to the other side").fill("Moving house");
    await french.getByRole("button", { name: "Ask for a pause" }).click();
    await french.locator(".need.pending", { hasText: "You have asked for a pause." }).waitFor();
  };
  await ask();
  assert.match(await (await need(allied, "Example french player asks for a pause.")).innerText(), /Moving house/);
  await answer(allied, "asks for a pause", "Decline");
  await ask();
  await answer(allied, "asks for a pause", "Agree");
  await answer(french, "The game is paused.", "Set the clock running");
  assert.match(await history(allied, game), /set the clock running.*agreed to the pause.*declined the pause/);
});

test("a result is declined, withdrawn and agreed", async () => {
  const [french, allied, game] = await friends(0);
  await proposeDraw(french, game);
  await answer(allied, "Example french player proposes a draw.", "Decline");
  await proposeDraw(french, game);
  await answer(french, "You have proposed a draw.", "Withdraw");
  await proposeDraw(french, game);
  await answer(allied, "proposes a draw", "Agree");
  await allied.getByText("The result is a draw.").waitFor();
  assert.match(await history(allied, game), /agreed that the result.*withdrew the proposal.*declined the proposal/);
});

test("a result that is proposed after the check is warned of before the turn goes, and its lapse is told", async () => {
  const [french, allied, game] = await friends(0);
  await dropFile(french, SAVES[0]);
  await french.getByText("goes to your opponent").waitFor();
  await proposeDraw(allied, game);

  await french.getByRole("button", { name: "Sign and send" }).click();
  await french.getByText("Nothing was sent yet. Something has been asked meanwhile").waitFor();
  assert.match(await french.locator(".losses").innerText(), /The proposal of a draw is declined/);
  assert.equal((await site.api(`games/${game.id}`)).seq, 0);
  await signAndSend(french);
  assert.match(french.questions.join(), /The proposal of a draw is declined/);
  assert.match(await history(allied, game), /The proposal of a draw lapsed unanswered, when move 1 was sent/);
});

test("a wish to make the game public is declined, withdrawn and agreed", async () => {
  const [french, allied, game] = await friends(0);
  const propose = async (tick) => {
    await french.goto(`/games/${game.id}#terms`);
    await french.getByText("What viewers see").click();
    await french.getByLabel("Public: anyone sees").check();
    await french.getByLabel("Publish the findings").setChecked(tick);
    await french.getByRole("button", { name: "Save" }).click();
    await french.locator(".need", { hasText: "You have proposed to make the game public" }).waitFor();
  };
  const isPublic = async () => (await site.api(`games/${game.id}`)).publicity.public;
  await propose(true);
  await answer(allied, "Example french player proposes to make the game public", "Decline");
  assert.equal(await allied.locator(".need").count(), 0);
  await propose(false);
  await answer(french, "You have proposed", "Withdraw");
  assert.equal(await isPublic(), false);
  await propose(false);
  await answer(allied, "proposes to make the game public", "Agree");
  assert.equal(await isPublic(), true);
});

test("a file and a note outlast an agreement and a reload, and taking the file out restores the map", async () => {
  const [french, allied, game] = await friends(0);
  await openTab(french, "Flags");
  await french.getByText("Ask for the full view").click();
  await french.getByRole("button", { name: "Ask the other side" }).click();
  await french.locator(".need.pending").waitFor();
  await openTab(french, "Move");
  await mapIsReady(french);
  const light = () => french.locator(".light").textContent();
  const picture = async () => {
    await french.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    return (await light()) + (await french.locator("#board canvas").evaluate((canvas) => canvas.toDataURL()));
  };
  const before = await picture();
  await dropFile(french, SAVES[0]);
  await french.getByText("goes to your opponent").waitFor();
  assert.ok((await picture()) !== before);
  await french.getByRole("button", { name: "Take out" }).click();
  assert.ok((await picture()) === before);

  await french.getByLabel("A note to your opponent").fill("Here we go");
  await dropFile(french, SAVES[0]);
  await french.getByText("goes to your opponent").waitFor();
  await french.reload();
  await french.getByText("goes to your opponent").waitFor();
  assert.equal(await french.getByLabel("A note to your opponent").inputValue(), "Here we go");

  await answer(allied, "both sides get the full view", "Agree");
  await french.getByRole("button", { name: "Sign and send" }).click();
  const outcome = french.getByText(/Your turn is safe|read this new check/);
  if ((await outcome.textContent()).includes("new check")) await signAndSend(french);
  assert.equal(await french.locator("form.send").count(), 0);
  await allied.goto(`/games/${game.id}`);
  assert.equal(await allied.locator("#needs .words blockquote p").textContent(), "Here we go");
});

test("a kept file is not offered again once the move that it answers has been undone", async () => {
  const [french, allied] = await friends(NIGHT_MARCH);
  await allied.goto("/");
  await dropFile(allied, SAVES[NIGHT_MARCH]);
  await allied.getByText("goes to your opponent").waitFor();
  await answer(allied, "night movement", "Ask for the turn again");
  await answer(french, "to be undone and played again", "Agree");
  await sendFile(french, SAVES[NIGHT_MARCH - 1]);
  await allied.goto("/");
  await allied.getByText("answers a move that has been undone").waitFor();
  assert.equal(await allied.getByText("goes to your opponent").count(), 0);
});

test("a turn is not signed on a move that its sender has not seen", async () => {
  const [french, allied, game] = await friends(1);
  await dropFile(allied, SAVES[1]);
  await allied.getByText("goes to your opponent").waitFor();
  const other = await allied.context().newPage();
  other.on("dialog", (dialog) => dialog.accept());
  await other.goto(`/games/${game.id}`);
  await signAndSend(other);
  await sendFile(french, SAVES[2]);
  await allied.getByRole("button", { name: "Sign and send" }).click();
  await allied
    .locator("form.send")
    .getByText(/The game has moved on|Refused/)
    .waitFor();
  assert.equal((await site.api(`games/${game.id}`)).seq, 3);
});

test("a claim ends in a ruling, or the claimant closes the game", async () => {
  const terms = { clock: { days: 1 } };
  const [french, allied] = await friends(0, terms);
  const [, claimant] = await friends(0, terms);
  clock.skipDays(3);
  await answer(allied, "The move has been with Example french player for 3 days", "Make a claim");
  await need(french, "Example allied player claims that your move is late.");
  const organiser = await site.organiser();
  const claim = await need(organiser, "claims that the move of Example french player is late");
  await assertAccessible(organiser);
  await claim.getByLabel("Your reason").fill("No word from him");
  await claim.getByRole("button", { name: "Rule a forfeit" }).click();
  await allied.getByText("The result is a win for Allied by forfeit.").waitFor();

  await answer(claimant, "The move has been with", "Make a claim");
  assert.equal(await claimant.getByRole("button", { name: "Close the game" }).count(), 0);
  clock.skipDays(8);
  await answer(claimant, "is late", "Close the game as unfinished");
  await claimant.getByText("The result is an unfinished game.").waitFor();
});
