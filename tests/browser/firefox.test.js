// Playwright drives only its own build of Firefox, so Puppeteer drives the stock one.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { installed, nirgendorf, start } from "./harness.js";

const site = await start();
const executablePath = process.env.FIREFOX ?? installed("firefox-esr", "firefox");
const firefox = await puppeteer.launch({ browser: "firefox", executablePath });
after(() => firefox.close().finally(site.stop));

test("a player joins, signs and sends in Firefox, which keeps the drop zone", async () => {
  const game = await site.game({ scenario: await site.api("examples/nirgendorf"), terms: { played_by: "saves" } });
  const page = await firefox.newPage();
  await page.goto(game.seats[0].link);
  await page.locator("form.session button").click();
  await page.waitForSelector("#board[data-ready]");
  assert.ok(await page.$eval(".folder", (folder) => folder.hidden));
  await (await page.$(".drop input")).uploadFile(resolve(nirgendorf("Saves")[0]));
  await page.locator("button::-p-text(Sign and send)").click();
  await page.waitForSelector("::-p-text(Your turn is safe)");
  assert.equal((await site.api(`games/${game.id}`)).seq, 1);
});
