import { catalog, fetchJson, fetchText, judge, lineUpTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, gameTitle, scoreText, short } from "../lib/format.js";
import { keepInAddress, playLink, withQuery } from "../lib/links.js";
import { button, card, table } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { savingControls } from "../parts/saving.js";
import { scoreGraph } from "../parts/score-graph.js";
import { Viewer, outcomeText } from "../parts/viewer.js";
import { filterOf } from "./games.js";

/** @import { GameList } from "./games.js" */

/**
 * @param {StoredGame} game
 * @param {GameReview | null} review
 */
function moveColumns(game, review) {
  const blunders = new Set(review?.moves.filter((move) => move.is_blunder).map(({ ply }) => ply));
  return {
    isBlunder: (/** @type {number} */ i) => blunders.has(i + 1),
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

/**
 * @param {GameReview} review
 * @param {Viewer} viewer
 */
function blunderCard({ job, judge: name, played, moves }, viewer) {
  const rows = moves
    .filter((move) => move.is_blunder)
    .map(({ ply, best, loss }) => {
      function showBetter() {
        viewer.goTo(ply - 1);
        viewer.change({ analysis: { move: best, pv: [best], mate: null, scores: null } });
      }
      return [
        ply,
        button(played[ply - 1], () => viewer.goTo(ply)),
        button(best, showBetter),
        count(loss),
      ];
    });
  return card(
    t("Blunders"),
    h(
      "p",
      { class: "muted" },
      h(
        "a",
        { href: `#/jobs/${job}` },
        t("As {judge} judges in job {id}", { judge: name, id: job }),
      ),
    ),
    rows.length === 0
      ? h("p", {}, t("It finds none in this game."))
      : table(t("Blunders"), [">#", t("Move"), t("Better"), `>${t("Loss")}`], rows),
  );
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
  const filter = filterOf(query);
  const beside = (/** @type {string} */ key) =>
    withQuery(`jobs/${id}/games`, { ...filter, [key]: number, limit: 1 });
  /** @type {[Job, StoredGame, Catalog, GameList, GameList, GameReview | null]} */
  const [job, game, engines, earlier, later, judged] = await Promise.all([
    fetchJson(`jobs/${id}`),
    fetchJson(path),
    catalog(),
    fetchJson(beside("before")),
    fetchJson(beside("after")),
    fetchJson(`${path}/review`),
  ]);
  // The game may have been discarded since it was judged, and played again.
  const review = String(judged?.played) === String(game.moves) ? judged : null;
  const players = job.engines.filter(
    ({ name, builtin }) =>
      builtin && builtin !== "random" && [game.first, game.second].includes(name),
  );
  const line = await judge({
    game: job.game,
    rules: job.rules,
    fen: game.fen ?? null,
    moves: game.moves,
  });

  const playOn = h("a", { class: "button" }, t("Play on from here"));
  const graph = scoreGraph(game, line, review, (ply) => viewer.goTo(ply));
  /** @type {Viewer} */
  const viewer = new Viewer(line, {
    catalog: engines,
    signal,
    played: { path, engines: players.map(({ name }) => name) },
    columns: moveColumns(game, review),
    finished: true,
    onStep(ply) {
      graph.update(ply);
      playOn.href = playLink(lineUpTo(line, ply));
      keepInAddress(signal, withQuery(`#/${path}`, { ...filter, ply }));
    },
  });
  viewer.seat([game.first, game.second]);
  viewer.show(line, Number(query.get("ply") ?? Infinity));

  const neighbour = (/** @type {GameList} */ { games: [other] }, /** @type {string} */ text) =>
    other &&
    h(
      "a",
      { class: "button", href: withQuery(`#/jobs/${id}/games/${other.number}`, filter) },
      text,
    );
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
          h(
            "a",
            { href: withQuery(`#/jobs/${id}/games`, filter), class: "muted" },
            t("Job {id}", { id }),
          ),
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
        neighbour(earlier, t("Previous game")),
        neighbour(later, t("Next game")),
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
        (review || game.scores.some((score) => score !== null)) && card(t("Scores"), graph.element),
        review && blunderCard(review, viewer),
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
