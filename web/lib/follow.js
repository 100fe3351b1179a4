import { ApiError, fetchJson } from "./api.js";
import { h } from "./dom.js";
import { notice } from "./widgets.js";
import { t } from "./words.js";

/**
 * Shows a route's JSON now, and again for as long as the page is open and in sight.
 * @template T
 * @param {Visit} visit
 * @param {string} path
 * @param {(value: T) => number} show Gives the seconds until it should be asked for again.
 * @returns {Promise<{ element: HTMLElement, refresh: () => Promise<void> }>} The element says when
 *   what is shown is out of date.
 */
export async function follow({ signal, session }, path, show) {
  const element = h("div", { role: "status", class: "live" });
  let timer = 0;
  let asked = 0;
  let missed = false;

  /** @param {number} seconds */
  function schedule(seconds) {
    clearTimeout(timer);
    if (!signal.aborted) timer = window.setTimeout(refresh, seconds * 1000);
  }

  async function refresh() {
    missed = document.hidden;
    if (missed || signal.aborted) return;
    const turn = ++asked;
    try {
      const value = await fetchJson(path);
      if (turn !== asked || signal.aborted) return;
      element.replaceChildren();
      schedule(show(/** @type {T} */ (value)));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // A local run's server goes with its job.
      const ended = error.status === 0 && !session.standing;
      element.replaceChildren(
        notice(
          "warning",
          ended
            ? t(
                "The run has ended, and these figures may not be its last. To see them all, run this on the same data folder: leitai coordinator --http 7465",
              )
            : t("These figures are out of date. {cause}", { cause: error.message }),
        ),
      );
      schedule(ended ? 15 : 3);
    }
  }

  document.addEventListener("visibilitychange", () => missed && refresh(), { signal });
  schedule(show(await fetchJson(path)));
  return { element, refresh };
}
