import { plot } from "../charts/plot.js";
import { group, h, live } from "../lib/dom.js";
import { UNKNOWN, count, duration, fixed, short } from "../lib/format.js";
import { badge, card, named, table } from "../lib/widgets.js";
import { t } from "../lib/words.js";

/** @param {{ ratio: number | null, ratio_error: number | null }} row */
function ratioText({ ratio, ratio_error }) {
  return ratio === null ? UNKNOWN : `${fixed(ratio, 3)} ±${fixed(ratio_error, 3)}`;
}

/**
 * Figures from different processors are never mixed.
 * @param {Speed} job
 * @param {{ engine: string, cpu: string }} row
 */
function nameOf(job, { engine, cpu }) {
  return job.depths.every((other) => other.cpu === cpu) ? engine : `${engine} (${cpu})`;
}

/**
 * @param {"seconds" | "nps"} key
 * @param {string} title
 * @param {(value: number) => string} write
 * @returns {Live<Speed>}
 */
function byDepth(key, title, write) {
  return group(
    card(title),
    plot(title, (/** @type {Speed} */ job) => ({
      series: job.summaries.map((summary) => ({
        name: nameOf(job, summary),
        points: job.depths.flatMap((row) => {
          const y = row[key];
          return y && row.engine === summary.engine && row.cpu === summary.cpu
            ? [{ x: row.depth, y }]
            : [];
        }),
      })),
      joined: true,
      x: { title: t("Depth"), whole: true },
      y: key === "seconds" ? { write, log: true } : { write, min: 0 },
      height: 300,
    })),
  );
}

/** @returns {Live<Speed>} */
function comparisons() {
  return live((job) => {
    const base = job.engines[0].name;
    const rows = job.summaries
      .filter((row) => row.engine !== base)
      .map((row) => [
        named(nameOf(job, row)),
        count(row.depth),
        h("b", {}, ratioText(row)),
        row.nodes_changed === null ? UNKNOWN : row.nodes_changed ? t("differ") : t("the same"),
        row.verdict ? badge(row.verdict) : UNKNOWN,
      ]);
    const title = t("Against {engine}", { engine: base });
    return (
      rows.length > 0 &&
      card(
        title,
        table(
          title,
          [t("Engine"), `>${t("Depth")}`, `>${t("Time ratio")}`, t("Node counts"), t("Verdict")],
          rows,
        ),
      )
    );
  });
}

/** @returns {Live<Speed>} */
function measurements() {
  return live((job) => [
    table(
      t("Means for one position"),
      [
        t("Engine"),
        ...[t("Depth"), t("Nodes"), t("Time"), t("Nodes/s"), t("Branching"), t("Time ratio")].map(
          (text) => `>${text}`,
        ),
      ],
      job.depths.map((row) => [
        named(nameOf(job, row)),
        row.depth,
        short(row.nodes),
        row.cut_off ? t("cut off") : duration(row.seconds),
        short(row.nps),
        fixed(row.branching),
        ratioText(row),
      ]),
    ),
    h(
      "p",
      { class: "muted" },
      t("Engines count nodes in their own ways, so between different ones compare times."),
    ),
  ]);
}

/** @returns {Live<Speed>} */
export function speedReport() {
  return group(
    h("div", { class: "stack" }),
    comparisons(),
    group(
      h("div", { class: "columns" }),
      byDepth("seconds", t("Time by depth"), duration),
      byDepth("nps", t("Nodes per second by depth"), short),
    ),
    group(card(t("Means for one position")), measurements()),
  );
}
