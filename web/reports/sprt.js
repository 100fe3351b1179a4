import { plot } from "../charts/plot.js";
import { group, h, live } from "../lib/dom.js";
import { count, fixed } from "../lib/format.js";
import { card, figures } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { endings } from "./endings.js";
import { eloText, pairings, standings } from "./tournament.js";

/** @import { GamesLink } from "./report.js" */

/** @returns {Live<Sprt>} */
function summary() {
  return live((job) => [
    figures([
      [
        "LLR",
        [
          fixed(job.llr, 2),
          h("small", {}, ` (${fixed(job.lower_bound, 2)}, ${fixed(job.upper_bound, 2)})`),
        ],
      ],
      ["Elo", eloText(job.pairings[0])],
      [t("Pairs"), count(job.pairs)],
      job.verdict
        ? [t("Verdict"), word(job.verdict)]
        : [t("Games left, about"), count(job.games_left)],
    ]),
    h(
      "p",
      { class: "muted" },
      t("{model} Elo [{elo0}, {elo1}], α {alpha}, β {beta}.", {
        model: word(job.model),
        elo0: job.elo0,
        elo1: job.elo1,
        alpha: job.alpha,
        beta: job.beta,
      }),
      " ",
      (job.verdict === "passed" || job.verdict === "failed") &&
        t("The Elo and its interval allow for the test's stopping."),
    ),
  ]);
}

/** @returns {Live<Sprt>} */
function ratioPlot() {
  return plot(t("The log-likelihood ratio between its bounds"), (job) => ({
    series: [{ name: "LLR", points: job.llr_path.map((y, i) => ({ x: job.path_pairs[i], y })) }],
    joined: true,
    x: { title: t("Pairs"), write: count, whole: true, min: 0 },
    y: {
      title: "LLR",
      write: (llr) => fixed(llr),
      reach: [job.lower_bound * 1.15, job.upper_bound * 1.15],
    },
    rules: [
      { axis: "y", at: job.upper_bound, label: t("passes") },
      { axis: "y", at: job.lower_bound, label: t("fails") },
    ],
    height: 320,
  }));
}

/**
 * @param {GamesLink} link
 * @returns {Live<Sprt>}
 */
export function sprtReport(link) {
  return group(
    h("div", { class: "stack" }),
    group(card(t("The test")), summary(), ratioPlot()),
    group(card(t("Ratings")), standings(link), pairings()),
    group(card(t("How games ended")), endings(link)),
  );
}
