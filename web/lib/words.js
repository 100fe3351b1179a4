// The page's words, in the visitor's language.
import { CHINESE } from "./chinese.js";
import { language } from "./preferences.js";

/**
 * @param {string} english With a {name} for each value.
 * @param {Record<string, string | number>} values
 */
export function t(english, values = {}) {
  const text = language() === "zh" ? (CHINESE[english] ?? english) : english;
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * One of the server's own words, such as "perpetual_check".
 * @param {string} key
 */
export function word(key) {
  const english =
    key === "sprt" ? "SPRT" : key === "selfplay" ? "Self-play" : key.replaceAll("_", " ");
  return t(english.charAt(0).toUpperCase() + english.slice(1));
}
