// What changes while a page is open: the time left, new letters, and the game itself.

import { element, memory } from "./dom.js";
import { hasUnsent } from "./drafts.js";

const MINUTE = 60_000;
const FIRST_LOOK = 1000;
const BETWEEN_LOOKS = 20_000;

export function countDown() {
  setInterval(() => {
    for (const time of document.querySelectorAll("time")) {
      const minutes = Math.max(0, Math.floor((Date.parse(time.dateTime) - Date.now()) / MINUTE));
      if ("countdown" in time.dataset && minutes < 120) time.textContent = `${minutes} minute${minutes === 1 ? "" : "s"}`;
    }
  }, MINUTE / 4);
}

/** Counts on its tab the letters that this browser has not shown. */
export function markNewLetters() {
  const tab = document.querySelector("a[data-letters]");
  if (!(tab instanceof HTMLAnchorElement)) return;
  const key = `letters ${tab.pathname}`;
  const count = Number(tab.dataset.letters);
  if (tab.pathname === location.pathname) memory.set(key, String(count));
  const unread = count - Number(memory.get(key));
  if (unread > 0) tab.append(element("span", "badge urgent", String(unread)));
}

/** Loads the page afresh when the game moves on, unless that would interrupt someone who is typing. */
export function watchGame() {
  const banner = document.getElementById("moved");
  if (!banner) return;
  // Whoever has just answered may be the last, so the first looks come quickly.
  let wait = "waiting" in banner.dataset ? FIRST_LOOK : BETWEEN_LOOKS;
  const look = async () => {
    const pulse = document.hidden ? null : await fetch(banner.dataset.from ?? "").then((answer) => (answer.ok ? answer.text() : null), () => null);
    if (pulse === null || pulse === banner.dataset.pulse) {
      wait = Math.min(wait * 1.2, BETWEEN_LOOKS);
      setTimeout(look, wait);
    } else if (hasUnsent() || window.scrollY > window.innerHeight) {
      banner.hidden = false;
    } else {
      location.reload();
    }
  };
  setTimeout(look, wait);
}
