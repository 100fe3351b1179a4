// One of a suite's positions on the board, with what each engine made of it.
import { Board } from "../boards/board.js";
import { ApiError, fetchJson, judge } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, gameTitle, short } from "../lib/format.js";
import { playLink } from "../lib/links.js";
import { button, card, named, table } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";

/** @param {Visit} visit */
export async function problemPage({ groups: [id, text] }) {
  /** @type {Job & { problems?: Problem[] }} */
  const job = await fetchJson(`jobs/${id}`);
  const { game, rules, problems = [] } = job;
  const number = Number(text);
  const problem = problems[number - 1];
  if (!problem)
    throw new ApiError(404, t("Job {id} has no result for position {n}.", { id, n: text }));
  const line = await judge({ game, rules, fen: problem.fen, moves: problem.moves });

  const board = new Board();
  const scene = { line, ply: line.moves.length, flipped: false, selected: null };
  const showMove = (/** @type {string | undefined} */ move) =>
    board.show({
      ...scene,
      analysis: move ? { move, pv: [move], mate: null, scores: null } : null,
    });
  const moveButton = (/** @type {string} */ move) =>
    button(move, () => showMove(move), { title: t("Show it on the board") });
  showMove(problem.best[0]);

  const answers = (/** @type {string} */ label, /** @type {string[]} */ moves) =>
    moves.length > 0 && h("p", { class: "row" }, label, moves.map(moveButton));
  const rows = problem.attempts.map(({ engine, move, solved, depth, nodes, seconds, failure }) => [
    named(engine),
    move ? moveButton(move) : failure,
    h(
      "span",
      { class: `points ${solved ? "ahead" : "behind"}` },
      solved ? t("Solved") : t("Not solved"),
    ),
    count(depth),
    short(nodes),
    duration(seconds),
  ]);
  const neighbour = (/** @type {number} */ other, /** @type {string} */ label) =>
    problems[other - 1] &&
    h("a", { class: "button", href: `#/jobs/${id}/positions/${other}` }, label);
  const turn = t("{side} to move", { side: word(line.positions[line.moves.length].turn) });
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
          h("a", { href: `#/jobs/${id}`, class: "muted" }, t("Job {id}", { id })),
          " ",
          problem.id ?? t("position {n}", { n: number }),
        ),
        h(
          "p",
          {},
          h("b", {}, turn),
          h("span", { class: "muted" }, ` · ${gameTitle(job)} · ${number} / ${problems.length}`),
        ),
      ),
      h(
        "div",
        { class: "row" },
        neighbour(number - 1, t("Previous position")),
        neighbour(number + 1, t("Next position")),
        h("a", { class: "button", href: playLink(line) }, t("Play on from here")),
      ),
    ),
    h(
      "div",
      { class: "game" },
      h("div", { class: "table-top" }, board.element),
      card(
        t("Results"),
        answers(t("Best"), problem.best),
        answers(t("Avoid"), problem.avoid),
        table(
          t("Results"),
          [
            t("Engine"),
            t("Move"),
            t("Result"),
            `>${t("Depth")}`,
            `>${t("Nodes")}`,
            `>${t("Time")}`,
          ],
          rows,
        ),
      ),
    ),
  ];
}
