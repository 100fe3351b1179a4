// A report's chart.
import { plot } from "../charts/plot.js";
import { count, duration, short, signed } from "../lib/format.js";
import { textOf } from "./wording.js";

/** @import { Axis } from "../charts/plot.js" */

/** @type {Record<ReportAxis["format"], Axis>} */
const FORMATS = {
  plain: { write: (value) => String(Number(value.toPrecision(5))) },
  count: { write: count, whole: true },
  signed: { write: (value) => signed(value, 0), whole: true },
  short: { write: short },
  time: { write: duration },
};

/**
 * @param {ReportAxis} axis
 * @returns {Axis}
 */
function axisOf({ title, format, log, reach, names }) {
  const rows = names.length > 0 ? { names } : {};
  return { ...FORMATS[format], title: textOf(title), log, reach, ...rows };
}

/**
 * @param {ReportChart} first
 * @param {boolean} linked Whether the dashboard's pages can be reached.
 * @returns {Live<ReportChart>}
 */
export function reportChart(first, linked) {
  return plot(textOf(first.title), ({ series, x, y, levels, joined, height }) => ({
    series: series.map(({ name, points }) => ({
      name: textOf(name),
      points: points.map(({ label, tip, link, ...place }) => ({
        ...place,
        ...(linked && link && { link }),
        ...(label && { label: textOf(label) }),
        ...(tip && { tip: textOf(tip) }),
      })),
    })),
    x: axisOf(x),
    y: axisOf(y),
    rules: levels.map((level) => ({ axis: "y", at: level.y, label: textOf(level.label) })),
    joined,
    height,
  }));
}
