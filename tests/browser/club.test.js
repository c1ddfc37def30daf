import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { download, nirgendorf, sendFile, start } from "./harness.js";

const site = await start({ ARBITER_ADMIN_TOKEN: undefined });
after(() => site.stop());

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
const sees = (page, words) => page.getByText(words).first().waitFor();

async function signIn(link, options) {
  const page = await site.person(options);
  await page.goto(link);
  await press(page, "Sign in");
  await page.getByRole("heading", { name: "My games" }).waitFor();
  return page;
}

/** Each row of the ladder, as its name and rating. */
async function ladderOf(page) {
  await page.goto("/");
  await follow(page, "Ladder");
  await page.locator(".ladder").waitFor();
  return page.locator(".ladder td:is(:nth-child(2), :nth-child(3))").allTextContents();
}

test("a club goes from an empty server to a rated result, by an invitation and a challenge", async () => {
  const operator = await signIn(await site.firstLink);
  await operator.getByLabel("What the members will call you").fill("Example Otto");
  await press(operator, "Save my name");
  await operator.getByRole("link", { name: "Example Otto" }).waitFor();

  await follow(operator, "Members");
  await operator.getByLabel("Name", { exact: true }).fill("Example <Anne>");
  await press(operator, "Invite");
  const anne = await signIn(await operator.getByLabel("The link").inputValue());
  await assertAccessible(operator);

  const visitor = await site.person({ viewport: { width: 390, height: 800 } });
  await visitor.goto("/");
  await assertAccessible(visitor);
  await visitor.getByLabel("Your name").fill("Example Bert");
  await visitor.getByLabel("Your email address").fill("bert@example.org");
  await press(visitor, "Ask to join");
  await sees(visitor, "Your request is with the club's organisers");
  await operator.goto("/");
  await press(operator, "Admit");
  const bert = await signIn(await operator.getByLabel("The link").inputValue(), {
    viewport: { width: 390, height: 800 },
  });

  await follow(operator, "Shelf of battles");
  await operator.waitForURL("**/shelf");
  await operator.getByLabel("choose the game's folder").setInputFiles("examples/nirgendorf");
  await sees(operator, "have been read: 1.");
  const broken = { name: "Broken.scn", mimeType: "text/plain", buffer: Buffer.from("not a scenario") };
  await operator.getByText("Add battles").click();
  await operator.getByLabel("Drop its Scenarios").setInputFiles(broken);
  await sees(operator, "Scenarios that could not be read");
  await assertAccessible(operator);

  await anne.reload();
  await follow(anne, "Post a challenge");
  await sees(anne, "Showing 1 of 1.");
  await anne.getByLabel("Name or date").fill("waterloo");
  await sees(anne, "Showing 0 of 1.");
  await anne.getByLabel("Name or date").fill("nirgen");
  await anne.locator(".shelved").click();
  await anne.waitForURL("**/challenges/new?*");
  await assertAccessible(anne);
  await press(anne, "Post the challenge");
  await sees(anne, "Your challenge is posted");
  await assertAccessible(anne);

  await bert.reload();
  await assertAccessible(bert);
  await press(bert, "Accept");
  await bert.waitForURL("**/games/*");
  await anne.goto(bert.url());
  await sendFile(anne, nirgendorf("Saves")[0]);
  await bert.goto(`${bert.url()}#ending`);
  await bert.reload();
  await bert.getByText("Concede", { exact: true }).click();
  await press(bert, "Concede the game");
  await sees(bert, "a major victory for French");
  assert.deepEqual(await ladderOf(bert), ["Example <Anne>", "1516", "Example Bert", "1484"]);
  await assertAccessible(bert);

  await follow(bert, "Results");
  await bert.getByLabel("Battle", { exact: true }).fill("An example field");
  await bert.getByLabel("The day it ended").fill("2025-03-01");
  await bert.getByLabel("Your opponent").selectOption("Example <Anne>");
  await bert.getByLabel("How it ended").selectOption("I won a minor victory");
  await press(bert, "Report it");
  await sees(bert, "It now waits for Example <Anne>");
  await assertAccessible(bert);
  await anne.goto("/");
  await press(anne, "Confirm");
  await sees(anne, "The result stands");
  assert.deepEqual(await ladderOf(anne), ["Example <Anne>", "1501", "Example Bert", "1499"]);

  await follow(anne, "Example Bert");
  await sees(anne, "Rated 1516 against 1484, so expected to score 55%");
  await assertAccessible(anne);
  await follow(anne, "An example field");
  await anne.getByLabel("How it ended").selectOption("It was a draw");
  await assertAccessible(anne);
  await press(anne, "Send the correction");
  await sees(anne, "It now waits for Example Bert");
  await bert.goto("/");
  await press(bert, "Confirm");
  await sees(bert, "The result stands");
  assert.deepEqual(await ladderOf(bert), ["Example <Anne>", "1516", "Example Bert", "1484"]);

  await follow(bert, "Results");
  const csv = await download(bert, bert.getByRole("link", { name: "as CSV" }));
  assert.match(csv.toString(), /"An example field".*"draw"/);

  await operator.goto("/members");
  await operator.getByText("Or invite a whole sheet").click();
  const sheet = Buffer.from("Example Cleo,cleo@example.org\nExample Dirk,dirk@example.org\n");
  await operator.getByLabel("A sheet of names").setInputFiles({ name: "m.csv", mimeType: "text/csv", buffer: sheet });
  await press(operator, "Invite them");
  await sees(operator, "Invited: 2.");
  assert.equal(await operator.getByLabel("The link").count(), 2);
  await follow(operator, "Example Bert");
  await press(operator, "Let back in");
  await sees(await signIn(await operator.getByLabel("The link").inputValue()), "Nirgendorf");
  await press(operator, "Suspend");
  await operator.getByRole("button", { name: "End the suspension" }).waitFor();
  await assertAccessible(operator);

  await operator.goto("/new");
  await operator.getByLabel("Start from").selectOption({ label: "The night at Nirgendorf (Nirgendorf.scn)" });
  await sees(operator, /\d+ units\./);
});
