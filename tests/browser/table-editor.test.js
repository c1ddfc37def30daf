import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { BINARY, OPERATOR, download, mapIsReady, onScreen, pickOn, signAndSend, start } from "./harness.js";

const site = await start();
after(site.stop);

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const box = (page, label) => page.locator("#unit").getByLabel(label, { exact: false }).first();
const isReady = (page) => page.getByText("It is ready to be played.").waitFor();

async function drag(page, size, from, to) {
  await page.mouse.move(...(await onScreen(page, size, from)));
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, size, to)), { steps: 4 });
  await page.mouse.up();
}

async function paste(page, sheet) {
  if (await page.locator("#sheet").isHidden()) await page.getByText("Paste from a spreadsheet").click();
  await page.locator("#sheet").fill(sheet);
  await press(page, "Add these units");
  await page.locator("#paste:not([aria-disabled])").waitFor();
}

/** `inch` is a stand's width, and `own` the book's fields. */
const BOOKS = [
  { book: "wtga", inch: 1, size: [48, 36], shoots: "Fire", own: { "Rate line": "4" } },
  { book: "lpe", inch: 1, size: [48, 36], shoots: "Fire", own: {} },
  { book: "ddwg", inch: 30, size: [1800, 1200], shoots: "Shoot", own: { Rate: "100", Range: "400", Points: "300" } },
];

for (const { book, inch, size, shoots, own } of BOOKS) {
  test(`a ${book} battle is built from nothing and fought to its end`, async () => {
    const at = (x, y) => [x * inch, y * inch];
    const page = await site.organiser();
    await page.goto("/table");
    await mapIsReady(page);
    await page.getByLabel("Rulebook").selectOption(book);
    await page.getByLabel("Turns").fill("3");
    await press(page, "Draw it");
    for (const corner of [at(5, 10), at(12, 10), at(9, 16)]) await pickOn(page, size, corner);
    await press(page, "Finish it");

    await press(page, "Add a unit");
    for (const [label, value] of Object.entries({ Name: "Voltigeurs", Strength: "12", Stands: "3", ...own }))
      await box(page, new RegExp(`^${label}`)).fill(value);
    const place = await Promise.all([/^X/, /^Y/].map(async (axis) => Number(await box(page, axis).inputValue())));
    await drag(page, size, [place[0], place[1] + inch / 2], at(24, 24.5));
    assert.ok(Math.abs((await box(page, /^X/).inputValue()) - 24 * inch) < inch / 4);
    await page.locator("#side").selectOption("Allied");
    const columns = { Unit: "Jäger", Figures: 12, Stands: 3, X: 24 * inch, Y: 12 * inch, ...own };
    await paste(page, `${Object.keys(columns).join("\t")}\r\n${Object.values(columns).join("\t")}\r\n`);
    await isReady(page);
    await press(page, "Start a game");

    await page.locator("#imported").getByText("2 units.").waitFor();
    for (const name of await page.locator(".player").getByLabel("Name").all()) await name.fill("Example player");
    await press(page, "Start the game");
    await page.getByText("The game is ready").waitFor();
    const links = await page.locator("#invitations .copy input").evaluateAll((all) => all.map((link) => link.value));
    const players = [await site.joined({ link: links[0] }), await site.joined({ link: links[1] })];
    const game = new URL(players[0].url()).pathname;
    const fronts = [24, 12];

    for (const [turn, side] of [1, 2, 3].flatMap((turn) => [
      [turn, 0],
      [turn, 1],
    ])) {
      const player = players[side];
      const ahead = side === 0 ? -1 : 1;
      const middleOf = (side) => at(24, fronts[side] + (side === 0 ? 0.5 : -0.5));
      await player.goto(`${game}/orders`);
      await mapIsReady(player);
      await player.getByRole("heading", { name: `Orders for turn ${turn} of 3` }).waitFor();
      assert.equal(await player.getByText("the game's last move").count(), Number(turn === 3 && side === 1));
      await pickOn(player, size, middleOf(side));
      if (turn === 1) {
        fronts[side] += 2 * ahead;
        await pickOn(player, size, at(24, fronts[side]));
        await player.getByText("What happened (1)").waitFor();
      } else {
        await press(player, shoots);
        await pickOn(player, size, middleOf(1 - side));
        await press(player, "Roll the dice and go on");
        await player.getByText("Your turn is safe").waitFor();
        await mapIsReady(player);
        assert.match(await player.locator("#dice").innerText(), /, d\d+: \d/);
        await pickOn(player, size, middleOf(1 - side));
        await player.getByLabel("figures").fill("1");
        await press(player, "Loses");
        await player.getByText("What happened (1)").waitFor();
      }
      await Promise.all([player.waitForURL(`**${game}`), signAndSend(player)]);
    }

    // A loss is recorded whatever the dice were, which may draw a query, and so a warning about playing on.
    const withoutWarning = (question) => question.replace(/^If you send this now: .*\s*/, "");
    assert.deepEqual(
      players.map((player) => player.questions.map(withoutWarning).filter(Boolean)),
      [[], ["This is the last move, and ends the game. Send it?"]],
    );
    const { stands } = await site.api(`${game.slice(1)}/position`);
    assert.deepEqual(
      stands.map(({ name, strength }) => [name, strength]),
      [
        ["Voltigeurs", 10],
        ["Jäger", 10],
      ],
    );
    const record = await fetch(`${site.url}/api/v1${game}/record`, {
      headers: { Authorization: `Bearer ${OPERATOR}` },
    });
    const path = join(site.data, `${book}.zip`);
    writeFileSync(path, Buffer.from(await record.arrayBuffer()));
    const [verdict] = JSON.parse(execFileSync(BINARY, ["verify", path, "--json"]));
    assert.deepEqual([verdict.faults, verdict.replayed], [[], 10]);
  });
}

test("each player sets up his own side of an example, with its faults shown in place", async () => {
  const host = await site.organiser();
  await host.goto("/table");
  await mapIsReady(host);
  await host.getByLabel("Start from").selectOption("the-windmill");
  await isReady(host);
  await press(host, "Let each player set up his side");
  const guest = await site.person();
  await guest.goto(await host.locator("#links .copy input").last().inputValue());
  await guest.getByText("You are setting up the austrian side").waitFor();
  assert.ok(await guest.locator("#battle").isHidden());

  await paste(guest, "Name,Colour,Points\nGrenzer; 1st,brown,many");
  assert.match(
    await guest.locator("#pasted").innerText(),
    /no field "Colour".*\nRow 2, Points: expected a whole number/,
  );
  await paste(guest, "Our army\nName;Points;Stands;Stand width;Stand depth\nGrenzer;1500;99;37,5;30\nTotal;1500");
  await guest.locator("#units li", { hasText: "Grenzer" }).locator(".error", { hasText: "Stands" }).waitFor();
  await box(guest, /^Stands/).fill("2");
  await guest.locator("#army-faults").getByText("The army costs 2600 points").waitFor();

  await host.locator("#army-faults").getByText("The army costs 2600 points").waitFor();
  const saved = JSON.parse(await download(host, host.getByRole("button", { name: "Download the scenario" })));
  assert.deepEqual(saved.units.at(-1).stand, [37.5, 30]);
  assert.equal(saved.data.lists[1].defences, true);
});

test("a set-up with one unit on top of another is queried", async () => {
  const battle = await site.api("examples/the-crossroads");
  const findings = async () => (await site.api("table-checks", battle)).armies.flatMap((army) => army.findings);
  assert.deepEqual(await findings(), []);
  battle.units.push({ ...battle.units[0], id: "twin", name: "Twin" });
  assert.match((await findings())[0].message, /^Twin stands on top of /);
});
