import { sidesOf } from "../boards/styles.js";
import { plot } from "../charts/plot.js";
import { scoreText, signed } from "../lib/format.js";
import { t, word } from "../lib/words.js";

/** @import { Picture } from "../charts/plot.js" */

/**
 * Both engines' scores through a game, each turned to the first side's view.
 * @param {StoredGame} game
 * @param {JudgedLine} line
 * @param {GameReview | null} review Its scores are drawn too, with each blunder marked.
 * @param {(ply: number) => void} onPick
 * @returns {Live<number>} It marks the ply that it is given.
 */
export function scoreGraph(game, line, review, onPick) {
  const sides = sidesOf(line.game);
  // A forced end has no size, so it is drawn just beyond the largest score.
  const sizes = game.scores.flatMap((score, i) =>
    score === null || game.mates[i] !== null ? [] : [Math.abs(score)],
  );
  const judged = review?.moves ?? [];
  const judgedSizes = judged.flatMap(({ score, is_forced }) => (is_forced ? [] : Math.abs(score)));
  const edge = 1.2 * Math.max(100, ...sizes, ...judgedSizes);
  /** @type {Picture["series"]} */
  const series = sides.map((side, index) => {
    const sign = index === 0 ? 1 : -1;
    const name = `${[game.first, game.second][index]} (${word(side)})`;
    const points = game.scores.flatMap((score, i) => {
      if (score === null || line.positions[i].turn !== side) return [];
      const mate = game.mates[i];
      return [
        {
          x: i + 1,
          y: sign * (mate === null ? score : Math.sign(score) * edge),
          tip: `${i + 1}. ${name}: ${scoreText(sign * score, mate && sign * mate)}`,
        },
      ];
    });
    return { name, points };
  });
  if (review) {
    const points = judged.map(({ ply, best, score, is_forced, loss, is_blunder }) => {
      const sign = line.positions[ply - 1].turn === sides[0] ? 1 : -1;
      const tip = t("{n}. It loses {loss}, and {move} is better", { n: ply, loss, move: best });
      return {
        x: ply,
        y: sign * (is_forced ? Math.sign(score) * edge : score),
        ...(is_blunder && { label: "??", tip }),
      };
    });
    series.push({ name: `${review.judge} (${t("judge")})`, points });
  }
  const title = t("Score for {side}", { side: word(sides[0]) });
  return plot(
    title,
    (ply) => ({
      series,
      joined: true,
      x: { whole: true, min: 0, max: line.moves.length },
      y: { title, write: (score) => signed(score, 0), whole: true, reach: [-50, 50] },
      rules: [{ axis: "x", at: ply }],
      height: 220,
    }),
    onPick,
  );
}
