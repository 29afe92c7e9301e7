// The manual's nginx example, with only its names, ports and certificate changed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { DESKTOP, Installation, freePort, launch, press, says, start } from "./support.js";

function configure(post, port) {
  const certificate = `-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost`;
  const files = ["-keyout", post.path("privkey.pem"), "-out", post.path("fullchain.pem")];
  execFileSync("openssl", ["req", ...certificate.split(" "), ...files], { stdio: "ignore" });
  const example = readFileSync(new URL("../../config/nginx.example.conf", import.meta.url), "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/letsencrypt/live/games.example.org", post.folder)
    .replace("127.0.0.1:8025", post.listen);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${post.path(name)};`);
  const main = `daemon off; pid ${post.path("nginx.pid")}; error_log stderr notice; events {}`;
  writeFileSync(post.path("nginx.conf"), `${main}\nhttp { access_log off; ${folders.join(" ")}\n${example}}`);
  // Under root its workers are another user.
  chmodSync(post.folder, 0o711);
}

test("behind nginx a player signs in over TLS, saves orders and sends a large file", async (context) => {
  const port = await freePort();
  const post = await new Installation().open(`https://localhost:${port}`);
  configure(post, port);
  const nginx = await start("nginx", ["-e", "stderr", "-c", post.path("nginx.conf")], "stderr", /start worker process/);
  const browser = await launch();
  context.after(() => browser.close().then(nginx.stop).then(() => post.close()));
  post.startGame("tale", "freeform", ["red", "blue"]);

  const page = await post.signIn(browser, "red", { ...DESKTOP, ignoreHTTPSErrors: true });
  const [cookie] = await page.context().cookies();
  assert.deepEqual([cookie.name, cookie.secure, cookie.httpOnly], ["__Host-turnpost", true, true]);
  await page.getByRole("link", { name: "tale" }).click();
  await page.locator("#orders textarea").fill("I open the door.");
  await says(page, "Not saved yet", ".trial");
  await page.getByLabel("Files").setInputFiles({ name: "map.bin", mimeType: "application/octet-stream", buffer: Buffer.alloc(3 << 20) });
  await press(page, "Save");
  assert.match(post.show("tale").orders.red[0], /map\.bin/);
  assert.deepEqual(page.faults, []);
});
