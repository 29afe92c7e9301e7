// A throwaway installation with its daemon, and a Chromium to visit it with.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const BINARY = process.env.TURNPOST ?? fileURLToPath(new URL("../../target/debug/turnpost", import.meta.url));
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 900 } };
/** Only a test that is failing waits this long. */
const PATIENCE = 60_000;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  server.close();
  return port;
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  return chromium.launch({ executablePath, args: ["--no-proxy-server"] });
}

/** Starts a program, and gives it once one of its streams has matched. */
export async function start(program, words, stream, pattern) {
  const child = spawn(program, words, { stdio: ["ignore", "pipe", "pipe"] });
  let said = "";
  const match = await new Promise((resolve, reject) => {
    child[stream].on("data", (chunk) => {
      said += chunk;
      if (pattern.test(said)) resolve(said.match(pattern));
    });
    child.on("error", reject);
    child.on("exit", () => reject(new Error(`${program} has exited: ${said}`)));
  });
  child.stdout.resume();
  child.stderr.resume();
  const stop = async () => {
    if (child.exitCode === null && child.kill()) await once(child, "exit");
  };
  return { match, stop };
}

export class Installation {
  folder = mkdtempSync(join(tmpdir(), "turnpost-browser-"));

  /** `url` is where a proxy serves it, if one does. */
  async open(url) {
    this.listen = `127.0.0.1:${await freePort()}`;
    this.url = url ?? `http://${this.listen}`;
    const config = `address = "turns@example.org"\ngm = "gm@example.org"\n[web]\nlisten = "${this.listen}"\nurl = "${this.url}"\n`;
    writeFileSync(this.path("turnpost.toml"), config);
    this.daemon = await start(BINARY, ["--config", this.path("turnpost.toml"), "run"], "stderr", /is running/);
    return this;
  }

  path(name) {
    return join(this.folder, name);
  }

  run(line, input = "") {
    return execFileSync(BINARY, ["--config", this.path("turnpost.toml"), ...line.split(" ")], { input, encoding: "utf8" });
  }

  show(game) {
    return JSON.parse(this.run(`game show ${game} --json`));
  }

  startGame(name, rules, seats) {
    this.run(`game new ${name} --rules ${rules}`);
    for (const seat of seats) this.run(`player add ${name} ${seat} ${seat}@example.org`);
    this.run(`game start ${name}`);
  }

  async signIn(browser, name, options) {
    return follow(browser, this.run(`web link ${name}@example.org`).trim(), options);
  }

  async close() {
    await this.daemon.stop();
    rmSync(this.folder, { recursive: true });
  }
}

/** A page whose `faults` lists each script error, breach of the content policy and request to another host. */
export async function open(browser, url, options) {
  const page = await (await browser.newContext(options)).newPage();
  page.setDefaultTimeout(PATIENCE);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && page.faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && page.faults.push(request.url()));
  await page.goto(url);
  return page;
}

export async function follow(browser, link, options) {
  const page = await open(browser, link, options);
  await press(page, "Sign in");
  return page;
}

/** Presses a button that submits a form, and waits for the next page. */
export async function press(page, name, within = page) {
  await Promise.all([page.waitForEvent("load"), within.getByRole("button", { name, exact: true }).click()]);
}

export async function says(page, words, selector = "main") {
  await page.locator(selector).filter({ hasText: words }).first().waitFor();
}

/** Fails on a serious finding of axe-core, or on a page wider than its window. SHOTS names a folder for pictures. */
async function inspectAtOneSize(page, name) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  if (process.env.SHOTS) {
    mkdirSync(process.env.SHOTS, { recursive: true });
    await page.screenshot({ path: join(process.env.SHOTS, `${name}-${page.viewportSize().width}.png`), fullPage: true });
  }
  assert.deepEqual(serious.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].html}`), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth), `${name} is too wide`);
  assert.deepEqual(page.faults, []);
}

/** At the sizes of a phone and of a desktop, ending with the page's own. */
export async function inspect(page, name) {
  const own = page.viewportSize();
  for (const size of [own.width === PHONE.viewport.width ? DESKTOP.viewport : PHONE.viewport, own]) {
    await page.setViewportSize(size);
    await inspectAtOneSize(page, name);
  }
}
