// "The night at Nirgendorf", played by its .bte files as a newcomer would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { download, dropFile, mapIsReady, nirgendorf, signAndSend, start } from "./harness.js";

const site = await start();
after(site.stop);

const SAVES = nirgendorf("Saves");
const NIGHT_ATTACK = 7;
const FRENCH_NAMES = /Léger|Ligne|Hussards|Chasseurs|à Pied|Caissons|Personne|Untel|Quidam/;
const ALLIED_NAMES = /Musketiere|Füsiliere|Grenadiere|Landwehr|Husaren|Ulanen|batterie|Niemand|Jemand|Mustermann/;

async function openNewGame() {
  const page = await site.organiser();
  await page.getByRole("link", { name: "New game" }).click();
  await page.waitForLoadState();
  return page;
}

/** Names the players, starts the game, and gives the French and the Allied invitation. */
async function invite(page) {
  await page.getByText("32 units.").waitFor();
  await page.locator("[name='players.0.name']").fill("Example A");
  await page.locator("[name='players.1.name']").fill("Example B");
  await page.getByRole("radio", { name: "encryption off" }).check();
  assert.equal(await page.getByLabel("Nightfall", { exact: true }).isVisible(), false);
  await page.getByRole("button", { name: "Start the game" }).click();
  const links = page.getByLabel("The link");
  return [await links.nth(0).inputValue(), await links.nth(1).inputValue()];
}

async function drop(page, save) {
  await dropFile(page, save);
  await page.getByText("goes to your opponent").waitFor();
}

test("a night attack sent as a .bte is flagged to both sides, names no enemy, and arrives whole", async () => {
  const organiser = await openNewGame();
  await organiser
    .locator("#battle-files input")
    .setInputFiles(["Scenarios", "OOBs", "Maps", "Data"].flatMap(nirgendorf));
  const links = await invite(organiser);
  const french = await site.joined({ link: links[0] });
  const allied = await site.joined({ link: links[1] });

  for (const [index, save] of SAVES.slice(0, NIGHT_ATTACK).entries()) {
    const page = index % 2 ? allied : french;
    await drop(page, save);
    assert.match(await signAndSend(page), new RegExp(`move ${index + 1} `));
  }

  for (const page of [french, allied]) {
    const finding = page.locator("#move .violation", { hasText: "night combat" });
    await finding.waitFor();
    await mapIsReady(page);
    await finding.getByRole("button", { name: "Show on the map" }).click();
    assert.match(await page.locator(".light").textContent(), /Night/);
  }
  // The side to play is briefed, and the other sees its own zone only beside a night march.
  assert.match(await allied.locator("#briefing").textContent(), /move only inside your night zone/);
  assert.ok(await allied.locator(".zone-legend").isVisible());
  assert.equal(await french.locator("#briefing, .zone-legend:visible").count(), 0);
  await french.locator("#move .violation", { hasText: "night movement" }).getByText("Show on the map").first().click();
  await french.locator(".spot", { hasText: /(barred|doubtful) at night/ }).waitFor();
  assert.match(await allied.locator("#move").textContent(), /I\/Musketiere Nr\. 91 .*562 men \(was 620\)/);
  assert.match(french.received.join(), FRENCH_NAMES);
  assert.equal(french.received.join().match(ALLIED_NAMES)?.[0], undefined);
  assert.equal(allied.received.join().match(FRENCH_NAMES)?.[0], undefined);

  const received = await download(allied, allied.getByRole("link", { name: /^Download .*\.bte$/ }));
  assert.deepEqual(received, readFileSync(SAVES[NIGHT_ATTACK - 1]));
});

test("the guide, found from an invitation, gives a save that the example takes", async () => {
  const organiser = await openNewGame();
  await organiser.getByLabel("Start from").selectOption("nirgendorf");
  const [link] = await invite(organiser);
  const page = await site.person({ viewport: { width: 360, height: 740 } });
  await page.goto(link);
  const [guide] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByRole("link", { name: "The guide" }).click(),
  ]);
  await guide.getByText("Settings, PBEM Encryption").waitFor();
  await guide.locator("main img").evaluateAll((pictures) => Promise.all(pictures.map((each) => each.decode())));
  assert.equal(await guide.evaluate(() => document.documentElement.scrollWidth), 360);
  for (const target of await guide.locator("main a").evaluateAll((links) => links.map((each) => each.href)))
    assert.equal((await fetch(target)).status, target.endsWith("/inspect") ? 401 : 200, target);
  const buffer = await download(guide, guide.getByRole("link", { name: "01-french.bte" }));
  assert.deepEqual(buffer, readFileSync(SAVES[0]));

  await page.getByRole("button", { name: "Join" }).click();
  await page.locator(".card.mine").getByRole("link", { name: "The guide" }).waitFor();
  await drop(page, { name: "01-french.bte", mimeType: "application/octet-stream", buffer });
  assert.match(await signAndSend(page), /move 1 /);
});
