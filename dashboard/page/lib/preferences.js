// What this browser remembers. Where it may store nothing, that lasts as long as the page.

/** @type {Map<string, string | null>} */
const unsaved = new Map();

/** @param {string} key */
export function recall(key) {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(`leitai.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value
 */
export function remember(key, value) {
  unsaved.delete(key);
  try {
    if (value === null) localStorage.removeItem(`leitai.${key}`);
    else localStorage.setItem(`leitai.${key}`, value);
  } catch {
    unsaved.set(key, value);
  }
}

/** @returns {string} "en" or "zh". */
export function language() {
  return recall("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
}
