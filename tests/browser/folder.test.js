// Playing from the game's own folder, and trying saves with no account.
// A test cannot work the system's dialog, so the picker gives the browser's private folder. The handles are real.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { after, test } from "node:test";
import { nirgendorf, sendFile, signAndSend, start } from "./harness.js";

const site = await start();
after(site.stop);

const SAVES = nirgendorf("Saves");
const bytesOf = (path) => [...readFileSync(path)];

async function withFolder(page) {
  await page.addInitScript(() => {
    globalThis.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle("Game", { create: true });
  });
  await page.reload();
  const write = (folder, name, bytes) =>
    page.evaluate(
      async ([folder, name, bytes]) => {
        const inner = await (await globalThis.showDirectoryPicker()).getDirectoryHandle(folder, { create: true });
        const writer = await (await inner.getFileHandle(name, { create: true })).createWritable();
        await writer.write(new Uint8Array(bytes));
        await writer.close();
      },
      [folder, name, bytes],
    );
  const saves = () =>
    page.evaluate(async () => {
      const files = {};
      for await (const entry of (await (await globalThis.showDirectoryPicker()).getDirectoryHandle("Saves")).values())
        files[entry.name] = [...new Uint8Array(await (await entry.getFile()).arrayBuffer())];
      return files;
    });
  await write("Saves", "another game.bte", bytesOf("examples/import/Saves/turn-1-allied.bte"));
  return { page, write, saves };
}

test("moves go through the Saves folder with one click each, and no played file is overwritten", async () => {
  const game = await site.game({ scenario: await site.api("examples/nirgendorf"), terms: { played_by: "saves" } });
  const french = await withFolder(await site.joined(game.seats[0]));
  const allied = await withFolder(await site.joined(game.seats[1]));
  const steady = `The-night-at-Nirgendorf-${game.id.slice(0, 4)}.bte`;
  const play = async ({ page, write }, name, seq) => {
    await page.getByText("Your save will appear here").waitFor();
    await write("Saves", name, bytesOf(SAVES[seq - 1]));
    await page.getByText(`${name} goes to your opponent`).waitFor();
    assert.equal((await site.api(`games/${game.id}`)).seq, seq - 1);
    assert.match(await signAndSend(page), new RegExp(`move ${seq} `));
  };

  await french.page.getByRole("button", { name: "Pick my game's folder" }).click();
  await play(french, "any name.bte", 1);
  await allied.page.getByRole("button", { name: "Pick my game's folder" }).click();
  await allied.page.getByText(`${steady} is in Saves`).waitFor();
  assert.deepEqual((await allied.saves())[steady], bytesOf(SAVES[0]));
  const unsent = [1, 2, 3];
  await french.write("Saves", steady, unsent);
  await play(allied, steady, 2);

  const second = steady.replace(".bte", " (2).bte");
  await french.page.getByText(`${second} is in Saves`).waitFor();
  assert.deepEqual((await french.saves())[steady], unsent);
  await french.write("Saves", second, bytesOf(SAVES[2]));
  await french.page.reload();
  await french.page.getByText(`${second} goes to your opponent`).waitFor();
  assert.match(await signAndSend(french.page), /move 3 /);
  await play(allied, steady, 4);
  assert.deepEqual(Object.keys(await allied.saves()).sort(), [steady, "another game.bte"]);
  assert.doesNotMatch(french.page.received.join(), /another game/);
});

test("only the game's own files are put in its folder, and an unended turn is passed over", async () => {
  const game = await site.game({ scenario: await site.api("examples/nirgendorf"), terms: { played_by: "saves" } });
  const library = { name: "version.dll", mimeType: "application/octet-stream", buffer: Buffer.from([77, 90, 0, 1]) };
  const save = { ...library, name: "turn.bte", buffer: readFileSync(SAVES[0]) };
  await sendFile(await site.joined(game.seats[0]), [save, library]);
  const { page, write, saves } = await withFolder(await site.joined(game.seats[1]));
  await page.getByRole("button", { name: "Pick my game's folder" }).click();
  await page.getByText("Your save will appear here").waitFor();
  assert.deepEqual(
    Object.keys(await saves()).map((name) => name.split(".").pop()),
    ["bte", "bte"],
  );

  const unended = readFileSync(SAVES[1], "latin1").replace("1813 6 20 21 30 0 0 2", "1813 6 20 21 0 1 0 1");
  await write("Saves", "half.bte", [...Buffer.from(unended, "latin1")]);
  await page.getByText("half.bte was passed over: its turn has not been ended").waitFor();
});

test("a new game finds the battle's other files in the folder", async () => {
  const { page, write } = await withFolder(await site.organiser());
  for (const folder of ["Scenarios", "OOBs", "Maps", "Data"])
    for (const path of nirgendorf(folder)) await write(folder, basename(path).toUpperCase(), bytesOf(path));
  await page.goto("/new");
  await page.getByRole("button", { name: "Find it in my game's folder" }).click();
  await page.getByLabel("Its saves and scenarios").selectOption("Scenarios/NIRGENDORF.SCN");
  await page.getByText("32 units.").waitFor();
  assert.equal(await page.locator("#battle-files + ul li").count(), 4);
});
