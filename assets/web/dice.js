// Works out every roll again in the reader's own browser, which need not trust the server's arithmetic.

import { element, part } from "./dom.js";

/**
 * @typedef {{label: string, faces: number, face: number}} Roll
 * @typedef {{title: string, seal: string, seed: string | null, rolls: Roll[]}} Proof
 */

export function offerDiceCheck() {
  const form = document.querySelector("form[data-proofs]");
  if (!(form instanceof HTMLFormElement) || !window.isSecureContext) return;
  /** @type {Proof[]} */
  const proofs = JSON.parse(form.dataset.proofs ?? "").filter((/** @type {Proof} */ proof) => proof.seed);
  if (proofs.length === 0) return;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const faults = (await Promise.all(proofs.map(faultsOf))).flat();
    const count = proofs.flatMap((proof) => proof.rolls).length;
    const sound = `Your browser has checked ${count} roll${count === 1 ? "" : "s"}. Each follows from its seed, and each seed ` +
      "fits its seal. Compare each seal with the one that you were sent before its step.";
    const verdict = faults.length > 0 ? element("p", "said bad", faults.join(" ")) : element("p", "said good", sound);
    part(document, "#checked", HTMLElement).replaceChildren(verdict);
  });
}

/** @param {Proof} proof */
async function faultsOf({ title, seal, seed, rolls }) {
  const bytes = Uint8Array.from(seed?.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const hash = [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))];
  const faults = [];
  if (hash.map((byte) => byte.toString(16).padStart(2, "0")).join("") !== seal) faults.push(`The seed of ${title} does not fit its seal.`);
  const key = await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  for (const roll of rolls) {
    if ((await face(key, roll)) !== roll.face) faults.push(`In ${title}, ${roll.label} does not follow from the seed.`);
  }
  return faults;
}

/**
 * @param {CryptoKey} key
 * @param {Roll} roll
 */
async function face(key, { label, faces }) {
  for (let attempt = 0; ; attempt += 1) {
    const mac = await crypto.subtle.sign("HMAC", key, new TextEncoder().encode(`${label}#${attempt}`));
    const number = new DataView(mac).getUint32(0);
    if (number < Math.floor(2 ** 32 / faces) * faces) return (number % faces) + 1;
  }
}
