// How a job's games ended.
import { h, live } from "../lib/dom.js";
import { count, percent, sidesOf, winsDrawsLosses } from "../lib/format.js";
import { table } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";

/** @import { GamesLink } from "./report.js" */

/**
 * @param {GamesLink} link
 * @returns {Live<JobWithGames>}
 */
export function endings(link) {
  return live((job) => {
    const rows = Object.entries(job.endings)
      .sort((a, b) => b[1] - a[1])
      .map(([reason, games]) => [
        link(word(reason), { reason }),
        count(games),
        percent(games / job.games),
        h("progress", { max: job.games, value: games, "aria-hidden": "true" }),
      ]);
    return [
      table(t("How games ended"), [t("Reason"), `>${t("Games")}`, `>${t("Share")}`, ""], rows),
      h(
        "p",
        { class: "muted" },
        t("{side}, who moves first, scores {score} ({record}).", {
          side: word(sidesOf(job.game)[0]),
          score: percent(job.first_mover.score),
          record: winsDrawsLosses(job.first_mover),
        }),
      ),
    ];
  });
}
