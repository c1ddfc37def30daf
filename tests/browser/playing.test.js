import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { BINARY, OPERATOR, example, mapIsReady, openTab, scenario, sendFile, signAndSend, start } from "./harness.js";

const site = await start();
after(site.stop);

const turn = (seq) => example(`turn-${Math.ceil(seq / 2)}-${seq % 2 ? "french" : "prussian"}.json`);

async function play(pages, moves) {
  for (let seq = 1; seq <= moves; seq++) {
    await sendFile(pages[(seq + 1) % 2], turn(seq));
  }
}

test("a fresh profile goes from an invitation to a signed turn in three clicks", async () => {
  const [game, page] = [await site.game(), await site.person()];
  await fetch(game.seats[0].link);
  await page.goto(game.seats[0].link);
  assert.doesNotMatch(await page.locator("main").innerText(), /\bkey\b/i);
  await page.getByRole("button", { name: "Join" }).click();
  await mapIsReady(page);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.locator(".drop").click()]);
  await chooser.setFiles(example("turn-1-french.txt"));
  await page.getByText("turn-1-french.txt is kept from your opponent").waitFor();
  assert.match(await signAndSend(page), /took it as move 1 on/);
  assert.equal((await site.api(`games/${game.id}`)).seq, 1);

  const [cookie] = await page.context().cookies();
  assert.deepEqual([cookie.secure, cookie.httpOnly, cookie.sameSite], [false, true, "Lax"]);
  const forged = await page.evaluate(
    async (id) => (await fetch(`/api/v1/games/${id}/concession`, { method: "POST" })).status,
    game.id,
  );
  assert.equal(forged, 403);
  const isExtractable = await page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const keys = (await done(indexedDB.open("arbiter"))).transaction("keys").objectStore("keys");
    return (await done(keys.get("device"))).privateKey.extractable;
  });
  assert.equal(isExtractable, false);
});

test("a night attack composed on the map is flagged for both sides", async () => {
  const night = scenario();
  night.clock.start = "1813-10-15T23:00";
  night.units[0].at = [12, 5];
  const game = await site.game({ scenario: night });
  const [french, prussian] = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  await french.getByRole("link", { name: "give orders on the map" }).click();
  await mapIsReady(french);
  const orders = () => french.locator("#orders").inputValue();

  await french.locator("#unit").selectOption("french:f2");
  const { width, height } = await french.locator("canvas").boundingBox();
  await french.locator("canvas").click({ position: { x: width / 10, y: height / 5 } });
  assert.match(await orders(), /^\[f2\] move to \d+,\d+$/);
  await french.getByRole("button", { name: "Undo" }).click();

  await french.locator("#unit").selectOption("french:f1");
  await french.getByRole("button", { name: "Fire", exact: true }).click();
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await french.keyboard.press(key);
  await french.locator(".checked .violation", { hasText: "night combat" }).waitFor();
  await french.locator("#unit").selectOption("prussian:p1");
  await french.getByLabel("number").fill("25");
  await french.getByRole("button", { name: "Loses" }).click();

  await french.reload();
  await mapIsReady(french);
  assert.equal(await orders(), "[f1] fire at 14,5\nresult [p1] loses 25");
  await signAndSend(french);
  for (const page of [french, prussian]) {
    const finding = page.locator("#move .violation", { hasText: "night combat" });
    await finding.waitFor();
    await mapIsReady(page);
    await finding.getByRole("button", { name: "Show on the map" }).click();
    await page.locator(".spot", { hasText: "1/4e Ligne" }).waitFor();
    await finding.getByRole("link", { name: "Read clause 9" }).click();
    assert.match(await page.locator(":target").innerText(), /No unit may fire/);
  }
});

test("a second profile takes over by a link, and the opponent is told", async () => {
  const game = await site.game();
  const pages = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  await play(pages, 2);
  await pages[0].goto("/account");
  await pages[0].getByRole("button", { name: "Make a link" }).click();
  const [link, laptop] = [await pages[0].getByLabel("The link").inputValue(), await site.person()];
  await laptop.goto(link);
  await laptop.getByRole("button", { name: "Sign in" }).click();
  await laptop.getByText("It is your move.").waitFor();
  assert.match(await sendFile(laptop, turn(3)), /move 3/);
  await pages[1]
    .locator("#history")
    .getByText("Example french player added a new device.")
    .waitFor({ state: "attached" });
  assert.equal((await fetch(link)).status, 404);

  await pages[0].goto("/account");
  await pages[0].getByRole("button", { name: "Make a link" }).click();
  const wayBack = await pages[0].getByLabel("The link").inputValue();
  await laptop.goto("/account");
  await laptop.getByText("A link to sign in").waitFor();
  await laptop.locator("[data-device]", { hasText: "This one" }).last().getByText("Chrome on Linux").waitFor();
  await laptop.getByRole("button", { name: "Remove" }).first().click();
  await laptop.getByRole("button", { name: "Remove" }).first().waitFor({ state: "detached" });
  assert.equal((await pages[0].goto(`/games/${game.id}`)).status(), 401);
  assert.equal((await fetch(wayBack)).status, 404);

  const rescued = await site.joined(await site.api(`games/${game.id}/seats/2/links`, {}));
  assert.match(await sendFile(rescued, turn(4)), /move 4/);
});

test("nothing sent to the opponent or a viewer has a hidden unit's name or hex", async () => {
  const game = await site.game({ scenario: scenario(), terms: { publicity: { public: true } } });
  const [french, prussian, viewer] = [
    await site.joined(game.seats[0]),
    await site.joined(game.seats[1]),
    await site.person(),
  ];
  await viewer.goto("/watch");
  await viewer.getByRole("link", { name: "The mill at dusk", exact: true }).click();
  await play([french, prussian], 4);
  await viewer.getByText("sent move 4").waitFor({ state: "attached" });
  for (const page of [french, viewer]) {
    await page.goto(`/games/${game.id}`);
    await mapIsReady(page);
    // The viewer may see no move yet, so he has no slider and asks for each by its address.
    assert.equal(await page.locator("#slider").isVisible(), page === french);
    for (const seq of [3, 2, 1]) {
      if (page === french) await page.locator("#slider").fill(String(seq));
      else await page.goto(`/games/${game.id}/moves/${seq}`);
      await page.locator("#move").getByText(`Move ${seq} ·`).waitFor();
    }
    for (const path of ["/", `/games/${game.id}/rules`, `/games/${game.id}/orders`]) await page.goto(path);
  }
  await french.locator(".checked .report").waitFor();
  const secret = /Reserve hussars|"pc"|\[pc\]|\b21, ?3\b/;
  assert.match(prussian.received.join(), secret);
  assert.doesNotMatch(french.received.join(), secret);
  assert.doesNotMatch(viewer.received.join(), /Ligne|Schlesisches|hussars|\b21, ?3\b|Violation:/);

  await french.goto(`/games/${game.id}`);
  await openTab(french, "Result");
  await french.getByText("Concede", { exact: true }).click();
  await french.getByRole("button", { name: "Concede the game" }).click();
  await french.getByText("French conceded.", { exact: false }).first().waitFor();
  await viewer.goto(`/games/${game.id}/moves/3`);
  await mapIsReady(viewer);
  assert.match(await viewer.locator("#move").textContent(), /Ligne/);
  assert.equal(await viewer.locator(".finding").count(), 0);
});

test("a game is started from the game's own files, with a number changed, and names stay text", async () => {
  const page = await site.person();
  await page.goto("/sign-in");
  await page.getByText("I have a token").click();
  await page.getByLabel("token").fill(OPERATOR);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("link", { name: "New game" }).click();
  await page.waitForLoadState();
  const files = ["Scenarios/Ford.scn", "OOBs/Ford.oob", "Maps/Ford.map"].map((name) => `examples/import/${name}`);
  for (const file of files) {
    await page.locator("#battle-files input").setInputFiles(file);
    await page.locator("#battle-files + ul").getByText(file.split("/").pop()).waitFor();
  }
  await page.getByText("11 units.").waitFor();
  await page.locator("[data-book=battleground] summary").click();
  await page.locator("[data-book=battleground] [data-rule=wagon-standoff] [data-setting=distance]").fill("7");
  const name = "<img src=x onerror=alert(1)>";
  await page.locator("[name='players.1.name']").fill(name);
  await page.locator("[name='players.0.name']").fill("Example B");
  await page.getByLabel("By saves, with encryption off").first().check();
  await page.getByRole("button", { name: "Start the game" }).click();
  const allied = await site.joined({ link: await page.getByLabel("The link").last().inputValue() });
  assert.ok((await allied.locator(".sides").innerText()).includes(name));
  await sendFile(
    allied,
    ["btl", "bte"].map((kind) => `examples/import/Saves/turn-1-allied.${kind}`),
  );
  await openTab(allied, "Terms");
  await allied.getByRole("link", { name: "The rules of this game" }).click();
  assert.match(await allied.locator("#wagon-standoff").innerText(), /Hexes to keep from the enemy: 7/);
});

test("without HTTPS or Ed25519 the page says what is wrong", async () => {
  const [game, page] = [await site.game(), await site.person()];
  await page.goto(game.seats[0].link.replace("127.0.0.1", "insecure.test"));
  await page.getByText("did not come over HTTPS").waitFor();
  await page.addInitScript(() => (crypto.subtle.generateKey = () => Promise.reject(new Error("NotSupportedError"))));
  await page.goto(game.seats[0].link);
  await page.getByRole("button", { name: "Join" }).click();
  await page.getByText("cannot make Ed25519 signatures").waitFor();
  assert.equal((await site.api(`games/${game.id}`)).seats[0].accepted, null);
});

test("a turn sealed on the page is taken from the mail", async () => {
  const game = await site.game();
  const page = await site.joined(game.seats[0]);
  await page.waitForLoadState();
  await page.locator(".drop input").setInputFiles(turn(1));
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "seal" }).click(),
  ]);
  const input = `From: a@example.org\n\n${readFileSync(await download.path())}`;
  assert.match(String(execFileSync(BINARY, ["mail", "ingest", "--data", site.data], { input })), /accepted as move 1/);
});
