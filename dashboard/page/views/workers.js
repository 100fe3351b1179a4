import { plot } from "../charts/plot.js";
import { group, h, live } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { UNKNOWN, count, short } from "../lib/format.js";
import { withQuery } from "../lib/links.js";
import { badge, card, figures, named, notice, table } from "../lib/widgets.js";
import { t } from "../lib/words.js";

const WORKERS_ON_A_PAGE = 100;

/** @returns {Live<Fleet>} */
function summary() {
  return live((fleet) =>
    figures([
      [t("Workers"), count(fleet.count)],
      [t("Slots"), count(fleet.slots)],
      [t("Games/s"), short(fleet.rates.at(-1)?.games_per_second)],
      [t("Games since the start"), count(fleet.games_played)],
    ]),
  );
}

/** @returns {Live<Fleet>} */
function ratePlot() {
  return plot(t("The fleet's games per second"), (fleet) => ({
    series: [
      {
        name: t("Games/s"),
        points: fleet.rates.map((rate) => ({ x: -rate.seconds_ago, y: rate.games_per_second })),
      },
    ],
    joined: true,
    x: {
      title: t("Seconds ago"),
      write: (x) => String(Math.round(Math.abs(x))),
      whole: true,
      max: 0,
      reach: [-30],
    },
    y: { title: t("Games/s"), write: short, min: 0, reach: [1] },
    height: 220,
  }));
}

/**
 * @param {number} offset
 * @returns {Live<Fleet>}
 */
function roster(offset) {
  const page = (/** @type {number} */ to, /** @type {string} */ text) =>
    h("a", { href: withQuery("#/workers", { offset: to }) }, text);
  return live(({ workers, count: all }) =>
    all === 0
      ? h(
          "div",
          { class: "empty" },
          h("p", {}, t("No worker is connected. This starts one:")),
          h("pre", {}, "leitai worker"),
        )
      : [
          ...workers.flatMap(({ name, flags }) =>
            flags.map((flag) => notice("warning", `${name}: ${flag}`)),
          ),
          table(
            t("Workers"),
            [
              t("Worker"),
              t("State"),
              ...[t("Slots"), t("Leases"), t("Games"), t("Mean games/s"), t("Forfeits")].map(
                (text) => `>${text}`,
              ),
              t("Processor"),
              t("Labels"),
            ],
            workers.map((worker) => [
              named(worker.name),
              badge(worker.state),
              worker.slots,
              count(worker.leases),
              count(worker.games),
              short(worker.games_per_second),
              count(worker.forfeits),
              worker.cpu ?? UNKNOWN,
              worker.labels.join(", "),
            ]),
          ),
          h("p", { class: "muted" }, t("A worker's games a second are a mean since it connected.")),
          h(
            "nav",
            { class: "pager", "aria-label": t("Pages") },
            offset > 0 && page(Math.max(offset - WORKERS_ON_A_PAGE, 0), t("Previous")),
            offset + WORKERS_ON_A_PAGE < all && page(offset + WORKERS_ON_A_PAGE, t("Next")),
          ),
        ],
  );
}

/** @param {Visit} visit */
export async function workersPage(visit) {
  const offset = Number(visit.query.get("offset"));
  const page = group(
    h("div", { class: "stack" }),
    group(card(t("The fleet")), summary(), ratePlot()),
    group(h("section", { class: "card" }), roster(offset)),
  );
  const status = await follow(
    visit,
    withQuery("workers", { offset }),
    (/** @type {Fleet} */ fleet, isStale) => {
      const workers = fleet.workers.map((worker) =>
        isStale ? { ...worker, state: "unknown" } : worker,
      );
      page.update({ ...fleet, workers });
      return 2;
    },
  );
  return [h("h1", {}, t("Workers")), status.element, page.element];
}
