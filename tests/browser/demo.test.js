// `demo --web`: each built-in game is played for a few steps, from the link that it prints.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { BINARY, DESKTOP, PHONE, follow, inspect, launch, start } from "./support.js";

const STEPS = 3;
const listed = execFileSync(BINARY, ["rules", "list"], { encoding: "utf8" });
let browser;

before(async () => {
  browser = await launch();
});

after(() => browser.close());

/** The seat may be put out, as in Mafia, or the game may end. */
const FINISHED = "#orders h2:has(.badge:text-is('Out')), .deadline:has-text('The game is over')";

/** Sends the sheet's own example whenever orders are wanted, and waits for the page to move on by itself. */
async function playStep(page) {
  await page.locator(`#orders .badge.urgent, ${FINISHED}`).first().waitFor();
  if ((await page.locator("#orders .badge.urgent").count()) === 0) return;
  const step = await page.locator("#orders [name=step]").inputValue();
  const box = page.locator("#orders textarea");
  await box.fill((await box.getAttribute("placeholder")) ?? "I look around.");
  const ready = page.locator("#orders [value=ready]");
  await ((await ready.count()) > 0 ? ready : page.locator("#orders [value=save]")).click();
  await page.locator(`#orders [name=step]:not([value="${step}"]), ${FINISHED}`).first().waitFor({ state: "attached" });
}

for (const rules of listed.match(/^[a-z][a-z-]+(?= {2})/gm)) {
  test(`${rules} is played against bots`, async (context) => {
    const folder = mkdtempSync(join(tmpdir(), "turnpost-demo-"));
    const demo = await start(BINARY, ["demo", "--web", "--rules", rules, "--dir", folder], "stdout", /http:\S+(?=\s)/);
    context.after(() => demo.stop().then(() => rmSync(folder, { recursive: true })));
    const page = await follow(browser, demo.match[0], DESKTOP);
    await page.getByRole("link", { name: "demo" }).click();
    for (let played = 0; played < STEPS; played += 1) await playStep(page);
    await page.locator(`#orders .badge.urgent, ${FINISHED}`).first().waitFor();
    await inspect(page, rules);
    await page.setViewportSize(PHONE.viewport);
    await page.emulateMedia({ colorScheme: "dark" });
    await inspect(page, rules);
    await page.context().close();
  });
}
