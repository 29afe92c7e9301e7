// The main journeys of a player, a GM and a stranger, in a real Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import { DESKTOP, Installation, PHONE, inspect, launch, open, press, says } from "./support.js";

let browser;
let post;

before(async () => {
  browser = await launch();
  post = await new Installation().open();
});

afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

after(async () => {
  await browser.close();
  await post.close();
});

/** Red's page of a new game of Neo-City. */
async function atTable(game, options) {
  post.startGame(game, "neo-city", ["red", "blue", "green"]);
  const page = await post.signIn(browser, "red", options);
  await page.getByRole("link", { name: game, exact: true }).click();
  return page;
}

const tab = (page, name) => page.getByRole("navigation", { name: "Game" }).getByRole("link", { name }).click();
const unfold = (page, words) => page.locator("summary", { hasText: words }).click();

test("on a phone, orders are completed, tapped in from the map, checked as they are typed and saved", async () => {
  const page = await atTable("phone", PHONE);
  const box = page.locator("#orders textarea");
  await box.pressSequentially("laun");
  await page.locator(".chips").getByRole("button", { name: "launder" }).tap();
  await says(page, "Not saved yet", ".trial");
  await box.pressSequentially("\nhire Acountant");
  await page.getByRole("button", { name: "Use what I probably meant" }).waitFor();
  await inspect(page, "checking");
  await page.getByRole("button", { name: "Use what I probably meant" }).tap();
  assert.match(await box.inputValue(), /^launder\s+hire Accountant$/);
  assert.equal(post.show("phone").orders.red, undefined);

  await box.fill("claim ");
  await page.getByRole("link", { name: "Chinatown" }).tap();
  await says(page, "Next to", ".place.chosen");
  assert.equal(await box.inputValue(), "claim Chinatown ");
  await inspect(page, "tapped");

  await box.fill("launder");
  await press(page, "Save");
  await says(page, "OK: 1 order on file for Turn 1", "#said");
  assert.deepEqual(post.show("phone").orders.red, ["launder"]);
  await inspect(page, "saved");
  await box.fill("launder\nlaunder");
  await page.getByRole("link", { name: "My games" }).click();
  await inspect(page, "home");
  await page.getByRole("link", { name: "Account" }).click();
  await inspect(page, "account");
  await press(page, "Sign out");
  await inspect(page, "signed-out");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("a map is zoomed by a pinch", async () => {
  const page = await atTable("pinch", PHONE);
  await page.getByRole("link", { name: "Large map" }).click();
  await inspect(page, "atlas");
  const { x, y, width } = await page.locator(".sheet").boundingBox();
  const screen = await page.context().newCDPSession(page);
  for (const [type, apart] of [["touchStart", 30], ["touchMove", 50], ["touchMove", 80], ["touchMove", 120]]) {
    const touchPoints = [-1, 1].map((side, id) => ({ id, x: x + width / 2 + side * apart, y: y + 100 }));
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await page.locator(".viewport.zoomed").waitFor();
});

test("a map is zoomed by its buttons, dragged, and read by keyboard", async () => {
  const page = await atTable("zoom", DESKTOP);
  const viewport = page.locator(".viewport");
  const width = async () => (await page.locator(".sheet").boundingBox()).width;
  const whole = await width();
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await width()) > whole * 1.4);

  await viewport.hover();
  const left = await viewport.evaluate((element) => element.scrollLeft);
  const frame = await viewport.boundingBox();
  await page.mouse.down();
  await page.mouse.move(frame.x + 100, frame.y + frame.height / 2, { steps: 3 });
  await page.mouse.up();
  assert.ok((await viewport.evaluate((element) => element.scrollLeft)) > left);
  assert.equal(await page.locator(".place.chosen").count(), 0);

  await viewport.focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await says(page, "Next to", ".place.chosen");
});

test("a draft survives a reload, and does not silently overwrite newer orders", async () => {
  const page = await atTable("draft", PHONE);
  const box = page.locator("#orders textarea");
  await box.fill("launder");
  post.run("orders set draft red", "hire thugs");
  await page.reload();
  assert.equal(await box.inputValue(), "launder");
  await press(page, "Save");
  await says(page, "changed after you opened that page", "#said");
  assert.match(post.show("draft").orders.red[0], /hire thugs/i);
  await press(page, "Save");
  assert.deepEqual(post.show("draft").orders.red, ["launder"]);
  await page.reload();
  assert.equal(await page.getByText("This is a draft").count(), 0);
});

test("with no JavaScript, a player checks, mends and saves orders, reads the map and checks the dice", async () => {
  const page = await atTable("plain", { ...PHONE, javaScriptEnabled: false });
  await page.locator("#orders textarea").fill("hire Acountant");
  await press(page, "Check");
  await press(page, "Use what I probably meant");
  assert.equal(post.show("plain").orders.red, undefined);
  await press(page, "Save, and I am ready");
  assert.deepEqual(post.show("plain").orders.red, ["hire Accountant"]);
  await page.getByRole("link", { name: "Chinatown" }).click();
  await says(page, "Chinatown", ".place:target");
  post.run("game resolve plain");
  await tab(page, "Dice");
  await press(page, "Check the dice");
  await says(page, /The server has checked \d+ roll/);
});

test("players write to each other with a file, and make their plans", async () => {
  const red = await atTable("letters", PHONE);
  await tab(red, "Press");
  await red.getByLabel("blue").check();
  await red.getByLabel("Your words").fill("A truce? <b>Yes</b>\nlaunder");
  await red.getByLabel("Files").setInputFiles({ name: "terms.html", mimeType: "text/html", buffer: Buffer.from("<p>Terms") });
  await press(red, "Send the letter");

  const blue = await post.signIn(browser, "blue", { ...DESKTOP, colorScheme: "dark" });
  await blue.goto(`${post.url}/games/letters`);
  await says(blue, "1", ".tabs .badge");
  await tab(blue, "Press");
  await says(blue, "A truce? <b>Yes</b>", ".letter");
  const [download] = await Promise.all([blue.waitForEvent("download"), blue.getByRole("link", { name: "terms.html" }).click()]);
  assert.equal(readFileSync(await download.path(), "utf8"), "<p>Terms");
  await blue.getByLabel("Answer red").fill("Agreed.");
  await press(blue, "Send");
  await inspect(blue, "press-dark");
  await red.reload();
  await says(red, "Agreed.", ".conversation");
  await inspect(red, "press");

  await tab(red, "Plans");
  await red.getByLabel("They run whenever").fill("launder");
  await press(red, "Save standing orders");
  await red.getByLabel("Last day").fill(new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10));
  await press(red, "I will be away");
  await says(red, "You are away until");
  await inspect(red, "plans");
  post.run("game resolve letters");
  assert.match(post.run("game report letters --seat red"), /standing orders ran/);
});

test("past turns are stepped through, and the browser checks the dice and finds a false one", async () => {
  const page = await atTable("past", { ...DESKTOP, colorScheme: "dark" });
  post.run("orders set past red", "hire Accountant\nhire Recruiter");
  post.run("game resolve past");
  post.run("game resolve past");
  await tab(page, "History");
  await inspect(page, "history");
  await page.getByRole("link", { name: /^Turn 2/ }).click();
  await page.getByRole("link", { name: "Earlier" }).click();
  await says(page, "Turn 1", ".centred");
  await inspect(page, "turn");
  await tab(page, "Dice");
  await page.getByRole("button", { name: "Check the dice" }).click();
  await says(page, /Your browser has checked \d+ roll/);
  await inspect(page, "dice");

  await page.route("**/dice", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace("face&quot;:", "face&quot;:9") });
  });
  await page.reload();
  await page.getByRole("button", { name: "Check the dice" }).click();
  await says(page, "does not follow from the seed", "#checked");
});

test("a GM makes a game, seats and starts it, steers it, corrects it and ends it", async () => {
  const page = await post.signIn(browser, "gm", DESKTOP);
  await inspect(page, "gm-home");
  await page.getByRole("link", { name: "Make a game" }).click();
  await inspect(page, "office");
  await page.locator("[name=name]").fill("made");
  await press(page, "Make the game");
  for (const seat of ["red", "blue"]) {
    const form = page.locator("form", { has: page.getByRole("button", { name: "Seat them" }) });
    await form.getByLabel("Seat").fill(seat);
    await form.locator("[name=address]").fill(`${seat}@example.org`);
    await press(page, "Seat them");
  }
  await inspect(page, "gm-forming");
  await press(page, "Start the game");
  await unfold(page, "Policies");
  await page.locator("[name=policy-grace]").fill("2h");
  await press(page, "Save the policies");
  assert.match(post.run("game policy made"), /grace=2 hours/);
  await unfold(page, "Change the deadline");
  await page.getByLabel("Or move it").fill("+5m");
  await press(page, "Move the deadline");
  await says(page, "That would shorten the turn", "#said");
  await page.getByLabel("It may come sooner").check();
  await press(page, "Move the deadline");
  assert.ok(Date.parse(post.show("made").deadline) < Date.now() + 600_000);
  await page.getByLabel("Your words").fill("Good luck.");
  await press(page, "Announce now");
  post.run("orders set made red", "launder");
  await press(page, "Preview");
  await says(page, "throwaway dice", "#said");
  await inspect(page, "gm-preview");
  await unfold(page, "Resolve it now");
  await press(page, "Resolve Turn 1");
  assert.equal(post.show("made").step, 2);
  await page.setViewportSize(PHONE.viewport);
  await tab(page, "Log");
  await inspect(page, "log");
  await page.goto(`${post.url}/games/made/gm/sheets/red`);
  await inspect(page, "gm-sheet");
  await tab(page, "Press");
  await inspect(page, "gm-press");
  await tab(page, "Run");
  await unfold(page, "Undo the last step");
  await press(page, "Undo it");
  await inspect(page, "gm");
  await press(page, "Reopen, with new dice");
  assert.equal(post.show("made").step, 1);
  await unfold(page, "End the game");
  await page.getByRole("checkbox", { name: "blue" }).check();
  await press(page, "End it, and mail the last digest");
  assert.deepEqual(post.show("made").winners, ["blue"]);
});

test("in freeform a player sends words and a file, and the GM answers each seat in a box", async () => {
  post.startGame("tale", "freeform", ["red", "blue"]);
  const red = await post.signIn(browser, "red", PHONE);
  await red.goto(`${post.url}/games/tale`);
  await red.locator("#orders textarea").fill("I open the door.");
  await red.getByLabel("Files").setInputFiles({ name: "plan.txt", mimeType: "text/plain", buffer: Buffer.from("North") });
  await press(red, "Save");
  await red.locator("#orders textarea").fill("I open the window.");
  await press(red, "Save");
  assert.match(post.show("tale").orders.red.join("|"), /^I open the window\.\s+.plan\.txt[^|]*$/);
  await inspect(red, "freeform");
  post.run("game resolve tale");

  const gm = await post.signIn(browser, "gm", DESKTOP);
  await gm.goto(`${post.url}/games/tale/gm`);
  await says(gm, "I open the window.");
  await gm.getByLabel("To everyone").fill("It rains.");
  await gm.getByLabel("To red alone").fill("A key lies on the sill.");
  await press(gm, "Show me first");
  await inspect(gm, "gm-freeform");
  await gm.getByLabel("Files for red").setInputFiles({ name: "key.txt", mimeType: "text/plain", buffer: Buffer.from("Brass") });
  await press(gm, "Send it out");
  await says(red, "A key lies on the sill.");
  await red.getByRole("link", { name: "key.txt" }).waitFor();
  assert.doesNotMatch(post.run("game report tale --seat blue"), /key/);
});

test("an outside engine checks orders as they are typed", async () => {
  post.run(`rules new --engine ${post.path("mine")}`);
  post.startGame("hosted", post.path("mine"), ["red", "blue"]);
  const page = await post.signIn(browser, "red", PHONE);
  await page.goto(`${post.url}/games/hosted`);
  await page.locator("#orders textarea").pressSequentially("dig 9");
  await says(page, "a depth from 1 to 5", ".trial");
  await inspect(page, "hosted");
  await page.locator("#orders textarea").fill("dig 2");
  await says(page, "You will dig to depth 2.", ".trial");
});

test("a stranger reads the archive and asks to join", async () => {
  post.startGame("public", "neo-city", ["red", "blue"]);
  post.run("game resolve public");
  post.run("game new forming --rules neo-city");
  const page = await open(browser, post.url, { ...PHONE, colorScheme: "dark" });
  await inspect(page, "archive");
  await page.getByRole("link", { name: "public", exact: true }).click();
  await inspect(page, "public");
  await tab(page, "Rules");
  await inspect(page, "rules");
  await page.goto(`${post.url}/games/forming`);
  await page.getByRole("link", { name: "Ask for a seat" }).click();
  await inspect(page, "join");
  await page.getByLabel("Your mail address").fill("new@example.org");
  await press(page, "Ask to join");
  await says(page, "Look in your mail");
  await page.getByRole("link", { name: "Sign in" }).click();
  await inspect(page, "sign-in");
  await page.goto(post.run("web link red@example.org").trim());
  await inspect(page, "link");
  await page.goto(`${post.url}/games/nowhere`);
  await inspect(page, "missing");
});
