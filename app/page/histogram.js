// A histogram whose edges move by pointer and by keyboard. They snap to the round values that the
// verb `histogram` gives, so the page need not read or write a number or a date.

import { h, redraw } from "./view.js";

/** @typedef {{ name: string, at: number }} Point A value, and its place on the axis from 0 to 1. */
/** @typedef {{ stops: (Point & { rows: number })[], edges: Point[], ticks: Point[] }} Chart */
/** @typedef {(from: string | undefined, to: string | undefined) => Promise<unknown>} Move */

/** @type {{ chart: Chart, place: number, from: string, to: Point } | undefined} */
let moving;

/** @param {number} share */
const percent = (share) => `${100 * share}%`;

/**
 * @template {Point} Stop
 * @param {Stop[]} stops
 * @param {Element} plot
 * @param {MouseEvent} event
 */
function nearest(stops, plot, event) {
  const { left, width } = plot.getBoundingClientRect();
  const distance = (/** @type {Point} */ { at }) => Math.abs(at - (event.clientX - left) / width);
  return stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best));
}

/**
 * @param {Chart} chart
 * @param {number} place
 * @param {Move} move
 */
function handle(chart, place, move) {
  const edge = chart.edges[place];
  const shown = () => (moving?.chart === chart && moving.place === place ? moving.to : edge);
  const [low, high] = [chart.edges[place - 1]?.at ?? -1, chart.edges[place + 1]?.at ?? 2];
  const stops = [...chart.stops.filter(({ at }) => at > low && at < high && at !== edge.at), edge];
  stops.sort((a, b) => a.at - b.at);
  /** @param {Point | undefined} to */
  const slide = (to) => {
    if (!to) return;
    const from = shown() === edge ? edge.name : (moving?.from ?? edge.name);
    moving = { chart, place, from, to };
    redraw();
  };
  const drop = () => {
    if (moving?.chart !== chart || moving.from === moving.to.name) return;
    move(moving.from, moving.to.name);
    moving.from = moving.to.name;
  };
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
  return h(
    "div.handle",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": `Edge ${place + 1}`,
      "aria-valuenow": Math.round(100 * shown().at),
      "aria-valuetext": shown().name,
      style: { left: percent(shown().at) },
      onclick: (/** @type {Event} */ event) => event.stopPropagation(),
      onpointerdown: (/** @type {any} */ event) =>
        event.currentTarget.setPointerCapture(event.pointerId),
      onpointermove(/** @type {any} */ event) {
        const { currentTarget: target } = event;
        if (target.hasPointerCapture(event.pointerId))
          slide(nearest(stops, target.parentNode, event));
      },
      onpointerup: drop,
      onkeyup: drop,
      onkeydown(/** @type {KeyboardEvent} */ event) {
        if (event.key === "Delete") move(edge.name, undefined);
        if (!(event.key in steps)) return;
        event.preventDefault();
        slide(stops[stops.findIndex(({ at }) => at === shown().at) + steps[event.key]]);
      },
    },
    h("span", {}, shown().name),
  );
}

/**
 * @param {Chart} chart
 * @param {Move} move
 */
export function histogramChart(chart, move) {
  const { stops, edges } = chart;
  const most = Math.max(1, ...stops.map(({ rows }) => rows));
  const bars = stops.slice(0, -1).map(({ at, rows }, i) =>
    h("div.column", {
      style: {
        left: percent(at),
        width: percent(stops[i + 1].at - at),
        height: percent(rows / most),
      },
    }),
  );
  const ticks = chart.ticks.map(({ at, name }) =>
    h("span", { style: { left: percent(at) } }, name),
  );
  const add = (/** @type {any} */ event) => {
    const { name } = nearest(stops, event.currentTarget, event);
    if (!edges.some((edge) => edge.name === name)) move(undefined, name);
  };
  return h(
    "div.histogram",
    {
      role: "group",
      "aria-label": "A private histogram. The arrow keys move an edge, and Delete removes it.",
    },
    h(
      "div.plot",
      { onclick: add },
      h("div", { key: "bars" }, bars),
      edges.map((_, place) => handle(chart, place, move)),
    ),
    h("span.mark.private", {}, "Private"),
    h("div.axis", { "aria-hidden": true }, ticks),
  );
}
