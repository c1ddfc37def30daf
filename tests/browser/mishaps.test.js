// What a player sees when an order is refused, the network fails, or he goes back.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { example, mapIsReady, scenario, sendFile, signAndSend, start } from "./harness.js";

const site = await start();
after(site.stop);

const PHONE = { viewport: { width: 360, height: 740 } };

async function isOnScreen(locator) {
  const { y, height } = await locator.boundingBox();
  return y >= 0 && y + height <= PHONE.viewport.height + 1;
}

test("a refused order is explained by name and dropped, and the map goes on following", async () => {
  const page = await site.joined((await site.game()).seats[0], PHONE);
  await page.getByRole("link", { name: "give orders on the map" }).click();
  await mapIsReady(page);
  await page.locator("#unit").selectOption("french:f1");
  await page.getByLabel("men").fill("9000");
  await page.getByRole("button", { name: "Detach" }).click();
  const trouble = page.locator("#trouble", { hasText: "It was not added" });
  assert.match(await trouble.innerText(), /^1\/4e Ligne detach 9000: /);
  assert.ok(await isOnScreen(trouble));
  assert.equal(await page.locator("#orders").inputValue(), "");

  await page.getByRole("button", { name: "Move", exact: true }).click();
  assert.ok(await isOnScreen(page.locator("#prompt")));
  await page.context().setOffline(true);
  await page.getByRole("button", { name: "Face" }).click();
  await page.locator("#trouble").getByRole("button", { name: "Try again" }).waitFor();
  await page.context().setOffline(false);
  await page.locator("#trouble", { hasText: "did not answer" }).waitFor({ state: "hidden" });
  assert.match(await page.locator("#order-list").innerText(), /1\/4e Ligne face e/);

  assert.match(await signAndSend(page), /The report says: /);
  await page.goBack();
  await page.getByRole("heading", { name: "The mill at dusk" }).waitFor();
});

async function sendWithCorrectedNote(firstTryArrives) {
  const game = await site.game();
  const page = await site.joined(game.seats[0]);
  await mapIsReady(page);
  await page.locator(".drop input").setInputFiles(example("turn-1-french.json"));
  await page.getByLabel("A note").fill("First wording");
  await page.evaluate((arrives) => {
    const { fetch } = globalThis;
    globalThis.fetch = async (url, options) => {
      if (!url.endsWith("/turns")) return fetch(url, options);
      globalThis.fetch = fetch;
      if (arrives) await fetch(url, options);
      throw new TypeError("The network was cut");
    };
  }, firstTryArrives);
  await page.getByRole("button", { name: "Sign and send" }).click();
  await page.getByRole("button", { name: "Try again" }).waitFor();
  await page.getByLabel("A note").fill("Second wording");
  await page.getByRole("button", { name: "Try again" }).click();
  const said = await page.getByText("Your turn is safe").textContent();
  return [said, (await site.api(`games/${game.id}/turns`)).map((turn) => turn.note)];
}

test("a note corrected after a failed send goes out as corrected", async () => {
  const [said, notes] = await sendWithCorrectedNote(false);
  assert.deepEqual(notes, ["Second wording"]);
  assert.doesNotMatch(said, /first try/);
});

test("if only the answer was lost, he is told that the first wording went", async () => {
  const [said, notes] = await sendWithCorrectedNote(true);
  assert.deepEqual(notes, ["First wording"]);
  assert.match(said, /Your first try had arrived after all/);
});

test("a viewer is told of the delay beside the map, and Play stops at the last move that he may see", async () => {
  const game = await site.game({ scenario: scenario(), terms: { publicity: { public: true, delay_moves: 1 } } });
  const [french, prussian] = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  await sendFile(french, example("turn-1-french.json"));
  await sendFile(prussian, example("turn-1-prussian.json"));
  const viewer = await site.person();
  await viewer.goto("/");
  await viewer.getByAltText("The field of The mill at dusk").click();
  await mapIsReady(viewer);
  await viewer.locator("#board", { hasText: "1 move late, so it is shown as far as move 1 of 2" }).waitFor();
  await viewer.locator("#slider").fill("0");
  await viewer.waitForURL("**/moves/0");
  await viewer.getByRole("button", { name: "Play" }).click();
  await viewer.waitForURL(`**/games/${game.id}`);
  await viewer.getByRole("button", { name: "Play" }).waitFor();
  assert.equal(await viewer.locator("#slider-at").innerText(), "Move 1 of 1");
  await sendFile(french, example("turn-2-french.json"));
  await viewer.getByText("as far as move 2 of 3").waitFor();

  await viewer.goto(`/games/${game.id}/moves/3`);
  await mapIsReady(viewer);
  assert.match(await viewer.locator("#move").innerText(), /not shown yet, because viewers see the game late/);
  assert.doesNotMatch(await viewer.locator("main").innerText(), /not shown to the public/);
  await viewer.getByRole("tab", { name: "Armies" }).waitFor();
});

test("a fault is named by its field's label, and a bad address gets a page", async () => {
  const page = await site.organiser();
  await page.goto("/account");
  await page.getByLabel("Time zone").fill("Nowhere");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Time zone: expected a time zone").waitFor();
  for (const path of ["/games/cut-short", "/api/v1/games/00000000-0000-0000-0000-000000000000/record"]) {
    await page.goto(path);
    await page.getByRole("heading", { name: "Not found" }).waitFor();
  }
});

test("a move that arrives while a link is loading does not cancel the link", async () => {
  const game = await site.game();
  const [french, prussian] = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  await mapIsReady(prussian);
  // A page that is being left cannot be asked, so it says when it has heard of the move.
  await prussian.locator("#news").evaluate((news) => {
    new globalThis.MutationObserver(() => console.log("heard")).observe(news, { attributes: true });
  });
  const heard = prussian.waitForEvent("console", (line) => line.text() === "heard");
  await prussian.route("**/guide", async (slowLink) => {
    await sendFile(french, example("turn-1-french.json"));
    await heard;
    await slowLink.continue();
  });
  await prussian.getByRole("link", { name: "Guide", exact: true }).click();
  await prussian.waitForURL("**/guide");

  await prussian.goBack();
  await sendFile(prussian, example("turn-1-prussian.json"));
  assert.equal((await site.api(`games/${game.id}`)).seq, 2);
});

test("a form whose script has not loaded stays on the page, with its words", async () => {
  const page = await site.joined((await site.game()).seats[0]);
  await page.route("**/assets/**/*.js", (script) => script.abort());
  const requests = [];
  page.on("request", (request) => request.method() === "POST" && requests.push(request.url()));
  await page.goto("/");
  await page.getByLabel("A note to your opponent").fill("Here we go");
  await page.locator("form.send").evaluate((form) => form.requestSubmit());
  await page.evaluate(() => fetch("/healthz"));
  assert.equal(await page.getByLabel("A note to your opponent").inputValue(), "Here we go");
  assert.deepEqual(requests, []);
});
