// A generated battle of 400 units: finding a brigade, moving it, and telling the story.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { download, mapIsReady, openTab, scenario, sendFile, signAndSend, start } from "./harness.js";

const site = await start();
after(site.stop);

const BRIGADES = 40;
const BATTALIONS = 5;
const HIDDEN = /Prussian battalion|Prussian brigade|\b777\b|155,?400/;

/** Two armies, far out of each other's sight. */
function greatBattle() {
  const army = (side, title, column, strength) =>
    Array.from({ length: BRIGADES * BATTALIONS }, (_, index) => {
      const brigade = Math.floor(index / BATTALIONS) + 1;
      return {
        id: `${side[0]}${index}`,
        name: `${title} battalion ${index + 1}`,
        side,
        arm: "infantry",
        formation: "column",
        strength,
        at: [column + (index % BATTALIONS), 2 * brigade],
        facing: side === "french" ? "e" : "w",
        command: `Corps ${Math.ceil(brigade / 10)}/Division ${Math.ceil(brigade / 2)}/${title} brigade ${brigade === 23 ? "Périgord" : brigade}`,
      };
    });
  const { format, rulebook, sides, clock } = scenario();
  return {
    format,
    title: "A great <b>battle</b> [url]",
    rulebook,
    sides,
    fog: true,
    clock: { ...clock, start: "1813-10-15T12:00", turns: 2 },
    map: { width: 120, height: 90 },
    objectives: [{ at: [101, 2], points: 70, side: "french" }],
    units: [...army("french", "French", 5, 500), ...army("prussian", "Prussian", 100, 777)],
  };
}

const orders = (text) => ({ name: "orders.txt", mimeType: "text/plain", buffer: Buffer.from(text) });

test("a brigade is found by name and marches together", async () => {
  const game = await site.game({ scenario: greatBattle() });
  const page = await site.joined(game.seats[0]);
  await page.getByRole("link", { name: "give orders on the map" }).click();
  await mapIsReady(page);
  await page.getByRole("searchbox").fill("perigord");
  await page.getByRole("button", { name: "French brigade Périgord 2,500 men" }).click();
  await page.locator("canvas").focus();
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  const listed = page.locator("#order-list li");
  await listed.nth(4).waitFor();
  assert.match(await listed.first().innerText(), /^French battalion 111 move to 7,46/);
  await listed.filter({ hasText: "battalion 113" }).getByRole("button", { name: "Take back" }).click();
  await signAndSend(page);

  const { units } = await site.api(`games/${game.id}/position`);
  const columns = [110, 111, 112, 113, 114].map((index) => units.find(({ id }) => id === `f${index}`).at[0]);
  assert.deepEqual(columns, [7, 8, 7, 10, 11]);
  await mapIsReady(page);
  await openTab(page, "Armies");
  await page.getByRole("searchbox").fill("battalion 115");
  await page.getByRole("searchbox").press("Enter");
  await page.locator(".spot", { hasText: "of French brigade Périgord, Division 12" }).waitFor();
});

test("a fixed brigade says when it may march, and an order given twice is kept once", async () => {
  const battle = greatBattle();
  const guards = battle.units.slice(0, BATTALIONS);
  for (const unit of guards) Object.assign(unit, { fixed: true, command: "Example’s Brigade" });
  battle.releases = [{ time: "1813-10-15T14:00", units: guards.map(({ id }) => id) }];
  const late = { ...battle.units[BATTALIONS], id: "late", at: undefined };
  battle.reinforcements = [{ id: "r1", time: battle.clock.start, at: [0, 5], units: [late] }];
  const page = await site.joined((await site.game({ scenario: battle })).seats[0]);
  await page.getByRole("link", { name: "give orders on the map" }).click();
  await mapIsReady(page);
  await page.getByRole("searchbox").fill("example's");
  await page.getByRole("button", { name: "Example’s Brigade 2,500 men; fixed until 14:00" }).click();
  assert.match(await page.locator("#prompt").innerText(), /cannot march: its units are fixed until 14:00/);

  await page.getByRole("button", { name: "Bring on" }).evaluate((arrive) => [arrive.click(), arrive.click()]);
  await page.getByText("It was not added").waitFor();
  await page.getByRole("button", { name: "Bring on" }).waitFor({ state: "hidden" });
  assert.equal(await page.locator("#orders").inputValue(), "arrive [r1] at 0,5");
});

test("the story shows no hidden unit until the last turn, and then both sides' views", async () => {
  const game = await site.game({ scenario: greatBattle(), terms: { publicity: { public: true } } });
  const [french, prussian] = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  const viewer = await site.person();
  const move = (page, text) => sendFile(page, orders(text));
  const story = async (page) => {
    await page.goto(`/games/${game.id}/story`);
    const file = await download(page, page.getByRole("link", { name: "Save it as one file" }));
    const picture = await page.evaluate(async () => (await fetch("picture.svg")).text());
    return [await page.content(), file, picture].join();
  };
  await move(french, "Turn 1\nf0 to 6,3");
  await move(prussian, "Turn 1\np9 to 104,5");

  const told = await story(french);
  await mapIsReady(french);
  assert.match(told, /100,000/);
  assert.doesNotMatch(told + french.received.join(), HIDDEN);
  assert.doesNotMatch(told, /<b>battle|stroke="#9b1c1c"/);
  assert.doesNotMatch(await french.getByLabel("forum").inputValue(), /\[url\]/);
  assert.match(await french.locator(".card", { hasText: "So far" }).innerText(), /70\s+French/);
  assert.doesNotMatch((await story(viewer)) + viewer.received.join(), /100,000|155,400|battalion|stroke="#101f42"/);

  await french.goto(`/games/${game.id}`);
  await move(french, "Turn 2\npass");
  await move(prussian, "Turn 2\npass");
  assert.match(await prussian.locator("#result").innerText(), /100,000\s+155,400[^]*70\s+Prussian/);
  await prussian.locator("#result select").selectOption("A minor victory for Prussian");
  await prussian.getByRole("button", { name: "Propose a result" }).click();
  await prussian.getByText("You have proposed a minor victory for Prussian").waitFor();
  await french.getByText("Example prussian player proposes a minor victory for Prussian").waitFor();

  assert.match(await story(french), /155,400/);
  await french.locator(".board[data-ready]").nth(1).waitFor();
  // Each caption stands for a second, which a look from outside can miss.
  const captions = await french.locator("#caption").evaluateHandle((caption) => {
    const shown = [];
    new globalThis.MutationObserver(() => shown.push(caption.textContent)).observe(caption, { childList: true });
    return shown;
  });
  await french.getByRole("button", { name: "Play" }).click();
  await french.getByRole("button", { name: "Play" }).waitFor();
  assert.match((await captions.jsonValue()).join(), /^The deployment,French move of turn 1.*Prussian move of turn 2/);
});
