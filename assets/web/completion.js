// What can come next in an order, from the game's own grammar.

/**
 * @typedef {{words: string[], kind: string | null}} Part
 * @typedef {{usage: string, help: string, parts: Part[]}} Form
 * @typedef {{forms: Form[], names: Record<string, string[]>}} Grammar
 * @typedef {{word: string, replaces: number}} Completion `replaces` counts the characters before the caret.
 */

const MOST = 40;
const LONGEST_NAME = 4;

/** @param {string} text */
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * The forms that a line's verb belongs to. Those whose second word it also has leave out the others.
 * @param {Grammar} grammar
 * @param {string} line
 */
export function formsOf(grammar, line) {
  const [verb, second] = fold(line).trim().split(/\s+/);
  const forms = grammar.forms.filter((form) => form.parts[0]?.words.some((word) => fold(word) === verb));
  const narrower = forms.filter((form) => form.parts[1]?.words.some((word) => fold(word) === second));
  return narrower.length > 0 ? narrower : forms;
}

/**
 * @param {Grammar} grammar
 * @param {string} line Up to the caret.
 * @returns {Completion[]}
 */
export function complete(grammar, line) {
  const words = line.trimStart().split(/\s+/);
  /** @param {Part[]} parts */
  const wordsOf = (parts) => [...new Set(parts.flatMap((part) => [...part.words, ...(grammar.names[part.kind ?? ""] ?? [])]))];
  if (words.length === 1) return matching(wordsOf(grammar.forms.flatMap((form) => form.parts.slice(0, 1))), words[0]);

  const forms = formsOf(grammar, line);
  const all = wordsOf(forms.flatMap((form) => form.parts.slice(1)));
  // A name may be several words, of which the first have been typed.
  for (let length = Math.min(LONGEST_NAME, words.length - 1); length > 1; length -= 1) {
    const found = matching(all, words.slice(-length).join(" "));
    if (found.length > 0) return found;
  }
  const typed = words.at(-1) ?? "";
  const extraWords = all.filter((name) => fold(line).includes(fold(name))).map((name) => name.split(" ").length - 1);
  const place = words.length - 1 - Math.max(0, ...extraWords);
  const next = wordsOf(forms.flatMap((form) => form.parts.slice(place, place + 1)));
  return matching(typed ? [...new Set([...next, ...all])] : next, typed);
}

/**
 * @param {string[]} candidates
 * @param {string} typed
 */
function matching(candidates, typed) {
  const found = candidates.filter((word) => fold(word).startsWith(fold(typed)) && word !== typed);
  return found.slice(0, MOST).map((word) => ({ word, replaces: typed.length }));
}
