// A report's text, in the visitor's language. Its figures come written out, and are not touched.
import { h } from "../lib/dom.js";
import { translated, word } from "../lib/words.js";

/** @typedef {(Node | string)[]} Pieces */

/** What a workflow puts before a remark of one of its jobs. */
const OF_A_JOB = "job {job}: ";

/** @param {string} pattern */
function translatedPattern(pattern) {
  return pattern.startsWith(OF_A_JOB)
    ? translated(OF_A_JOB) + translated(pattern.slice(OF_A_JOB.length))
    : translated(pattern);
}

/** @param {string} text A remark's value, which may be the likes of "3 games". */
function translatedAmount(text) {
  const [, number, noun] = /^([\d,]+) ([a-z ]+)$/.exec(text) ?? [];
  return noun ? translated(`{n} ${noun}`).replace("{n}", number) : text;
}

/**
 * @param {Wording} wording
 * @param {boolean} linked Whether the dashboard's pages can be reached.
 * @returns {Pieces}
 */
export function piecesOf(wording, linked) {
  if (typeof wording === "string") return [wording];
  const { literal = "", say, values = {}, between, parts = [], link, style } = wording;
  if (style === "amount") return [translatedAmount(literal)];
  /** @type {Pieces} */
  let pieces = [wording.word === undefined ? literal : word(wording.word)];
  if (say !== undefined) {
    const filled = (/** @type {string} */ part) =>
      part
        .split(/\{(\w+)\}/)
        .flatMap((text, i) => (i % 2 === 0 ? text : piecesOf(values[text] ?? `{${text}}`, linked)));
    // A pattern has its commands between backticks.
    pieces = translatedPattern(say)
      .split("`")
      .flatMap((part, i) => (i % 2 === 0 ? filled(part) : h("code", {}, filled(part))));
  } else if (between !== undefined) {
    pieces = parts.flatMap((part, i) => [i > 0 ? between : "", ...piecesOf(part, linked)]);
  }
  if (link && linked) pieces = [h("a", { href: `#${link}` }, pieces)];
  return style ? [h("span", { class: style }, pieces)] : pieces;
}

/** @param {Wording} wording */
export function textOf(wording) {
  return piecesOf(wording, false)
    .map((piece) => (typeof piece === "string" ? piece : piece.textContent))
    .join("");
}
