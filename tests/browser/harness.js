// The real binary on a real Postgres, and Chromium with a fresh profile for each person.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const OPERATOR = "the-operator's test token";
export const BINARY = join(process.env.CARGO_TARGET_DIR ?? "target", "debug/arbiter");
export const example = (name) => join("examples/the-mill-at-dusk", name);
export const scenario = () => JSON.parse(readFileSync(example("scenario.json")));

export const installed = (...names) =>
  execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")])
    .toString()
    .trim();

const launchChromium = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? installed("chromium", "chromium-browser"),
    // A name that is not localhost, to try the pages without HTTPS. No other name resolves.
    args: ["--disable-gpu", "--host-resolver-rules=MAP insecure.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });

/**
 * Tests leave a page in the instant that its news arrives, and Chromium can drop an address given as a reload begins.
 * So `goto` and `reload` let a reload finish, and keep the page from starting another.
 */
async function leaveBetweenReloads(page) {
  await page.addInitScript(() =>
    globalThis.navigation.addEventListener("navigate", ({ navigationType }) => {
      globalThis.isReloading ||= navigationType === "reload";
    }),
  );
  for (const name of ["goto", "reload"]) {
    const leave = page[name].bind(page);
    page[name] = async (...details) => {
      await page.waitForFunction(() => {
        const { document, isReloading } = globalThis;
        if (isReloading || !document.body) return false;
        document.body.dataset.busy = "true";
        return true;
      });
      return leave(...details);
    };
  }
}

export async function start(settings = {}) {
  const data = mkdtempSync(join(tmpdir(), "arbiter-browser-"));
  const env = { PATH: process.env.PATH, ARBITER_ADMIN_TOKEN: OPERATOR, ...settings };
  const server = spawn(BINARY, ["serve", "--listen", "127.0.0.1:0", "--data", data], { env });
  /** The one that signs the operator in. */
  const firstLink = new Promise((resolve) => {
    createInterface(server.stdout).on("line", (line) => line.includes("/sign-in/") && resolve(line));
  });
  const url = await new Promise((resolve, reject) => {
    createInterface(server.stderr).on("line", (line) => {
      if (line.includes("listening on ")) resolve(line.split("listening on ")[1]);
      else if (!line.includes(" INFO ")) console.error(line);
    });
    server.on("exit", () => reject(new Error("the server stopped while starting")));
  });
  const browser = await launchChromium();
  const faults = [];

  async function api(route, body, token = OPERATOR) {
    const options = { method: body ? "POST" : "GET", headers: { Authorization: `Bearer ${token}` } };
    const reply = await fetch(`${url}/api/v1/${route}`, { ...options, body: JSON.stringify(body) });
    assert.ok(reply.ok, await reply.clone().text());
    return reply.json();
  }

  /** `page.received` gathers everything that the server sends this person, and `page.questions` what he confirms. */
  async function person(options = {}) {
    const context = await browser.newContext({ baseURL: url, viewport: { width: 1360, height: 900 }, ...options });
    const page = await context.newPage();
    await leaveBetweenReloads(page);
    page.received = [];
    page.questions = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on("dialog", (dialog) => {
      page.questions.push(dialog.message());
      dialog.accept();
    });
    page.on("requestfinished", async (request) => {
      const text = request.response().then((response) => response?.text());
      page.received.push(await text.catch(() => ""));
    });
    const session = await context.newCDPSession(page);
    await session.send("Network.enable");
    session.on("Network.eventSourceMessageReceived", ({ data }) => page.received.push(data));
    return page;
  }

  async function game(request = { scenario: scenario() }) {
    const sides = request.scenario?.sides ?? request.sides;
    return api("games", { players: sides.map((side) => ({ side, name: `Example ${side} player` })), ...request });
  }

  async function joined(seat, options) {
    const page = await person(options);
    await page.goto(seat.link);
    await page.getByRole("button", { name: "Join" }).click();
    await page.waitForURL("**/games/*");
    return page;
  }

  /** The operator, signed in. */
  async function organiser(options) {
    const page = await person(options);
    await page.goto((await api("me/links", {})).link);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByRole("heading", { name: "My games" }).waitFor();
    return page;
  }

  async function stop() {
    await browser.close();
    server.kill();
    await once(server, "exit");
    rmSync(data, { recursive: true });
    assert.deepEqual(faults, []);
  }

  return { url, firstLink, data, api, person, game, joined, organiser, stop };
}

export async function signAndSend(page) {
  await page.getByRole("button", { name: "Sign and send" }).click();
  return page.getByText("Your turn is safe").textContent();
}

export async function dropFile(page, files) {
  const input = page.locator("form.send .drop input");
  // The page may have yet to notice that the move has come round, and then has to load its scripts.
  await input.waitFor();
  await page.waitForLoadState();
  await input.setInputFiles(files);
}

export async function sendFile(page, files) {
  await dropFile(page, files);
  return signAndSend(page);
}

/** One of the tabs of a game's page. */
export async function openTab(page, name) {
  await page.waitForLoadState();
  await page.getByRole("tab", { name }).click();
}

export const mapIsReady = (page) => page.locator("#board[data-ready]").waitFor();

export async function download(page, link) {
  const [file] = await Promise.all([page.waitForEvent("download"), link.click()]);
  return readFileSync(await file.path());
}

/** The files in one of the folders of "The night at Nirgendorf". */
export const nirgendorf = (folder) =>
  readdirSync(join("examples/nirgendorf", folder))
    .sort()
    .map((name) => join("examples/nirgendorf", folder, name));

/** Where a place on a table of this size is in the window. The table is fitted with a rim of 1/96 of its length. */
export async function onScreen(page, [across, down], [x, y]) {
  await page.locator("canvas").scrollIntoViewIfNeeded();
  const box = await page.locator("canvas").boundingBox();
  const rims = Math.max(across, down) / 48;
  const scale = Math.min(box.width / (across + rims), box.height / (down + rims));
  return [box.x + box.width / 2 + (x - across / 2) * scale, box.y + box.height / 2 + (y - down / 2) * scale];
}

export const pickOn = async (page, size, place) => page.mouse.click(...(await onScreen(page, size, place)));
