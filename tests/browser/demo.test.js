// `demo --web`: each built-in game is played for a few steps, from the link that it prints.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { BINARY, DESKTOP, follow, inspect, launch, start } from "./support.js";

const STEPS = 3;
const listed = execFileSync(BINARY, ["rules", "list"], { encoding: "utf8" });
let browser;

before(async () => {
  browser = await launch();
});

after(() => browser.close());

/** The seat may be put out, as in Mafia, or the game may end. */
const FINISHED = "#orders h2:has(.badge:text-is('Out')), .deadline:has-text('The game is over')";

/** A page that holds unsent text does not load itself again, but shows this. */
const NEWS = "#moved:visible";

/** In Mafia the bots may end the day first, which leaves the vote unsent in the box. */
async function awaitOrdersOrEnd(page) {
  for (;;) {
    await page.locator(`#orders .badge.urgent, ${FINISHED}, ${NEWS}`).first().waitFor();
    if ((await page.locator(NEWS).count()) === 0 || (await page.locator(FINISHED).count()) > 0) return;
    await page.locator("#orders textarea").fill("");
    await page.reload();
  }
}

async function sendExample(page) {
  const step = await page.locator("#orders [name=step]").inputValue();
  const box = page.locator("#orders textarea");
  await box.fill((await box.getAttribute("placeholder")) ?? "I look around.");
  const ready = page.locator("#orders [value=ready]");
  await ((await ready.count()) > 0 ? ready : page.locator("#orders [value=save]")).click();
  const movedOn = `#orders [name=step]:not([value="${step}"]), ${FINISHED}, ${NEWS}`;
  await page.locator(movedOn).first().waitFor({ state: "attached" });
}

/** Sends the sheet's own example whenever orders are wanted, and waits for the page to move on by itself. */
async function playStep(page) {
  await awaitOrdersOrEnd(page);
  if ((await page.locator("#orders .badge.urgent").count()) === 0) return;
  await sendExample(page).catch(async (error) => {
    // The box goes if the seat is put out meanwhile.
    if ((await page.locator(FINISHED).count()) === 0) throw error;
  });
}

/** A hidden page does not look for news, so it cannot load itself again while it is inspected. */
async function holdStill(page) {
  await page.addInitScript(() => Object.defineProperty(document, "hidden", { value: true }));
  await page.reload();
}

for (const rules of listed.match(/^[a-z][a-z-]+(?= {2})/gm)) {
  test(`${rules} is played against bots`, async (context) => {
    const folder = mkdtempSync(join(tmpdir(), "turnpost-demo-"));
    const demo = await start(BINARY, ["demo", "--web", "--rules", rules, "--dir", folder], "stdout", /http:\S+(?=\s)/);
    context.after(() => demo.stop().then(() => rmSync(folder, { recursive: true })));
    const page = await follow(browser, demo.match[0], DESKTOP);
    await page.getByRole("link", { name: "demo" }).click();
    for (let played = 0; played < STEPS; played += 1) await playStep(page);
    await awaitOrdersOrEnd(page);
    await holdStill(page);
    await inspect(page, rules);
    await page.emulateMedia({ colorScheme: "dark" });
    await inspect(page, `${rules}-dark`);
    await page.context().close();
  });
}
