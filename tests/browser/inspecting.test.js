import assert from "node:assert/strict";
import { after, test } from "node:test";
import { start } from "./harness.js";

const site = await start();
after(site.stop);

test("a player inspects a save and copies the summary", async () => {
  const { seats } = await site.game();
  const page = await site.joined(seats[0], { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("link", { name: "Inspect", exact: true }).click();
  await page.waitForURL("**/inspect");
  await page.locator(".drop input").setInputFiles("fuzz/seeds/later-second.bte");
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /second part: every counter/);
  assert.equal((await fetch(`${site.url}/api/v1/inspections`, { method: "POST", body: new FormData() })).status, 401);
});

test("a game starts from a first save, a parameter file and a table of flags", async () => {
  const { seats } = await site.game();
  const page = await site.joined(seats[0]);
  await page.goto("/new");
  const files = ["later-second.bte", "Ford.pdt", "flags.json"].map((name) => `fuzz/seeds/${name}`);
  const reply = page.waitForResponse("**/imports");
  await page.locator("#battle-files input").setInputFiles([...files, "examples/import/OOBs/Ford.oob"]);
  const { scenario } = await (await reply).json();
  assert.deepEqual([scenario.flags[4], scenario.weather.length], ["square", 2]);
  await page.getByText("This save is the starting position").waitFor();
});
