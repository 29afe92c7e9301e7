// Keeps what is typed and not yet sent in the browser, so that it survives a reload.

import { button, element, memory } from "./dom.js";

/** @typedef {{text: string, seen: string, scope: string}} Draft */

export function keepDrafts() {
  for (const box of document.querySelectorAll("textarea")) {
    if (box.form && box.dataset.draft) keepDraft(box, box.form, box.dataset.draft);
  }
}

/** Whether any box holds text that the server does not. */
export function hasUnsent() {
  return [...document.querySelectorAll("textarea")].some((box) => box.value !== (box.dataset.onFile ?? ""));
}

/**
 * @param {HTMLTextAreaElement} box
 * @param {HTMLFormElement} form
 * @param {string} scope The seat and the step that the text is for.
 */
function keepDraft(box, form, scope) {
  const key = `draft ${form.getAttribute("action")} ${form.dataset.form} ${box.name} ${scope.split(" ")[0]}`;
  const seen = form.elements.namedItem("seen");
  const remember = () => {
    const draft = { text: box.value, seen: seen instanceof HTMLInputElement ? seen.value : "", scope };
    memory.set(key, box.value === (box.dataset.onFile ?? "") ? null : JSON.stringify(draft));
  };
  /** @type {Draft | null} */
  const draft = JSON.parse(memory.get(key) ?? "null");
  // The server has just answered this form, and has put back whatever it did not take.
  const isAnswered = document.querySelector("main")?.dataset.answered === form.dataset.form;
  if (isAnswered) {
    remember();
  } else if (draft && draft.scope !== scope) {
    offerOldDraft(box, draft.text);
  } else if (draft && draft.text !== box.value) {
    box.value = draft.text;
    // If the orders on file have changed since, the server says so before it takes these.
    if (seen instanceof HTMLInputElement) seen.value = draft.seen;
    box.closest("label")?.after(element("p", "alert", "This is a draft that you have not sent yet."));
  }
  box.addEventListener("input", remember);
}

/**
 * @param {HTMLTextAreaElement} box
 * @param {string} text
 */
function offerOldDraft(box, text) {
  const offer = element("p", "alert", "You typed something for an earlier step, and never sent it. ");
  const restore = button("Put it in the box", () => {
    box.value = text;
    box.dispatchEvent(new Event("input"));
    offer.remove();
  });
  offer.append(restore);
  box.closest("label")?.after(offer);
}

/** Says at once that files are too large, where the server could say so only after they had been sent. */
export function limitFiles() {
  for (const form of document.querySelectorAll("form")) {
    const largest = Number(form.dataset.largest);
    const inputs = [...form.querySelectorAll("input")].filter((input) => input.type === "file");
    form.addEventListener("change", () => {
      const size = inputs.flatMap((input) => [...(input.files ?? [])]).reduce((sum, file) => sum + file.size, 0);
      const complaint = size > largest ? `One form can bring at most ${largest / 2 ** 20} MiB of files.` : "";
      inputs[0]?.setCustomValidity(complaint);
    });
  }
}
