// The reports of tuning and of self-play.
import { plot } from "../charts/plot.js";
import { group, h, live } from "../lib/dom.js";
import { count, duration, fixed, short } from "../lib/format.js";
import { card, figures, table } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { endings } from "./endings.js";

/** @import { GamesLink } from "./report.js" */

/** @param {number} value */
function valueText(value) {
  return String(Number(value.toPrecision(5)));
}

/**
 * @param {string} name
 * @param {number} index
 * @returns {Live<Tune>}
 */
function pathPlot(name, index) {
  return group(
    card(name),
    plot(t("The path of {name}", { name }), (/** @type {Tune} */ job) => {
      const { path, start } = job.parameters[index];
      return {
        series: [{ name, points: path.map((y, i) => ({ x: job.path_pairs[i], y })) }],
        joined: true,
        x: { title: t("Pairs"), write: count, whole: true, min: 0 },
        y: { write: valueText },
        rules: [{ axis: "y", at: start, label: t("Start") }],
        height: 200,
      };
    }),
  );
}

/**
 * @param {Tune} first The job as it stands, which gives the parameters.
 * @returns {Live<Tune>}
 */
export function tuneReport(first) {
  /** @type {Live<Tune>} */
  const values = live((job) => [
    table(
      t("Parameters"),
      [t("Parameter"), `>${t("Range")}`, `>${t("Start")}`, `>${t("Now")}`],
      job.parameters.map(({ name, min, max, start, value }) => [
        name,
        `${min}..${max}`,
        start,
        h("b", {}, valueText(value)),
      ]),
    ),
    h(
      "p",
      { class: "muted" },
      t("Tuning does not show that the engine is stronger. This does, on fresh openings:"),
    ),
    h("pre", {}, job.sprt_command),
  ]);
  return group(
    h("div", { class: "stack" }),
    group(card(t("Parameters")), values),
    group(
      h("div", { class: "columns" }),
      ...first.parameters.map(({ name }, i) => pathPlot(name, i)),
    ),
  );
}

/**
 * @param {GamesLink} link
 * @returns {Live<SelfPlay>}
 */
export function selfPlayReport(link) {
  /** @type {Live<SelfPlay>} */
  const yields = live((job) =>
    figures([
      [t("Positions"), count(job.positions)],
      [t("Repeats"), count(job.repeats)],
      [t("Nodes/s"), job.searches_too_short ? t("too short") : short(job.nps)],
      [t("Depth"), fixed(job.mean_depth)],
      [t("Time/move"), duration(job.seconds_per_move)],
    ]),
  );
  return group(
    h("div", { class: "stack" }),
    group(card(t("Self-play")), yields),
    group(card(t("How games ended")), endings(link)),
  );
}
