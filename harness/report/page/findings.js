// What a run says as a whole, above its cases.
"use strict";

/** @param {Results} results */
function featuresPanel({ features, suspects = [] }) {
  /** @type {Record<string, string>} */
  const tones = { failed: "bad", passed: "good" };
  return features && features.length > 0 && panel("GL features",
    suspects.map((suspect) => el("p", {}, "Suspect: ", el("strong", { class: "bad" }, suspect.name),
      `. ${suspect.failed} of the ${suspect.used} cases that use it fail.`)),
    el("div", { class: "features" }, [...features]
      .sort((a, b) => Number(b.status === "failed") - Number(a.status === "failed"))
      .map(({ name, status, passed, failed, known }) => el("div", { class: "line" },
        badge(status, tones[status] || "quiet"), name, passed + failed + known > 0 &&
          el("span", { class: "quiet last" }, `${passed} of ${passed + failed + known} pass`)))));
}

/**
 * In the order in which the verdicts are shown.
 * @param {Fault} fault
 */
function faultVerdict({ noticed, passed = [] }) {
  if (passed.length > 0) {
    return noticed ? { rank: 1, word: "partly", tone: "warn" } : { rank: 0, word: "escapes", tone: "bad" };
  }
  return noticed ? { rank: 2, word: "caught", tone: "good" } : { rank: 3, word: "unnoticed", tone: "quiet" };
}

/** @param {Run} run */
function faultsPanel(run) {
  const { faults, caught, missed, visible, cases, idle = [] } = run.results;
  if (!faults || caught === undefined) return null;
  const records = new Map(cases.map((record) => [record.name, record]));
  /** @param {string} name */
  const opener = (name) => {
    const record = records.get(name);
    return el("div", {}, record ? caseButton({ run, record }, "plain name", name) : name);
  };
  /** @param {Fault[]} list */
  const faultTable = (list) => table(["", "fault", "what it does", "caught", "missed", "by invariant",
    "visibly missed in"], list.map((fault) => [
    badge(faultVerdict(fault).word, faultVerdict(fault).tone),
    el("span", { class: "name" }, fault.name), fault.doc, fault.caught, fault.missed,
    fault.by_invariant && "yes", el("div", {}, (fault.passed || []).map((each) => opener(each.case)))]));
  const quiet = faults.filter((fault) => faultVerdict(fault).tone === "quiet");
  const telling = faults.filter((fault) => !quiet.includes(fault))
    .sort((a, b) => faultVerdict(a).rank - faultVerdict(b).rank);
  return panel("Injected faults",
    el("p", {}, `Faults noticed: ${faults.filter((fault) => fault.noticed).length} of ${faults.length}. `,
      `Changed pictures: ${caught} caught, ${missed} missed.`,
      visible && ` Visibly changed: ${visible.caught} of ${visible.pairs} caught.`),
    telling.length > 0 && faultTable(telling),
    quiet.length > 0 && el("details", {},
      el("summary", {}, `Faults that no case notices, and that change no picture visibly (${quiet.length})`),
      faultTable(quiet)),
    idle.length > 0 && el("details", {}, el("summary", {}, `Cases that catch nothing (${idle.length})`),
      idle.map(opener)));
}

/** @param {Results} results */
function driftPanel(results) {
  /** @type {Set<string>} */
  const changes = new Set();
  for (const record of results.cases) {
    for (const change of record.fingerprint_changes || []) changes.add(change);
  }
  return changes.size > 0 && el("section", { class: "panel drift" },
    el("strong", {}, "The fingerprint differs from that of the expected pictures"),
    el("pre", {}, [...changes].join("\n")));
}

/** @param {Run} run */
function problemPanel(run) {
  return run.problem && el("pre", { class: "panel problem" },
    runs.length > 1 && `${run.label}: `, run.problem);
}

/** @param {Run} run */
function findings(run) {
  const { results } = run;
  return [problemPanel(run), driftPanel(results), sweepPanel(results), diagnosisPanel(results),
    ratiosPanel(run), timesPanel(run), featuresPanel(results), faultsPanel(run)];
}

/** @param {Driver} driver */
function driverText(driver) {
  return `${driver.name}: ${driver.renderer}, ${driver.version}`;
}

/** @param {Run} run */
function aboutRun({ label, results }) {
  const { driver, shard, compared, options = {} } = results;
  const other = results.against_driver || results.other_driver;
  const given = ["set", "env", "fault", "against", "against_env"].flatMap((key) =>
    [options[key] || []].flat().map((value) => `--${key.replace("_", "-")} ${value}`));
  const facts = [driver && driverText(driver), other && `against ${driverText(other)}`,
    compared && `${compared.expected} against ${compared.actual}`, ...given,
    shard && `shard ${shard.index} of ${shard.count}`, results.shards && `${results.shards} shards`,
    `${figure(results.cases.length)} ${results.cases.length === 1 ? "case" : "cases"}`,
    results.seconds && `${figure(results.seconds)} s`];
  return el("p", { class: "quiet" }, runs.length > 1 && el("strong", {}, `${label} · `),
    facts.filter(Boolean).join(" · "));
}
