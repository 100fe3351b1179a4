import { sidesOf } from "../boards/styles.js";
import { fetchJson } from "../lib/api.js";
import { h, live } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { count, resultText } from "../lib/format.js";
import { withQuery } from "../lib/links.js";
import { field, select, table } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { asKnown, jobHeading } from "../report/report.js";
import { jobTabs } from "./job.js";

/** @typedef {{ games: (GameHeading & { plies: number })[], more: boolean }} GameList */

/**
 * @param {URLSearchParams} query
 * @returns {Record<string, string>} What in it filters a list of games.
 */
export function filterOf(query) {
  return Object.fromEntries(
    ["engine", "opponent", "result", "reason"].map((key) => [key, query.get(key) ?? ""]),
  );
}

/**
 * @param {Job} job
 * @param {Record<string, string>} filter
 */
function filterControls(job, filter) {
  const [first, second] = sidesOf(job.game).map(word);
  /** @type {[string, string][]} */
  const engines = job.engines.map(({ name }) => [name, name]);
  /** @type {[string, string][]} */
  const forEngine = filter.engine
    ? [
        ["win", t("The engine won")],
        ["loss", t("The engine lost")],
      ]
    : [];
  const reasons = new Set([...Object.keys(job.endings ?? {}), filter.reason].filter(Boolean));
  /**
   * @param {string} key
   * @param {string} label
   * @param {[string, string][]} options
   */
  function control(key, label, options) {
    const list = select([["", t("Any")], ...options], filter[key], (value) => {
      const next = { ...filter, [key]: value };
      if (!next.engine && ["win", "loss"].includes(next.result)) next.result = "";
      location.hash = withQuery(`#/jobs/${job.id}/games`, next);
    });
    list.id = `filter-${key}`;
    return field(label, list);
  }
  return h(
    "div",
    { class: "row" },
    control("engine", t("Engine"), engines),
    (engines.length > 2 || filter.opponent !== "") && control("opponent", t("Opponent"), engines),
    control("result", t("Result"), [
      ...forEngine,
      ["1-0", t("{side} wins", { side: first })],
      ["0-1", t("{side} wins", { side: second })],
      ["1/2-1/2", t("Draw")],
    ]),
    control(
      "reason",
      t("Reason"),
      [...reasons].map((reason) => [reason, word(reason)]),
    ),
  );
}

/** @param {Visit} visit */
export async function gamesPage(visit) {
  const path = `jobs/${visit.groups[0]}`;
  /** @type {Job} */
  const job = await fetchJson(`${path}?report=1`);
  const filter = filterOf(visit.query);
  const [after, before] = [visit.query.get("after"), visit.query.get("before")];
  const end = String(Number.MAX_SAFE_INTEGER);

  /** @param {GameList} list */
  function pager({ games, more }) {
    const [earlier, later] = before ? [more, before !== end] : [Boolean(after), more];
    /** @type {[string, boolean, Record<string, string | number | undefined>][]} */
    const steps = [
      [t("First"), earlier, {}],
      [t("Previous"), earlier, { before: games[0]?.number }],
      [t("Next"), later, { after: games.at(-1)?.number }],
      [t("Last"), later, { before: end }],
    ];
    return h(
      "nav",
      { class: "pager", "aria-label": t("Pages") },
      steps.map(([text, open, place], i) =>
        h(
          "a",
          {
            id: `page-${i}`,
            href: open ? withQuery(`#/${path}/games`, { ...filter, ...place }) : null,
          },
          text,
        ),
      ),
    );
  }

  /** @type {Live<GameList>} */
  const list = live((value) => [
    value.games.length === 0
      ? h("p", { class: "empty" }, t("No game fits."))
      : table(
          t("Games"),
          [
            ">#",
            t("Result"),
            ...sidesOf(job.game).map(word),
            t("Reason"),
            `>${t("Plies")}`,
            t("Worker"),
          ],
          value.games.map((game) => [
            h(
              "a",
              {
                href: withQuery(`#/${path}/games/${game.number}`, filter),
                class: "wide",
                "aria-label": t("Game {n}", { n: game.number }),
              },
              count(game.number),
            ),
            resultText(game.result),
            h(game.result === "1-0" ? "b" : "span", { class: "name" }, game.first),
            h(game.result === "0-1" ? "b" : "span", { class: "name" }, game.second),

            [word(game.reason), game.repeat && h("small", {}, " ", t("(a repeat)"))],
            game.plies,
            game.worker,
          ]),
        ),
    pager(value),
  ]);
  const heading = jobHeading();
  const filters = h("div");
  /** @type {string | undefined} */
  let shownReasons;
  const [status] = await Promise.all([
    follow(
      visit,
      withQuery(`${path}/games`, { ...filter, after, before }),
      (/** @type {GameList} */ value) => {
        list.update(value);
        return job.state === "running" ? 2 : 10;
      },
    ),
    follow(visit, `${path}?report=1`, (/** @type {Job} */ now, isStale) => {
      heading.update(asKnown(now, isStale));
      const reasons = Object.keys(now.endings ?? {}).join();
      if (reasons !== shownReasons && !filters.contains(document.activeElement)) {
        filters.replaceChildren(filterControls(now, filter));
        shownReasons = reasons;
      }
      return now.state === "running" ? 2 : 10;
    }),
  ]);
  return [
    heading.element,
    status.element,
    jobTabs(job, "games"),
    h("section", { class: "card" }, filters, list.element),
  ];
}
