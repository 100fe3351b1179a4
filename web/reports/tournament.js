import { plot } from "../charts/plot.js";
import { group, h, live } from "../lib/dom.js";
import {
  UNKNOWN,
  count,
  duration,
  fixed,
  percent,
  short,
  signed,
  winsDrawsLosses,
} from "../lib/format.js";
import { card, named, table } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { endings } from "./endings.js";

/** @import { GamesLink } from "./report.js" */

/** @param {Standing} standing */
function ratingText({ elo, bound }) {
  return (bound ? "~ " : "") + signed(elo);
}

/** @param {{ elo_min: number | null, elo_max: number | null }} bounds At least one is there. */
function boundsText({ elo_min, elo_max }) {
  if (elo_max === null) return `> ${signed(elo_min)}`;
  return elo_min === null ? `< ${signed(elo_max)}` : `${signed(elo_min)} … ${signed(elo_max)}`;
}

/** @param {Standing} standing */
function errorText(standing) {
  if (standing.elo_error !== null) return `±${fixed(standing.elo_error)}`;
  if (standing.elo_min !== null || standing.elo_max !== null) return boundsText(standing);
  return standing.bound ? t("bound") : t("not enough data");
}

/** @param {Pairing} pairing Its Elo, or the bounds where all its pairs had one score. */
export function eloText(pairing) {
  if (pairing.all_pairs_alike) return boundsText(pairing);
  return pairing.elo === null ? UNKNOWN : `${signed(pairing.elo)} ±${fixed(pairing.elo_error)}`;
}

/**
 * @param {GamesLink} link
 * @returns {Live<Tournament>}
 */
export function standings(link) {
  return live((job) => [
    table(
      t("Ratings"),
      [
        ">#",
        t("Engine"),
        ">Elo",
        ">95%",
        ...[t("Games"), t("Score"), t("Nodes/s"), t("Depth"), t("Time/move"), t("Forfeits")].map(
          (text) => `>${text}`,
        ),
      ],
      job.standings.map((row, index) => [
        index + 1,
        named(link(row.name, { engine: row.name })),
        h("b", {}, ratingText(row)),
        errorText(row),
        count(row.games),
        percent(row.score),
        row.searches_too_short ? t("too short") : short(row.nps),
        fixed(row.mean_depth),
        duration(row.seconds_per_move),
        count(row.forfeits),
      ]),
    ),
    job.standings.some((row) => row.bound) &&
      h(
        "p",
        { class: "muted" },
        t("~ has no finite rating: some engines scored all or nothing against the rest."),
      ),
    job.standings.some((row) => row.searches_too_short) &&
      h(
        "p",
        { class: "muted" },
        t("Searches that are too short give no nodes a second. A speed job measures that."),
      ),
  ]);
}

/**
 * @param {Standing} row
 * @returns {string} Why its point has no bar, if it has none.
 */
function caveat(row) {
  return row.elo_error === null ? ` (${errorText(row)})` : "";
}

/** @returns {Live<Tournament>} */
function ratingsPlot() {
  return plot(t("Ratings with their 95% intervals"), ({ standings: rows }) => ({
    series: [
      {
        name: "Elo",
        points: rows.flatMap((row, y) =>
          row.elo === null
            ? []
            : [
                {
                  x: row.elo,
                  y,
                  xError: row.elo_error,
                  label: caveat(row),
                  tip: `${row.name}: ${ratingText(row)} ${errorText(row)}`,
                },
              ],
        ),
      },
    ],
    x: { title: t("Elo, with its 95% interval"), write: (elo) => signed(elo, 0), whole: true },
    y: { names: rows.map((row, index) => `${index + 1}. ${row.name}`) },
    height: 70 + 30 * rows.length,
  }));
}

/**
 * @param {"nps" | "seconds_per_move"} key
 * @param {string} title
 * @param {(value: number) => string} write
 * @returns {Live<Tournament>}
 */
function strengthPlot(key, title, write) {
  return plot(`Elo / ${title}`, ({ standings: rows }) => ({
    series: [
      {
        name: "Elo",
        points: rows.flatMap((row, index) => {
          const x = row[key];
          if (row.elo === null || !x) return [];
          return [
            {
              x,
              y: row.elo,
              yError: row.elo_error,
              label: `#${index + 1}${caveat(row)}`,
              tip: `${row.name}: ${ratingText(row)}, ${write(x)}`,
            },
          ];
        }),
      },
    ],
    x: { title, write, log: true },
    y: { title: "Elo", write: (elo) => signed(elo, 0), whole: true },
  }));
}

/**
 * @param {GamesLink} link
 * @returns {Live<Tournament>}
 */
function crossTable(link) {
  return live((job) => {
    /** @type {Map<string, { points: number, games: number }>} */
    const met = new Map();
    for (const { engine, opponent, wins, draws, losses, games } of job.pairings) {
      met.set(JSON.stringify([engine, opponent]), { points: wins + draws / 2, games });
      met.set(JSON.stringify([opponent, engine]), { points: losses + draws / 2, games });
    }
    const names = job.standings.map((row) => row.name);
    const rows = names.map((engine, index) => [
      index + 1,
      named(engine),
      ...names.map((opponent) => {
        const { points = 0, games = 0 } = met.get(JSON.stringify([engine, opponent])) ?? {};
        if (games === 0) return UNKNOWN;
        const lead = ["behind", "level", "ahead"][Math.sign(2 * points - games) + 1];
        return h(
          "span",
          { class: `points ${lead}` },
          link(`${points}/${games}`, { engine, opponent }),
        );
      }),
    ]);
    return table(
      t("Cross table"),
      [">#", t("Points against"), ...names.map((_, i) => `>${i + 1}`)],
      rows,
    );
  });
}

/** @returns {Live<Tournament>} */
export function pairings() {
  return live((job) => [
    table(
      t("Pairings"),
      [t("Engine"), t("Opponent"), `>${t("W-D-L")}`, `>${t("Pairs (0 to 2)")}`, ">Elo", ">LOS"],
      job.pairings.map((row) => [
        named(row.engine),
        named(row.opponent),
        winsDrawsLosses(row),
        row.pentanomial.join(" · "),
        eloText(row),
        row.all_pairs_alike ? UNKNOWN : percent(row.los),
      ]),
    ),
    job.pairings.some((row) => row.all_pairs_alike) &&
      h(
        "p",
        { class: "muted" },
        t(
          "Where all pairs had one score, the Elo is only a 95% bound, and after few pairs a loose one.",
        ),
      ),
  ]);
}

/**
 * @param {GamesLink} link
 * @returns {Live<Tournament>}
 */
export function tournamentReport(link) {
  return group(
    h("div", { class: "stack" }),
    group(card(t("Ratings")), standings(link), ratingsPlot()),
    group(card(t("Cross table")), crossTable(link)),
    group(
      card(
        t("Strength against speed"),
        h("p", { class: "muted" }, t("Each point has its engine's number in the ratings.")),
      ),
      group(
        h("div", { class: "columns" }),
        strengthPlot("seconds_per_move", t("Time/move"), duration),
        strengthPlot("nps", t("Nodes/s"), short),
      ),
    ),
    group(card(t("Pairings")), pairings()),
    group(card(t("How games ended")), endings(link)),
  );
}
