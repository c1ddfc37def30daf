import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchFirefox, mapIsReady, nirgendorf, sendFile, start } from "./harness.js";

const site = await start(launchFirefox);
after(site.stop);

test("a player joins, signs and sends in Firefox, which keeps the drop zone", async () => {
  const game = await site.game({ scenario: await site.api("examples/nirgendorf"), terms: { played_by: "saves" } });
  const page = await site.joined(game.seats[0]);
  await mapIsReady(page);
  assert.ok(await page.locator(".folder").isHidden());
  assert.match(await sendFile(page, nirgendorf("Saves")[0]), /took it as move 1 /);
  assert.equal((await site.api(`games/${game.id}`)).seq, 1);
});
