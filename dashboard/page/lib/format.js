// Figures as text. What is unknown is a dash, and never a zero.
import { word } from "./words.js";

export const UNKNOWN = "–";

/** @typedef {number | null | undefined} Figure */

/**
 * @param {Figure} value
 * @param {(known: number) => string} write
 */
function known(value, write) {
  return value === null || value === undefined ? UNKNOWN : write(value);
}

/** @param {Figure} value */
export function count(value) {
  return known(value, (n) => n.toLocaleString("en"));
}

/**
 * An exact tie goes to the even digit, as it does in the commands' reports.
 * @param {Figure} value
 * @param {number} digits After the point.
 */
export function fixed(value, digits = 1) {
  return known(value, (n) => {
    const [, even] = /^(.*[02468])\.?50{24}$/.exec(n.toFixed(digits + 25)) ?? [];
    return (even ?? n.toFixed(digits)).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
  });
}

/**
 * @param {Figure} value
 * @param {number} digits
 */
export function signed(value, digits = 1) {
  return known(value, (n) => fixed(n, digits).replace(/^(?=[\d.]*[1-9])/, "+"));
}

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {Figure} value To three digits: "950", "12.3k", "4.5M". */
export function short(value) {
  return known(value, (n) => COMPACT.format(n).replace("K", "k").replace("B", "G"));
}

/** @param {Figure} seconds */
export function duration(seconds) {
  return known(seconds, (n) => {
    if (n === 0 || n >= 0.9995) return `${short(n)} s`;
    return n >= 0.0009995 ? `${short(n * 1e3)} ms` : `${short(n * 1e6)} µs`;
  });
}

/** @param {string} time */
export function moment(time) {
  return new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
}

/** @param {string} result */
export function resultText(result) {
  return result.replaceAll("1/2", "½");
}

/**
 * @param {number | null} score
 * @param {number | null} mate Plies to a forced end.
 */
export function scoreText(score, mate) {
  return mate === null ? signed(score, 0) : `${mate > 0 ? "+" : "−"}M${Math.abs(mate)}`;
}

/** @param {{ game: string, rules: Settings }} of A job or a line. */
export function gameTitle({ game, rules }) {
  if (!("size" in rules)) return word(game);
  return `${word(game)} · ${word(String(rules.rule))} · ${rules.size}×${rules.size}`;
}
