import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { after, test } from "node:test";
import { openTab, start } from "./harness.js";

// It stands for both mail servers, and hangs up on whoever calls.
const mail = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
await once(mail, "listening");
const host = `127.0.0.1:${mail.address().port}`;
const site = await start({
  ARBITER_MAIL_FROM: "arbiter@example.org",
  ARBITER_SMTP_URL: `smtp://${host}`,
  ARBITER_IMAP_URL: `imap://arbiter:example@${host}/INBOX`,
});
after(() => site.stop().finally(() => mail.close()));

test("play by email is chosen once both players have addresses, unless the organiser says otherwise", async () => {
  const page = await site.organiser();
  await page.goto("/new");
  const byEmail = page.getByLabel("Play by email");
  await page.locator("[name='players.0.email']").fill("a@example.org");
  assert.equal(await byEmail.isChecked(), false);
  await page.locator("[name='players.1.email']").fill("b@example.org");
  assert.equal(await byEmail.isChecked(), true);
  await byEmail.uncheck();
  await page.locator("[name='players.1.email']").fill("c@example.org");
  assert.equal(await byEmail.isChecked(), false);
});

test("a player writes in the conversation, and his opponent reads it as text", async () => {
  const { seats } = await site.game();
  const writer = await site.joined(seats[0]);
  await openTab(writer, "Talk");
  await writer.getByLabel("Write to the other side").fill("<b>Good</b> luck");
  await writer.getByRole("button", { name: "Say it" }).click();
  await writer.locator("#conversation blockquote").waitFor();
  const reader = await site.joined(seats[1]);
  assert.equal(await reader.locator("#conversation blockquote p").textContent(), "<b>Good</b> luck");
});
