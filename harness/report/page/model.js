// The results as the page gets them from report/html.c, and the questions it asks of them.
"use strict";

/** @typedef {Record<string, string>} Images */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{low: number, high: number}} Interval */
/** @typedef {Record<string, unknown>} Params */
/** @typedef {{name: string, renderer: string, version: string, library?: string}} Driver */

/**
 * @typedef {object} Invariant
 * @property {string} name
 * @property {boolean} ok
 * @property {string} [what]
 * @property {string} [message]
 * @property {number} [value]
 * @property {number} [least]
 * @property {number} [most]
 */

/**
 * What one fault did to one case, in an audit.
 * @typedef {object} FaultTrial
 * @property {string} name
 * @property {boolean} [changed]
 * @property {number} [moved]
 * @property {string} [picture]
 * @property {string} [error]
 * @property {string | false} [invariant]
 * @property {string} [image]
 */

/**
 * @typedef {object} CaseRecord
 * @property {string} name
 * @property {string} status
 * @property {string} [message]
 * @property {string[]} [causes]
 * @property {string} [match]
 * @property {string} [digest]
 * @property {number} [width]
 * @property {number} [height]
 * @property {number[]} [range]
 * @property {boolean} [repeatable]
 * @property {boolean} [known_flake]
 * @property {boolean} [orphan]
 * @property {boolean} [reapproved]
 * @property {Images} [images]
 * @property {{pixels: number, largest: number, box?: Box}} [difference]
 * @property {{name: string, image?: string, changed?: boolean}[]} [passes]
 * @property {Invariant[]} [invariants]
 * @property {FaultTrial[]} [faults]
 * @property {string[]} [features]
 * @property {string[]} [fingerprint_changes]
 * @property {string[]} [gl_errors]
 * @property {Record<string, number>} [counters]
 * @property {string} [signal]
 * @property {string} [log]
 * @property {string} [repeat]
 * @property {string} [verdict]
 * @property {number} [ms]
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [compile_ms]
 * @property {number} [other_ms]
 * @property {number} [ratio]
 * @property {number} [ratio_low]
 * @property {number} [ratio_high]
 */

/** @typedef {Interval & {params: Params, ms: number, compile_ms?: number, bottleneck?: string}} Point */
/** @typedef {Interval & {name: string, ratio: number, note?: string}} Experiment */
/** @typedef {Interval & {stage: string, share: number, gain_ms: number, experiments?: Experiment[], remedies?: string[]}} Stage */
/** @typedef {{name: string, doc: string, caught: number, missed: number, noticed: boolean, by_invariant: boolean, passed?: {case: string}[]}} Fault */

/**
 * @typedef {object} Results
 * @property {string} command
 * @property {boolean} complete
 * @property {CaseRecord[]} cases
 * @property {string} [version]
 * @property {number} [seconds]
 * @property {number} [shards]
 * @property {{index: number, count: number}} [shard]
 * @property {Driver} [driver]
 * @property {Driver} [against_driver]
 * @property {Driver} [other_driver]
 * @property {Params} [options]
 * @property {{expected: string, actual: string}} [compared]
 * @property {string} [case]
 * @property {string} [axis]
 * @property {number} [axis_points]
 * @property {Point[]} [points]
 * @property {(Interval & {param: string, ms_per_unit: number, at?: Params})[]} [costs]
 * @property {{param: string, between: unknown[], from: string, to: string, at?: Params}[]} [crossovers]
 * @property {number} [ms]
 * @property {string} [bottleneck]
 * @property {string} [note]
 * @property {Stage[]} [stages]
 * @property {{name: string, ms: number, bottleneck: string, stages?: Stage[]}[]} [passes]
 * @property {{name: string, status: string, passed: number, failed: number, known: number}[]} [features]
 * @property {{name: string, failed: number, used: number}[]} [suspects]
 * @property {Fault[]} [faults]
 * @property {number} [caught]
 * @property {number} [missed]
 * @property {{pairs: number, caught: number}} [visible]
 * @property {string[]} [idle]
 */

/**
 * @typedef {object} Run
 * @property {string} label
 * @property {string} base What stands before the path of each of its images.
 * @property {boolean} passed
 * @property {string} [problem] Why it fails as a whole.
 * @property {boolean} all_pixels Exact passes have pixel values too.
 * @property {Results} results
 */

/** @typedef {{run: Run, record: CaseRecord}} Entry */

/** In the order of showing. */
const STATUSES = ["crash", "timeout", "fail", "flaky", "xpass", "new", "xfail", "tolerant", "pass",
  "skip"];

/** @param {CaseRecord} record */
function isGood(record) {
  return record.status === "pass" || record.status === "skip" || record.status === "xfail" ||
    (record.status === "flaky" && Boolean(record.known_flake));
}

/**
 * The status, with a pass that needed the tolerance told apart.
 * @param {CaseRecord} record
 */
function shownStatus(record) {
  return record.status === "pass" && record.match === "tolerant" ? "tolerant" : record.status;
}

/** @param {CaseRecord} record */
function statusBadge(record) {
  const tone = record.status === "pass" ? "good" : record.status === "skip" ? "quiet"
    : isGood(record) || record.status === "new" ? "warn" : "bad";
  return badge(shownStatus(record), tone);
}

/**
 * @param {Run} run
 * @param {string} path
 */
function imageUrl(run, path) {
  return "./" + (run.base + path).split("/").map(encodeURIComponent).join("/");
}

/** @param {unknown} value */
function valueText(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** @param {Params | undefined} params */
function paramsText(params) {
  return Object.entries(params || {}).map(([key, value]) => `${key}=${valueText(value)}`).join(" ");
}
