// The order box: it is checked as it is typed in, and offers what can come next.

import { complete, formsOf } from "./completion.js";
import { button, element, part } from "./dom.js";

const PAUSE_MILLISECONDS = 250;
/** For a check that runs an outside engine. */
const SLOW_PAUSE_MILLISECONDS = 1500;
const MOST_FORMS_SHOWN = 2;

/**
 * What the map can do with the box.
 * @typedef {{wantsName: () => boolean, put: (name: string) => void, show: () => void, line: () => string}} Box
 */

/**
 * @param {HTMLFormElement} form
 * @returns {Box}
 */
export function assist(form) {
  const box = part(form, "textarea", HTMLTextAreaElement);
  /** @type {import("./completion.js").Grammar} */
  const grammar = JSON.parse(form.dataset.completions ?? "");
  const line = () => box.value.slice(0, box.selectionStart).split("\n").at(-1) ?? "";
  /**
   * @param {string} word
   * @param {number} replaces
   */
  const insert = (word, replaces) => {
    const gap = replaces === 0 && word !== "\n" && /[^\s=]$/.test(line()) ? " " : "";
    box.setRangeText(gap + word + (/[=\n]$/.test(word) ? "" : " "), box.selectionStart - replaces, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
  };
  box.setSelectionRange(box.value.length, box.value.length);
  checkAsTyped(form, box);
  if (grammar.forms.length > 0) offerCompletions(form, box, () => [grammar, line()], insert);
  return {
    wantsName: () => formsOf(grammar, line()).length > 0 && /^\s*\S+$|[\s=]$/.test(line()),
    put: (name) => insert(name, 0),
    show: () => box.focus(),
    line,
  };
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} box
 */
function checkAsTyped(form, box) {
  const trial = part(form, ".trial", HTMLElement);
  const key = part(form, "[name=key]", HTMLInputElement).value;
  let timer = 0;
  let isAsking = false;
  const checkSoon = () => {
    clearTimeout(timer);
    timer = window.setTimeout(check, "slow" in form.dataset ? SLOW_PAUSE_MILLISECONDS : PAUSE_MILLISECONDS);
  };
  // One check at a time, so that a slow one does not pile up behind a fast typist.
  const check = async () => {
    if (isAsking) return;
    isAsking = true;
    const text = box.value;
    const request = { method: "POST", body: new URLSearchParams({ key, text }) };
    const html = await fetch(form.dataset.check ?? "", request).then((answer) => (answer.ok ? answer.text() : null)).catch(() => null);
    isAsking = false;
    if (text !== box.value) checkSoon();
    else if (html === null) trial.replaceChildren(element("p", "alert", "This could not be checked just now. Save will tell you why."));
    else trial.innerHTML = html;
  };
  box.addEventListener("input", checkSoon);
  trial.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLElement) || event.target.dataset.mended === undefined) return;
    event.preventDefault();
    box.value = event.target.dataset.mended;
    box.focus();
    box.dispatchEvent(new Event("input"));
  });
  part(form, "[value=check]", HTMLButtonElement).hidden = true;
  if (box.value !== box.defaultValue) void check();
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} box
 * @param {() => [import("./completion.js").Grammar, string]} caret The grammar, and the line up to the caret.
 * @param {(word: string, replaces: number) => void} insert
 */
function offerCompletions(form, box, caret, insert) {
  const chips = part(form, ".chips", HTMLElement);
  const usage = part(form, ".usage", HTMLElement);
  /** @param {import("./completion.js").Completion} completion */
  const chip = ({ word, replaces }) => {
    const made = button(word === "\n" ? "↵ next order" : word, () => {
      box.focus();
      insert(word, replaces);
    });
    made.tabIndex = -1;
    return made;
  };
  const offer = () => {
    const completions = complete(...caret());
    const offered = (completions.length > 0 ? completions : [{ word: "\n", replaces: 0 }]).map(chip);
    offered[0].tabIndex = 0;
    chips.replaceChildren(...offered);
    chips.scrollLeft = 0;
    const forms = formsOf(...caret()).slice(0, MOST_FORMS_SHOWN);
    const help = ["Type an order, or build it from the words above.", ` ${forms[0]?.help}`][forms.length] ?? "";
    usage.replaceChildren(element("code", "", forms.map((each) => each.usage).join(" · ")), help);
  };
  for (const event of ["input", "click", "keyup"]) box.addEventListener(event, offer);
  // The row is one stop for the Tab key, and the arrow keys move along it.
  chips.addEventListener("keydown", ({ key, target }) => {
    if (!(target instanceof HTMLElement)) return;
    const next = { ArrowRight: target.nextElementSibling, ArrowLeft: target.previousElementSibling }[key];
    if (next instanceof HTMLElement) next.focus();
  });
  part(form, ".hints", HTMLElement).hidden = false;
  offer();
}
