import { catalog, fetchJson, fetchText, judge, lineUpTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, gameTitle, scoreText, short } from "../lib/format.js";
import { keepInAddress, playLink, withQuery } from "../lib/links.js";
import { card } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { savingControls } from "../parts/saving.js";
import { scoreGraph } from "../parts/score-graph.js";
import { Viewer, outcomeText } from "../parts/viewer.js";

/** @param {StoredGame} game */
function moveColumns(game) {
  return {
    headings: [t("Mover's score"), t("Depth"), t("Nodes"), t("Time")].map((text) => `>${text}`),
    cells: (/** @type {number} */ i) =>
      i < game.opening_plies
        ? [t("opening"), "", "", ""]
        : [
            scoreText(game.scores[i], game.mates[i]),
            count(game.depths[i]),
            short(game.nodes[i]),
            duration(game.seconds[i]),
          ],
  };
}

/** @param {StoredGame} game */
function evidence({ detail, exchange, stderr }) {
  const logs = [
    [t("Its last exchange"), exchange],
    [t("Its standard error"), stderr],
  ];
  return (
    detail &&
    card(
      t("What went wrong"),
      h("p", {}, detail),
      logs.flatMap(([title, text]) =>
        text
          ? [h("h3", {}, title), h("pre", { tabindex: 0, class: "log" }, h("span", {}, text))]
          : [],
      ),
    )
  );
}

/** @param {Visit} visit */
export async function replayPage({ groups: [id, number], query, signal }) {
  const path = `jobs/${id}/games/${number}`;
  /** @type {[Job, StoredGame, Catalog]} */
  const [job, game, engines] = await Promise.all([
    fetchJson(`jobs/${id}`),
    fetchJson(path),
    catalog(),
  ]);
  const line = await judge({
    game: job.game,
    rules: job.rules,
    fen: game.fen ?? null,
    moves: game.moves,
  });

  const playOn = h("a", { class: "button" }, t("Play on from here"));
  const graph = scoreGraph(game, line, (ply) => viewer.goTo(ply));
  /** @type {Viewer} */
  const viewer = new Viewer(line, {
    catalog: engines,
    signal,
    engines: job.engines.filter(({ name }) => name === game.first || name === game.second),
    columns: moveColumns(game),
    finished: true,
    onStep(ply) {
      graph.update(ply);
      playOn.href = playLink(lineUpTo(line, ply));
      keepInAddress(signal, withQuery(`#/${path}`, { ply }));
    },
  });
  viewer.seat([game.first, game.second]);
  viewer.show(line, Number(query.get("ply") ?? Infinity));

  const neighbour = (/** @type {number} */ other, /** @type {string} */ text) =>
    other >= 1 &&
    other <= job.games &&
    h("a", { class: "button", href: `#/jobs/${id}/games/${other}` }, text);
  return [
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        {},
        h(
          "h1",
          {},
          h("a", { href: `#/jobs/${id}/games`, class: "muted" }, t("Job {id}", { id })),
          " ",
          t("Game {n}", { n: count(game.number) }),
        ),
        h(
          "p",
          {},
          h("b", { id: "outcome" }, outcomeText(job.game, game.result, game.reason)),
          h("span", { class: "muted" }, ` · ${gameTitle(job)} · ${game.worker}`),
        ),
      ),
      h(
        "div",
        { class: "row" },
        neighbour(game.number - 1, t("Previous game")),
        neighbour(game.number + 1, t("Next game")),
        playOn,
      ),
    ),
    h(
      "div",
      { class: "game" },
      viewer.element,
      h(
        "div",
        { class: "stack" },
        evidence(game),
        viewer.insight.element,
        game.scores.some((score) => score !== null) && card(t("Scores"), graph.element),
        card(t("Moves"), viewer.moves.element),
        card(
          t("Save"),
          ...savingControls(viewer, `job-${id}-game-${number}`, (form) =>
            fetchText(withQuery(path, form)),
          ),
        ),
      ),
    ),
  ];
}
