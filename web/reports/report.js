// A job's report, as the dashboard and the one-file report both show it.
import { group, h, live } from "../lib/dom.js";
import { count, gameTitle, limitsText, moment } from "../lib/format.js";
import { badge, notice } from "../lib/widgets.js";
import { t, word } from "../lib/words.js";
import { speedReport } from "./speed.js";
import { sprtReport } from "./sprt.js";
import { tournamentReport } from "./tournament.js";
import { selfPlayReport, tuneReport } from "./training.js";

/**
 * Makes text lead to the games that a filter finds, where there is a way to them.
 * @typedef {(text: string, filter: Record<string, string>) => Node | string} GamesLink
 */

/** @param {Job} job */
export function jobTitle({ name, kind, engines }) {
  const names = engines.map((engine) => engine.name);
  if (name) return name;
  // A tuning job's two engines are one, with "+" and "-" after its name.
  if (kind === "tune") return names[0].slice(0, -1);
  if (names.length === 1) return names[0];
  return names.length === 2
    ? t("{a} vs {b}", { a: names[0], b: names[1] })
    : t("{n} engines", { n: names.length });
}

/** @param {Job} job How far it is, with a bar if it has a known end. */
export function progressOf({ kind, state, games, planned_games, samples }) {
  if (kind === "speed") return [t("{n} samples", { n: count(samples) })];
  if (kind === "sprt" || state === "finished" || planned_games === 0)
    return [t("{n} games", { n: count(games) })];
  return [
    h("progress", { max: planned_games, value: games, "aria-hidden": "true" }),
    t("{n} of {all} games", { n: count(games), all: count(planned_games) }),
  ];
}

/** @returns {Live<Job>} */
export function jobHeading() {
  return live((job) => {
    const limits = new Set(job.engines.map(limitsText));
    const facts = [
      word(job.kind),
      gameTitle(job),
      limits.size === 1 && [...limits][0],
      moment(job.created),
    ];
    return [
      h("h1", {}, h("span", { class: "muted" }, t("Job {id}", { id: job.id })), " ", jobTitle(job)),
      h("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
      h(
        "p",
        { class: "row", id: "progress" },
        badge(job.state),
        job.verdict && badge(job.verdict),
        progressOf(job),
      ),
    ];
  });
}

/**
 * @param {Job} job
 * @param {GamesLink} link
 */
function resultsOf(job, link) {
  const kinds = {
    tournament: () => tournamentReport(link),
    sprt: () => sprtReport(link),
    speed: speedReport,
    selfplay: () => selfPlayReport(link),
    tune: () => tuneReport(/** @type {Tune} */ (job)),
  };
  return /** @type {Live<Job>} */ (kinds[job.kind]());
}

/**
 * Says which version an engine played as, and what that consists of.
 * @param {Job["engines"][number]} engine
 * @returns {string[]}
 */
function versionNotes({ name: engine, version, commit, subject, worktree, files }) {
  const source = `${commit?.slice(0, 12)} ${subject ?? ""}`.trim();
  const notes = [
    commit
      ? t("{engine} is version {version}, from commit {commit}", {
          engine,
          version,
          commit: source,
        })
      : worktree
        ? t("{engine} is version {version}, from the working tree", { engine, version })
        : t("{engine} is version {version}", { engine, version }),
  ];
  const paths = files.map((file) => file.path).join(", ");
  if (files.length > 1) notes.push(t("{engine} has the files {files}", { engine, files: paths }));
  return notes;
}

/**
 * @param {GamesLink} link
 * @returns {Live<Job>}
 */
export function jobReport(link) {
  /** @type {Live<Job>} */
  const cautions = live((job) => [
    job.error && notice("error", job.error),
    job.waiting && notice("note", t("Waiting: {cause}", { cause: job.waiting })),
    ...job.warnings.map((text) => notice("warning", text)),
  ]);
  /** @type {Live<Job>} */
  const notes = live((job) =>
    [...job.engines.flatMap(versionNotes), ...job.notes].map(
      (text) => text && notice("note", text),
    ),
  );
  const holder = h("div", {}, h("p", { class: "empty" }, t("There are no results yet.")));
  /** @type {Live<Job> | undefined} */
  let results;
  /** @param {Job} job */
  function update(job) {
    if (!results && (job.games || job.samples))
      holder.replaceChildren((results = resultsOf(job, link)).element);
    holder.hidden = Boolean(results) && !job.games && !job.samples;
    if (!holder.hidden) results?.update(job);
  }
  return group(h("div", { class: "stack" }), cautions, { element: holder, update }, notes);
}
