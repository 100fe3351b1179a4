// A page's address is what follows "#": a path and a query.

/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * @param {string} path
 * @param {Query} query What is empty is left out.
 */
export function withQuery(path, query) {
  const pairs = Object.entries(query).map(([key, value]) => [key, String(value ?? "")]);
  const text = new URLSearchParams(pairs.filter(([, value]) => value !== "")).toString();
  return text ? `${path}?${text}` : path;
}

let pending = 0;

/**
 * Makes the address say what the page now shows, with no new step in the browser's history.
 * @param {AbortSignal} signal
 * @param {string} link
 */
export function keepInAddress(signal, link) {
  const before = location.hash;
  // Browsers refuse changes that come as fast as a held key.
  clearTimeout(pending);
  pending = window.setTimeout(() => {
    if (!signal.aborted && location.hash === before) history.replaceState(null, "", link);
  }, 100);
}

/**
 * @param {Line} line
 * @param {Query} more
 */
export function playLink({ game, rules, fen, moves }, more = {}) {
  return withQuery("#/play", { game, ...rules, fen, moves: moves.join(" "), ...more });
}
