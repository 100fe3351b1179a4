import { ApiError, fetchJson } from "./api.js";
import { h } from "./dom.js";
import { notice } from "./widgets.js";
import { t } from "./words.js";

/** After so long without an answer, what is shown counts as out of date. */
const PATIENCE_SECONDS = 5;

/**
 * Shows a route's JSON now, and again for as long as the page is open and in sight.
 * @template T
 * @param {Visit} visit
 * @param {string} path
 * @param {(value: T, isStale: boolean) => number} show Gives the seconds until it should be asked
 *   for again. When no answer comes, it gets the last one once more.
 * @returns {Promise<{ element: HTMLElement, refresh: () => Promise<void> }>} The element says when
 *   what is shown is out of date.
 */
export async function follow({ signal, session }, path, show) {
  const element = h("div", { role: "status", class: "live" });
  /** @type {T} */
  let latest = await fetchJson(path);
  let timer = 0;
  let asked = 0;
  let missed = false;

  /**
   * @param {number} seconds
   * @param {() => unknown} action
   */
  function schedule(seconds, action = refresh) {
    clearTimeout(timer);
    if (!signal.aborted) timer = window.setTimeout(action, seconds * 1000);
  }

  /** @param {string} text */
  function markStale(text) {
    element.replaceChildren(notice("warning", text));
    show(latest, true);
  }

  const outOfDate = (/** @type {string} */ cause) =>
    markStale(t("These figures are out of date. {cause}", { cause }));

  async function refresh() {
    missed = document.hidden;
    if (missed || signal.aborted) return;
    const turn = ++asked;
    const isNewest = () => turn === asked && !signal.aborted;
    schedule(PATIENCE_SECONDS, () => outOfDate(t("The coordinator does not answer.")));
    try {
      const value = await fetchJson(path);
      if (!isNewest()) return;
      element.replaceChildren();
      schedule(show((latest = /** @type {T} */ (value)), false));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!isNewest()) return;
      // A local run's server goes with its job.
      const ended = error.status === 0 && !session.standing;
      if (ended) {
        markStale(
          t(
            "The run has ended, and these figures may not be its last. To see them all, run this on the same data folder: leitai coordinator --http 7465",
          ),
        );
      } else outOfDate(error.message);
      schedule(ended ? 15 : 3);
    }
  }

  document.addEventListener("visibilitychange", () => missed && refresh(), { signal });
  schedule(show(latest, false));
  return { element, refresh };
}
