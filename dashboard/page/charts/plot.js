// The one kind of chart: series of points, each told apart by its marker and dashes as well as by
// its colour.
import { h } from "../lib/dom.js";
import { annotations } from "./annotations.js";

/** @import { Chart as ChartType, ChartConfiguration, PointStyle, ScaleOptions } from "chart.js" */

const Chart = /** @type {typeof ChartType} */ (Reflect.get(globalThis, "Chart"));

/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y
 * @property {number | null} [xError] Half of a bar.
 * @property {number | null} [yError]
 * @property {string} [label] Written beside it.
 * @property {string} [tip] Shown on pointing at it.
 * @property {string} [link] The page that a click on it opens.
 */

/**
 * @typedef {object} Axis
 * @property {string} [title]
 * @property {(value: number) => string} [write]
 * @property {boolean} [log]
 * @property {boolean} [whole] Its ticks are whole numbers.
 * @property {number} [min]
 * @property {number} [max]
 * @property {number[]} [reach] Values that it must show.
 * @property {string[]} [names] For rows 0, 1 and so on, from the top.
 */

/** @typedef {{ axis: "x" | "y", at: number, label?: string }} Rule A line across the chart. */

/**
 * @typedef {object} Picture
 * @property {{ name: string, points: Point[] }[]} series
 * @property {Axis} x
 * @property {Axis} y
 * @property {Rule[]} [rules]
 * @property {boolean} [joined] The points are a line.
 * @property {number} [height] In pixels.
 */

/** @type {PointStyle[]} */
const MARKERS = ["circle", "rect", "triangle", "rectRot", "crossRot", "star", "cross"];
const DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3], [14, 5]];
const COLOURS = 6;
const MAX_MARKED_POINTS = 20;
const MAX_LARGE_POINTS = 80;
const NARROWEST_LOG_RANGE = 8;

/** @param {string} name One of the style sheet's, as the present theme has it. */
function colour(name) {
  const probe = document.body.appendChild(h("span", { hidden: true }));
  probe.style.color = `var(--${name})`;
  const value = getComputedStyle(probe).color;
  probe.remove();
  return value;
}

/**
 * @param {Axis} axis
 * @param {number[]} values All that it must show.
 * @param {number} room The characters that a row's name may take.
 * @returns {ScaleOptions<"linear" | "logarithmic">}
 */
function scaleOf({ title, write = String, log, whole, min, max, names }, values, room) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const color = colour("muted");
  /** @param {number} value */
  function tick(value) {
    const name = names?.[value] ?? "";
    if (names)
      return name.length > room
        ? `${name.slice(0, room / 3)}…${name.slice((-2 * room) / 3)}`
        : name;
    if (!log || !(high / low > NARROWEST_LOG_RANGE)) return write(value);
    const marked = high / low > 300 ? /^1e/ : /^[125]e/;
    return marked.test(Number(value.toPrecision(6)).toExponential()) ? write(value) : null;
  }
  const common = {
    title: { display: Boolean(title), text: title, color },
    grid: { color: colour("line"), borderColor: colour("line") },
    ticks: {
      color,
      maxRotation: 0,
      callback: (/** @type {number | string} */ value) => tick(Number(value)),
    },
  };
  if (names) {
    return {
      ...common,
      type: "linear",
      reverse: true,
      min: -0.6,
      max: names.length - 0.4,
      ticks: { ...common.ticks, color: colour("text"), autoSkip: false },
      afterBuildTicks: (scale) => (scale.ticks = names.map((_, value) => ({ value }))),
    };
  }
  const range =
    values.length === 0
      ? {}
      : { suggestedMin: log ? low / 1.2 : low, suggestedMax: log ? high * 1.2 : high };
  if (log && high / low > NARROWEST_LOG_RANGE) return { ...common, ...range, type: "logarithmic" };
  return {
    ...common,
    ...range,
    type: "linear",
    min,
    max,
    ticks: {
      ...common.ticks,
      maxTicksLimit: 9,
      includeBounds: false,
      precision: whole ? 0 : undefined,
    },
  };
}

/**
 * @param {Picture} picture
 * @param {"x" | "y"} axis
 */
function extentOf(picture, axis) {
  const ends = picture.series.flatMap(({ points }) =>
    points.flatMap((point) => {
      const error = point[`${axis}Error`] ?? 0;
      return [point[axis] - error, point[axis] + error];
    }),
  );
  return [...ends, ...(picture[axis].reach ?? [])];
}

/**
 * @param {Picture} picture
 * @param {number} width
 * @param {(x: number) => void} [onPick]
 * @returns {ChartConfiguration<"scatter", Point[]>}
 */
function configure(picture, width, onPick) {
  const { series, x, y, joined } = picture;
  const marked = !joined || series.every(({ points }) => points.length <= MAX_MARKED_POINTS);
  const linkOf = (/** @type {{ datasetIndex: number, index: number }[]} */ [nearest]) =>
    nearest && series[nearest.datasetIndex]?.points[nearest.index]?.link;

  const datasets = series.map(({ name, points }, index) => {
    const paint = colour(`series-${index % COLOURS}`);
    return {
      label: name,
      data: points,
      showLine: joined,
      borderColor: paint,
      backgroundColor: paint,
      borderWidth: 2,
      borderDash: DASHES[index % DASHES.length],
      pointStyle: MARKERS[index % MARKERS.length],
      pointRadius: !joined ? (points.length > MAX_LARGE_POINTS ? 2 : 5) : marked ? 3.5 : 0,
      pointHoverRadius: 6,
      clip: 8,
    };
  });
  return {
    type: "scatter",
    data: { datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: {
        mode: "nearest",
        axis: joined && series.length === 1 ? "x" : "xy",
        intersect: false,
      },
      onHover(_, active, chart) {
        chart.canvas.style.cursor = linkOf(active) ? "pointer" : "";
      },
      onClick(event, active, chart) {
        const link = linkOf(active);
        if (link) location.hash = link;
        onPick?.(chart.scales.x.getValueForPixel(event.x ?? 0) ?? 0);
      },
      scales: {
        x: scaleOf(x, extentOf(picture, "x"), 0),
        y: scaleOf(y, extentOf(picture, "y"), 3 * Math.floor(width / 45)),
      },
      plugins: {
        legend: {
          display: series.length > 1,
          position: "bottom",
          labels: {
            color: colour("text"),
            boxHeight: marked ? 7 : 0,
            boxWidth: 28,
            usePointStyle: marked,
          },
        },
        tooltip: {
          displayColors: false,
          callbacks: {
            label({ raw, dataset }) {
              const point = /** @type {Point} */ (raw);
              return (
                point.tip ??
                `${dataset.label}: ${(y.write ?? String)(point.y)} (${(x.write ?? String)(point.x)})`
              );
            },
          },
        },
      },
    },
  };
}

/** @type {Map<ChartType<"scatter", Point[]>, () => void>} Each chart, and what draws it. */
const drawn = new Map();

/** Makes each chart that is in the document again, in the present theme, and frees the rest. */
export function renewPlots() {
  for (const [chart, draw] of [...drawn]) {
    drawn.delete(chart);
    chart.destroy();
    draw();
  }
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", renewPlots);

/**
 * @template T
 * @param {string} label What it shows, for those who cannot see it.
 * @param {(value: T) => Picture} describe
 * @param {(x: number) => void} [onPick]
 * @returns {Live<T>}
 */
export function plot(label, describe, onPick) {
  const canvas = h("canvas", { role: "img", "aria-label": label });
  const element = h("div", { class: "plot" }, canvas);
  /** @type {Picture} */
  let picture;
  /** @type {ChartType<"scatter", Point[]> | undefined} */
  let chart;
  function draw() {
    if (!element.isConnected) return;
    const { data, options = {} } = configure(picture, element.clientWidth, onPick);
    if (chart && drawn.has(chart)) {
      // A series that the visitor has hidden is known by its object.
      const kept = chart.data.datasets;
      chart.data.datasets = data.datasets.map((dataset, i) =>
        Object.assign(kept[i] ?? {}, dataset),
      );
      chart.options = options;
      chart.update();
    } else {
      const plugins = [annotations(() => picture, colour("muted"), colour("text"))];
      chart = new Chart(canvas, { type: "scatter", data, options, plugins });
      drawn.set(chart, draw);
    }
  }
  return {
    element,
    update(value) {
      picture = describe(value);
      element.style.height = `${picture.height ?? 260}px`;
      // By then a new page is in the document, and has its width.
      requestAnimationFrame(draw);
    },
  };
}
