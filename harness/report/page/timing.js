// What sweep, diagnose and bench measured.
"use strict";

const STAGES = ["cpu", "transfer", "vertex", "setup", "fragment", "texture", "framebuffer", "compute"];
const WORTH_A_REMEDY = 0.2; // a stage's share of the time

/** @param {number} index */
function seriesColour(index) {
  return `var(--series-${Math.max(index, 0) % 8})`;
}

/**
 * @param {number | undefined} low
 * @param {number | undefined} high
 */
function intervalText(low, high) {
  return low === undefined ? "" : `${figure(low)} to ${figure(high)}`;
}

/**
 * An estimate with its interval; the arguments are places from 0 to 1 along the chart.
 * @param {number[]} estimate The value, and the ends of the interval.
 * @param {string} colour
 * @param {number} [reference] Where a line stands. Without one, the value is a bar.
 */
function intervalChart(estimate, colour, reference) {
  const [x, low, high] = estimate.map((place) => 5 + 270 * Math.max(0, Math.min(1, place || 0)));
  return svg("svg", { width: 280, height: 22, style: `color: ${colour}`, "aria-hidden": true },
    reference === undefined ? svg("rect", { class: "bar", x: 5, y: 4, width: x - 5, height: 14 })
      : svg("path", { class: "axis", d: `M${5 + 270 * reference} 0v22` }),
    svg("path", { class: "mark", d: `M${low} 7v8m0 -4H${high}m0 -4v8` }),
    svg("circle", { class: "dot", cx: x, cy: 11, r: 3 }));
}

/**
 * Ticks, and the place from 0 to 1 of a time. Times that span decades get a logarithmic axis.
 * @param {Point[]} points
 */
function timeAxis(points) {
  const most = Math.max(1e-6, ...points.map((point) => point.high || point.ms));
  const least = Math.min(...points.map((point) => point.low || point.ms));
  if (least > 0 && most / least > 50) {
    const bottom = Math.floor(Math.log10(least)), decades = Math.ceil(Math.log10(most)) - bottom;
    return { name: "ms a frame (logarithmic)",
      ticks: Array.from({ length: decades + 1 }, (_, i) => 10 ** (bottom + i)),
      place: (/** @type {number} */ ms) => (Math.log10(Math.max(ms, least)) - bottom) / decades };
  }
  const unit = 10 ** Math.floor(Math.log10(most / 5));
  const step = unit * ([1, 2, 5].find((times) => most / (unit * times) <= 6) || 10);
  const steps = Math.ceil(most / step);
  return { name: "ms a frame", ticks: Array.from({ length: steps + 1 }, (_, i) => i * step),
    place: (/** @type {number} */ ms) => ms / (steps * step) };
}

/**
 * Places from 0 to 1: numbers by value or by logarithm, and all else evenly.
 * @param {unknown[]} values
 */
function placeValues(values) {
  const numbers = values.map((value, i) =>
    values.every((each) => typeof each === "number") ? Number(value) : i);
  const least = Math.min(...numbers), most = Math.max(...numbers);
  const scale = least > 0 && most / least >= 16 ? Math.log : Number;
  return numbers.map((number) =>
    most > least ? (scale(number) - scale(least)) / (scale(most) - scale(least)) : 0.5);
}

/**
 * @param {Results} results
 * @param {Point[]} points The first axis varies fastest; each setting of the others is a line.
 */
function sweepPlot(results, points) {
  const perLine = results.axis_points || points.length, axis = timeAxis(points);
  /** @type {Point[][]} */
  const lines = [];
  for (let i = 0; i < points.length; i += perLine) lines.push(points.slice(i, i + perLine));
  const values = lines[0].map((point) => Object.values(point.params)[0]);
  const xs = placeValues(values).map((place) => 90 + 730 * place);
  const y = (/** @type {number} */ ms) => 320 - 290 * axis.place(ms);
  const varying = Object.keys(points[0].params).filter((key) => lines.some((line) =>
    valueText(line[0].params[key]) !== valueText(points[0].params[key])));
  let labelled = -Infinity;
  const plot = svg("svg", { class: "plot", viewBox: "0 0 860 370", role: "img",
    "aria-label": "Frame time at each point; the table below has the figures" },
  svg("text", { x: 8, y: 14 }, axis.name),
  svg("text", { x: 455, y: 362, "text-anchor": "middle" }, results.axis),
  axis.ticks.flatMap((tick) => [svg("path", { class: "grid", d: `M64 ${y(tick)}H846` }),
    svg("text", { x: 56, y: y(tick) + 4, "text-anchor": "end" }, figure(tick))]),
  xs.map((x, i) => Math.abs(x - labelled) > 48 &&
    svg("text", { x: labelled = x, y: 340, "text-anchor": "middle" }, valueText(values[i]))),
  lines.map((line, index) => svg("g", { style: `color: ${seriesColour(index)}` },
    svg("polyline", { class: "mark", points: line.map((point, i) => `${xs[i]},${y(point.ms)}`).join(" ") }),
    line.flatMap((point, i) => [
      svg("path", { class: "mark interval",
        d: `M${xs[i] - 5} ${y(point.low)}h10m-5 0V${y(point.high)}m-5 0h10` }),
      svg("circle", { class: "dot", cx: xs[i], cy: y(point.ms), r: 3.5 },
        svg("title", {}, `${paramsText(point.params)}: ${figure(point.ms)} ms`))]))));
  return [plot, lines.length > 1 && el("p", { class: "line" }, lines.map((line, index) =>
    el("span", { class: "badge", style: `color: ${seriesColour(index)}` },
      varying.map((key) => `${key}=${valueText(line[0].params[key])}`).join(" "))))];
}

/** @param {Results} results */
function sweepPanel(results) {
  const { points = [], costs = [], crossovers = [] } = results;
  /** @param {Params | undefined} params */
  const at = (params) => paramsText(params) && `, at ${paramsText(params)}`;
  return points.length > 0 && panel(`Sweep of ${results.case}`, sweepPlot(results, points),
    costs.map((cost) => el("p", {}, `Each unit of ${cost.param} costs `,
      el("strong", {}, `${figure(cost.ms_per_unit)} ms`),
      ` (${intervalText(cost.low, cost.high)})${at(cost.at)}.`)),
    crossovers.map((each) => el("p", {}, "The limit moves from ",
      el("strong", {}, `${each.from} to ${each.to}`),
      ` between ${each.param} ${each.between.map(valueText).join(" and ")}${at(each.at)}.`)),
    table(["point", "ms", "interval", "compile ms", points.some((point) => point.bottleneck) && "limited by"],
      points.map((point) => [el("span", { class: "name" }, paramsText(point.params)),
        figure(point.ms), intervalText(point.low, point.high), figure(point.compile_ms),
        point.bottleneck])));
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(share * 100)}%`;
}

/** @param {Stage[]} stages */
function stageStack(stages) {
  const total = Math.max(1, stages.reduce((sum, stage) => sum + Math.max(stage.share, 0), 0));
  return el("div", { class: "stack" }, stages.map(({ stage, share }) => share > 0.005 && el("span", {
    title: `${stage} ${percent(share)}`,
    style: `width: ${100 * share / total}%; background: ${seriesColour(STAGES.indexOf(stage))}`,
  }, share / total > 0.22 && `${stage} ${percent(share)}`)));
}

/** @param {Stage[]} stages */
function stagesTable(stages) {
  const experiments = stages.flatMap(({ stage, experiments: list = [] }) => list.map((each) => [
    stage, each.name, figure(each.ratio), intervalText(each.low, each.high), each.note]));
  return [table(["stage", "share", "", "interval", "most to gain"], stages.map((stage) => [
    stage.stage, percent(stage.share),
    intervalChart([stage.share, stage.low, stage.high], seriesColour(STAGES.indexOf(stage.stage))),
    `${percent(stage.low)} to ${percent(stage.high)}`, `${figure(stage.gain_ms)} ms`])),
  ...stages.map(({ stage, share, remedies = [] }) => share >= WORTH_A_REMEDY && remedies.length > 0 &&
    el("p", {}, el("strong", {}, `${stage}: `), remedies.join(" "))),
  experiments.length > 0 && el("details", {}, el("summary", {}, "Experiments"),
    table(["stage", "experiment", "time left", "interval", ""], experiments))];
}

/** @param {Results} results */
function diagnosisPanel({ case: name, ms, bottleneck, note, stages, passes = [] }) {
  return stages && panel(`Diagnosis of ${name}`,
    el("p", {}, `${figure(ms)} ms a frame. Bottleneck: `, el("strong", {}, bottleneck), "."),
    note && el("p", { class: "warn" }, note), stagesTable(stages),
    passes.length > 0 && el("div", {}, el("h2", {}, "Passes"),
      table(["pass", "ms", "bottleneck", "stage shares"], passes.map((pass) => [
        el("span", { class: "name" }, pass.name), figure(pass.ms), pass.bottleneck,
        stageStack(pass.stages || [])])),
      passes.map((pass) => el("details", {}, el("summary", {}, `Stages of ${pass.name}`),
        stagesTable(pass.stages || [])))));
}

/** @param {Run} run */
function ratiosPanel(run) {
  /** @type {Record<string, string>} */
  const tones = { slower: "bad", missing: "bad", faster: "good", same: "quiet" };
  const records = run.results.cases.filter((record) => record.verdict)
    .sort((a, b) => Number(isGood(a)) - Number(isGood(b)) || (b.ratio || 0) - (a.ratio || 0));
  const reach = records.reduce((most, { ratio_low: low = 1, ratio_high: high = 1 }) =>
    Math.min(Math.log(4), Math.max(most, -Math.log(low), Math.log(high))), Math.log(1.1));
  return records.length > 0 && panel("This side's time over the other's",
    table(["verdict", "case", "ratio", `${Math.exp(-reach).toFixed(2)} ← faster · 1 · slower → ` +
      Math.exp(reach).toFixed(2), "interval", "ms", "other ms"], records.map((record) => {
      const { ratio, ratio_low: low, ratio_high: high, verdict = "" } = record;
      const tone = isGood(record) ? tones[verdict] || "warn" : "bad";
      return [badge(verdict, tone), caseButton({ run, record }, "plain name", record.name),
        ratio && el("strong", {}, ratio.toFixed(3)),
        ratio && intervalChart([ratio, low, high].map((value) =>
          0.5 + Math.log(value || ratio) / reach / 2), `var(--${tone})`, 0.5),
        intervalText(low, high), ratio && figure(record.ms), figure(record.other_ms)];
    })));
}

/** @param {Run} run */
function timesPanel(run) {
  const records = run.results.cases.filter((record) => record.high && !record.verdict);
  const most = records.reduce((longest, record) => Math.max(longest, record.high || 0), 0);
  return records.length > 0 && panel("Frame times",
    table(["case", "ms", "", "interval", "compile ms"], records.map((record) => [
      caseButton({ run, record }, "plain name", record.name), el("strong", {}, figure(record.ms)),
      intervalChart([record.ms, record.low, record.high].map((ms) => (ms || 0) / most), "var(--accent)"),
      intervalText(record.low, record.high), figure(record.compile_ms)])));
}
