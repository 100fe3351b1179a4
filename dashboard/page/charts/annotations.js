// What Chart.js does not draw: error bars, lines across the chart, and labels beside points.

/** @import { Chart, Plugin } from "chart.js" */
/** @import { Picture, Point } from "./plot.js" */

const CAP = 4;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} segments Each x, y, x, y.
 */
function stroke(pen, ...segments) {
  pen.beginPath();
  for (const [x1, y1, x2, y2] of segments) {
    pen.moveTo(x1, y1);
    pen.lineTo(x2, y2);
  }
  pen.stroke();
}

/**
 * @param {Chart} chart
 * @param {Point} point
 */
function drawPoint({ ctx: pen, scales, chartArea }, point) {
  const [x, y] = [scales.x.getPixelForValue(point.x), scales.y.getPixelForValue(point.y)];
  if (point.xError) {
    const [left, right] = [-point.xError, point.xError].map((d) =>
      scales.x.getPixelForValue(point.x + d),
    );
    stroke(
      pen,
      [left, y, right, y],
      [left, y - CAP, left, y + CAP],
      [right, y - CAP, right, y + CAP],
    );
  }
  if (point.yError) {
    const [low, high] = [-point.yError, point.yError].map((d) =>
      scales.y.getPixelForValue(point.y + d),
    );
    stroke(pen, [x, low, x, high], [x - CAP, low, x + CAP, low], [x - CAP, high, x + CAP, high]);
  }
  if (point.label) {
    const fits = x + 9 + pen.measureText(point.label).width < chartArea.right;
    pen.textAlign = fits ? "left" : "right";
    pen.fillText(point.label, x + (fits ? 9 : -9), Math.max(y - 4, chartArea.top + 12));
  }
}

/**
 * @param {() => Picture} current
 * @param {string} ruleColour
 * @param {string} textColour
 * @returns {Plugin<"scatter">}
 */
export function annotations(current, ruleColour, textColour) {
  return {
    id: "annotations",
    beforeDatasetsDraw(chart) {
      const {
        ctx: pen,
        scales,
        chartArea: { left, right, top, bottom },
      } = chart;
      const { series, rules = [] } = current();
      pen.save();
      pen.font = "12px system-ui, sans-serif";
      pen.fillStyle = textColour;
      pen.strokeStyle = ruleColour;
      pen.lineWidth = 1.5;
      pen.setLineDash([5, 4]);
      for (const { axis, at, label = "" } of rules) {
        const place = scales[axis].getPixelForValue(at);
        stroke(pen, axis === "x" ? [place, top, place, bottom] : [left, place, right, place]);
        if (axis === "y") pen.fillText(label, left + 6, place + (place - top < 18 ? 14 : -6));
      }
      pen.setLineDash([]);
      chart.data.datasets.forEach((dataset, index) => {
        pen.strokeStyle = String(dataset.borderColor);
        if (!chart.isDatasetVisible(index)) return;
        for (const point of series[index]?.points ?? [])
          drawPoint(/** @type {Chart} */ (chart), point);
      });
      pen.restore();
    },
  };
}
