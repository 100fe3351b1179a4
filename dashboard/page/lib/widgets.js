// The pieces that pages share.
import { h } from "./dom.js";
import { word } from "./words.js";

/** @import { Attributes, Child } from "./dom.js" */

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), ...children);
}

/**
 * @param {string} label For those who cannot see what it stands under.
 * @param {string[]} headings One that starts with ">" is over numbers.
 * @param {Child[][]} rows
 */
export function table(label, headings, rows) {
  const kind = (/** @type {number} */ column) => (headings[column][0] === ">" ? "number" : null);
  const head = headings.map((text, i) =>
    h("th", { scope: "col", class: kind(i) }, text.replace(/^>/, "")),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      row.map((cell, i) => h("td", { class: kind(i) }, cell)),
    ),
  );
  return h(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": label },
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)),
  );
}

/** @param {Child} text An engine's name, in a table. */
export function named(text) {
  return h("span", { class: "name" }, text);
}

/** @param {[string, Child][]} pairs Each a label and its figure. */
export function figures(pairs) {
  const items = pairs.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return h("dl", { class: "figures" }, items);
}

/** @type {Record<string, string>} */
const SIGNS = {
  running: "►",
  playing: "►",
  finished: "✓",
  passed: "✓",
  failed: "✕",
  broken: "!",
  quarantined: "✕",
  paused: "‖",
  interrupted: "‖",
  draining: "‖",
  cancelled: "–",
  idle: "–",
  inconclusive: "?",
  unknown: "?",
};

/** @param {string} state A job's or a worker's, or a verdict. */
export function badge(state) {
  return h(
    "span",
    { class: `badge ${state}` },
    h("span", { "aria-hidden": "true" }, SIGNS[state]),
    word(state),
  );
}

/**
 * @param {string} kind "note", "warning" or "error".
 * @param {Child[]} children
 */
export function notice(kind, ...children) {
  return h("p", { class: `notice ${kind}` }, h("strong", {}, word(kind)), " ", ...children);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  // A list's options would otherwise be read as part of its label.
  control.setAttribute("aria-label", label);
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * @param {[string, string][]} options Each a value and its text.
 * @param {string} chosen
 * @param {(value: string) => unknown} [onChange]
 */
export function select(options, chosen, onChange) {
  const list = h(
    "select",
    {},
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  list.addEventListener("change", () => onChange?.(list.value));
  return list;
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Attributes} attributes
 */
export function button(text, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, text);
}

/**
 * A button that asks for a file.
 * @param {string} text
 * @param {(file: File) => unknown} onFile
 */
export function fileButton(text, onFile) {
  const input = h("input", { type: "file", hidden: true });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    input.value = "";
    if (file) onFile(file);
  });
  return h(
    "span",
    {},
    button(text, () => input.click()),
    input,
  );
}

/** A place for what went wrong, and a way to run an action that reports there. */
export function errorBox() {
  const element = h("div", { role: "alert", class: "live" });
  /** @param {() => unknown} action */
  async function attempt(action) {
    try {
      element.replaceChildren();
      await action();
    } catch (error) {
      element.replaceChildren(
        notice("error", error instanceof Error ? error.message : String(error)),
      );
      element.scrollIntoView({ block: "nearest" });
    }
  }
  return { element, attempt };
}
