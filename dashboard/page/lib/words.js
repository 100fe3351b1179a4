// The page's words, in the visitor's language.
import { CHINESE } from "./chinese.js";
import { CHINESE_FLAGS } from "./chinese-flags.js";
import { CHINESE_REPORTS } from "./chinese-reports.js";
import { language } from "./preferences.js";

export const TRANSLATIONS = new Map(
  Object.entries({ ...CHINESE, ...CHINESE_FLAGS, ...CHINESE_REPORTS }),
);

/** @param {string} english */
export function translated(english) {
  return (language() === "zh" && TRANSLATIONS.get(english)) || english;
}

/**
 * @param {string} english With a {name} for each value.
 * @param {Record<string, string | number>} values
 */
export function t(english, values = {}) {
  return translated(english).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * One of the server's own words, such as "perpetual_check". The likes of "15x15" stay as they are.
 * @param {string} key
 */
export function word(key) {
  if (!/^[a-z][\w ]*$/i.test(key)) return key;
  const english =
    key === "sprt" ? "SPRT" : key === "selfplay" ? "Self-play" : key.replaceAll("_", " ");
  return translated(english.charAt(0).toUpperCase() + english.slice(1));
}
