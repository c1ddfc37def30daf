// The map: formations from far off, where it opens, its search, and how it shares gestures with the page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { formationsOf, levelAt } from "../../web/map/formations.js";
import { search } from "../../web/map/search.js";
import { assertAccessible } from "./accessibility.js";
import { mapIsReady, scenario, sendFile, start } from "./harness.js";

const site = await start();
after(site.stop);

const battalion = (id, side, at, command) => ({
  ...{ id, side, at, command },
  ...{ arm: "infantry", formation: "column", strength: 500, facing: "e" },
});

/** Two French divisions of two brigades in the west, a brigade still to come, and a Prussian one far to the east. */
function battle() {
  const commands = [
    "2e Division/2e Brigade",
    "2e Division/4e Brigade",
    "4e Division/1er Brigade",
    "4e Division/2e Brigade",
  ];
  const french = commands.flatMap((command, row) =>
    [0, 1, 2].map((file) => battalion(`f${row}${file}`, "french", [4 + file, 6 + 6 * row], `Corps/${command}`)),
  );
  const { format, rulebook, sides, clock } = scenario();
  const late = battalion("late", "french", undefined, "Corps/14e Division/Late Brigade");
  return {
    ...{ format, rulebook, sides, title: "An example field", fog: true, map: { width: 200, height: 100 } },
    clock: { ...clock, start: "1813-10-15T12:00", turns: 9 },
    units: [
      ...french,
      battalion("far", "french", [150, 10], "Corps/Detachment"),
      battalion("p1", "prussian", [190, 90], "Hidden Brigade"),
    ],
    reinforcements: [{ id: "r1", time: "1813-10-15T14:00", at: [0, 5], units: [late] }],
  };
}

const orders = (text) => ({ name: "orders.txt", mimeType: "text/plain", buffer: Buffer.from(text) });

test("units are gathered by command, and an enemy only by where he stands", () => {
  const own = battle().units.filter(({ side }) => side === "french");
  const named = (scale, pieces) => formationsOf(pieces, levelAt(scale)).map(({ name, size }) => `${name} ${size}`);
  assert.equal(levelAt(20), undefined);
  assert.equal(named(8, own).filter((text) => text.endsWith("Brigade 1,500")).length, 4);
  assert.deepEqual(named(4, own).sort(), ["2e Division 3,000", "4e Division 3,000", "Detachment 500"]);

  // In the full view an enemy's id and name would tell his brigade, and must not be used.
  const enemy = ["2.1.1", "2.1.2", "2.2.1"].map((id, place) => ({
    ...battalion(id, "prussian", [[30, 90, 31][place], 5], undefined),
    ...{ name: `Example ${id}`, in_view: true },
  }));
  assert.deepEqual(named(8, enemy), [" 2 in view", " 1 in view"]);
});

test("the search takes a brigade's name with its division's, in either order", () => {
  const paths = ["2e Division/4e Brigade", "4e Division/2e Brigade", "14e Division/2e Brigade", "4e Division"];
  const entries = paths.map((path) => ({ names: ["French", ...path.split("/")] }));
  const found = (text) => search(entries, text).map(({ names }) => names.slice(1).join("/"));
  for (const text of ["4e Division 2e Brigade", "2e brigade, 4e division", "4e div 2e brig"])
    assert.deepEqual(found(text), ["4e Division/2e Brigade"]);
  assert.deepEqual(found("4e division"), ["4e Division"]);
  assert.deepEqual([found("9e Division"), found(" / ")], [[], []]);
});

test("the map opens on the last move, works by keyboard, and fetches nothing twice", async () => {
  const game = await site.game({ scenario: battle() });
  const [page, prussian] = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  await sendFile(page, orders("Turn 1\nf00 to 4,5"));
  await sendFile(prussian, orders("Turn 1\npass"));
  await sendFile(page, orders("Turn 2\nfar to 151,10"));
  const fetched = [];
  await page.goto("/guide");
  page.on("request", (request) => request.resourceType() === "fetch" && fetched.push(request.url()));
  await page.goto(`/games/${game.id}`);
  await mapIsReady(page);
  assert.match(await page.locator("#move .in-short").innerText(), /^French moved 1 unit, of Detachment/);
  await page.locator("canvas").press("Enter");
  assert.match(await page.locator(".spot").innerText(), /^\(15[01], (9|10|11)\)/);
  for (let press = 0; press < 4; press++) await page.keyboard.press("-");
  await page.locator(".light", { hasText: "brigades" }).waitFor();
  await assertAccessible(page);

  for (const stop of [2, 1, 2, 3, 1, 3]) {
    await page.locator("#slider").fill(String(stop));
    await page.waitForURL(stop === 3 ? `**/${game.id}` : `**/moves/${stop}`);
  }
  assert.deepEqual(fetched, [...new Set(fetched)]);

  const rebuilt = await page.evaluate(async (game) => {
    const positions = new (await import("/assets/map/positions.js")).Positions({ game });
    return [await positions.at(3), await positions.at(0), await positions.at(1)];
  }, game.id);
  for (const [place, seq] of [3, 0, 1].entries())
    assert.deepEqual(rebuilt[place], await site.api(`games/${game.id}/position?view=french&seq=${seq}`));

  await page.getByRole("tab", { name: "Armies" }).click();
  await page.getByRole("searchbox").fill("4e Division 2e Brigade");
  await page.getByRole("searchbox").press("Enter");
  await page.locator("canvas").press("Enter");
  await page.locator(".spot", { hasText: "of 2e Brigade, 4e Division" }).waitFor();
  await page.getByRole("searchbox").fill("late brigade");
  assert.match(await page.locator(".tree .found").innerText(), /yet to arrive, due at 14:00, at \(0, 5\)/);
});

test("on a phone one finger and the wheel scroll the page, and two fingers zoom the map", async () => {
  const game = await site.game({ scenario: battle() });
  const page = await site.joined(game.seats[0], { viewport: { width: 390, height: 600 }, hasTouch: true });
  await mapIsReady(page);
  const session = await page.context().newCDPSession(page);
  /** Brings the map to the window's foot, so that there is page above it to scroll back to. */
  const scrollToMap = () =>
    page.locator("canvas").evaluate((canvas) => {
      canvas.scrollIntoView({ block: "end" });
      return globalThis.scrollY;
    });
  const scrolledAbove = (top) => page.waitForFunction((top) => globalThis.scrollY < top, top);
  async function swipe(fingersAt) {
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingersAt(0) });
    for (let step = 1; step <= 10; step++)
      await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingersAt(step) });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  const top = await scrollToMap();
  await swipe((step) => [190 - 14 * step, 210 + 14 * step].map((x, id) => ({ id, x, y: 400 + 4 * step })));
  await page.locator(".light", { hasNotText: "corps" }).waitFor();
  assert.equal(await page.evaluate(() => globalThis.scrollY), top);
  await page.mouse.move(100, 450);
  await page.mouse.wheel(0, -40);
  await scrolledAbove(top);
  await scrollToMap();
  await swipe((step) => [{ x: 100, y: 400 + 12 * step }]);
  await scrolledAbove(top);
});
