// Every form is filled in badly, and no error may speak as a program does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { download, dropFile, nirgendorf, scenario, sendFile, start } from "./harness.js";

const site = await start({ ARBITER_OPEN_SIGN_UP: "true", ARBITER_RATE_PER_MINUTE: "100000" });
after(site.stop);

/** What a person might type that his browser lets through, by the kind of field. */
const TOO_MUCH = { text: "x".repeat(12_000), number: "99999999999", email: "a@b", url: "ftp://example.org" };
const TOO_LITTLE = { ...TOO_MUCH, text: " ", number: "0" };
const NOT_A_FILE_OF_OURS = { name: "letter.txt", mimeType: "text/plain", buffer: Buffer.from("\0\0 Dear sir") };
/** A route, a field's name in snake case, in a path or in straight quotes, a rule's id, or a parser's own words. */
const FOR_A_PROGRAM =
  /\/api\/|\b[a-z]+_[a-z_]+\b|\w\[\d+\]|"[a-z]+"|`|skirmisher-tether|\bat line \d|invalid (type|value)|\b[ui](8|16|32|64)\b|JSON|EOCD|undefined/;

/** The page's buttons that send something typed or chosen. Each is named so that it is found again after a reload. */
function nameButtons(forms) {
  const names = [];
  for (const form of forms) {
    if (!form.querySelector("textarea, input:not([type=hidden], [type=checkbox], [type=radio])")) continue;
    const route = (form.dataset.post ?? form.dataset.kind ?? form.id).replace(/[0-9a-f-]{36}|\b\d+/g, "");
    for (const button of form.querySelectorAll("button:not([type=button], :disabled)")) {
      button.dataset.named = `${route} ${button.textContent}`.replaceAll('"', "");
      names.push(button.dataset.named);
    }
  }
  return [...new Set(names)];
}

/** Runs in the page. It stays there if the form is taken, so that the next button can be tried. */
async function fillAndPress(button, mistakes) {
  const { form } = button;
  for (const field of form.querySelectorAll("input:not([readonly]), textarea, select")) {
    const mistake = mistakes[["textarea", "password"].includes(field.type) ? "text" : field.type];
    if (mistake !== undefined) field.value = mistake;
    if (field.type === "datetime-local") field.value = "1066-10-14T09:00";
    if (field.type === "select-one" && field.required && !field.value) field.selectedIndex = 1;
  }
  form.noValidate = true;
  form.requestSubmit(button);
  while (form.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve, 10));
  return form.querySelector(":scope > output.error")?.textContent;
}

/** The errors that the forms of these pages give. */
async function errorsOn(page, paths) {
  const errors = [];
  const open = async (path) => {
    await page.goto(path);
    // With no battle chosen, a game's form would stop at that.
    for (const source of await page.locator("#new-game").getByLabel("Start from").all()) {
      await source.selectOption("nirgendorf");
      await page.getByText("32 units.").waitFor();
    }
    return page.locator("form").evaluateAll(nameButtons);
  };
  for (const path of paths) {
    for (const name of await open(path)) {
      const button = page.locator(`[data-named="${name}"]`).first();
      const form = page.locator("form", { has: button });
      // With nothing required, too little is no mistake.
      const isAnyRequired = (await form.locator("input[required], textarea[required]").count()) > 0;
      for (const mistakes of isAnyRequired ? [TOO_MUCH, TOO_LITTLE] : [TOO_MUCH]) {
        // An earlier form was taken, and this one has gone.
        if ((await button.count()) === 0) break;
        for (const input of await form.and(page.locator("[data-post]")).locator("[type=file]").all())
          await input.setInputFiles(NOT_A_FILE_OF_OURS);
        // A form that is taken leaves the page, which ends the script.
        const error = await button.evaluate(fillAndPress, mistakes).catch(() => undefined);
        if (error) errors.push(`${name}: ${error}`);
        else await open(path);
      }
    }
  }
  return errors;
}

function assertPlain(errors, least) {
  const said = (error) => error.slice(error.indexOf(": "));
  assert.deepEqual(
    errors.filter((error) => FOR_A_PROGRAM.test(said(error))),
    [],
  );
  assert.ok(errors.length >= least, `only ${errors.length} tries were refused`);
}

test("a stranger's forms", async () => {
  assertPlain(await errorsOn(await site.person(), ["/", "/sign-in"]), 5);
});

test("a player's and an umpire's forms", async () => {
  const terms = { played_by: "saves", clock: { days: 3 } };
  const game = await site.game({ scenario: await site.api("examples/nirgendorf"), terms });
  const players = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  for (const [index, save] of nirgendorf("Saves").slice(0, 2).entries()) await sendFile(players[index], save);
  const unread = await site.game({
    scenario: await site.api("examples/nirgendorf"),
    terms: { played_by: "encrypted_saves" },
  });
  const path = `/games/${game.id}`;
  const errors = [
    ...(await errorsOn(players[1], [path, `${path}/rules`, "/account"])),
    ...(await errorsOn(players[0], [path])),
    ...(await errorsOn(await site.joined(unread.seats[0]), [`/games/${unread.id}`])),
    ...(await errorsOn(await site.organiser(), [path])),
  ];
  assertPlain(errors, 25);
});

test("a stale save is refused with a link to the right one, and no address", async () => {
  const game = await site.game({ scenario: await site.api("examples/nirgendorf"), terms: { played_by: "saves" } });
  const players = [await site.joined(game.seats[0]), await site.joined(game.seats[1])];
  const saves = nirgendorf("Saves");
  for (const [index, save] of saves.slice(0, 2).entries()) await sendFile(players[index], save);
  await dropFile(players[0], saves[0]);
  const error = players[0].locator("form.send .error");
  assert.doesNotMatch(await error.innerText(), FOR_A_PROGRAM);
  assert.deepEqual(await download(players[0], error.getByRole("link")), readFileSync(saves[1]));
});

test("an organiser's forms", async () => {
  const { id } = await site.api("tournaments", {
    title: "Example cup",
    format: "swiss",
    template: { scenario: scenario() },
  });
  for (const name of ["Example A", "Example B"]) await site.api(`tournaments/${id}/entrants/new`, { name });
  const page = await site.organiser();
  await page.goto("/shelf");
  await page.getByLabel("choose the game's folder").setInputFiles("examples/nirgendorf");
  await page.getByText("have been read: 1.").waitFor();
  await page.locator(".shelved").click();
  await page.waitForURL("**/challenges/new?*");
  const challenge = page.url();
  const { id: me } = await site.api("me");
  const ofClub = ["/", "/members", `/members/${me}`, "/shelf", challenge, "/results", "/ladder"];
  const ofEvents = ["/new", "/tournaments/new", `/tournaments/${id}`, `/tournaments/${id}/round`];
  assertPlain(await errorsOn(page, [...ofClub, ...ofEvents, "/books", "/table", "/inspect", "/try"]), 30);
});
