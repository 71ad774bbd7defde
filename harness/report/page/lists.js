// The cases: failures and a gallery for one run, and a matrix for several.
"use strict";

const CARDS_AT_FIRST = 20, TILES_AT_FIRST = 96, ROWS_AT_FIRST = 200;

/** @type {Set<string>} */
const chosenStatuses = new Set();

/**
 * Failures first, the worst kinds at the top.
 * @param {Entry} entry
 */
function rankOf({ record }) {
  return (isGood(record) ? STATUSES.length + 1 : 0) + STATUSES.indexOf(shownStatus(record));
}

/**
 * Every word of the search must be in the name or the message.
 * @returns {(entry: Entry) => boolean}
 */
function currentFilter() {
  const words = inputById("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  return ({ record }) => {
    if (chosenStatuses.size && !chosenStatuses.has(shownStatus(record))) return false;
    const text = words.length ? `${record.name} ${record.message || ""}`.toLowerCase() : "";
    return words.every((word) => text.includes(word));
  };
}

/** @param {Entry} entry */
function tile(entry) {
  const { record } = entry, path = record.images && record.images.actual;
  return caseButton(entry, "picture",
    path ? thumbnail(entry, path) : el("span", { class: "thumbnail absent quiet" }, "no picture kept"),
    el("span", { class: "name" }, record.name.split(/(?<=[/_])/).flatMap((part) => [part, el("wbr")])),
    el("span", {}, statusBadge(record), record.reapproved && badge("re-approved", "warn")));
}

/** @param {Entry[]} entries */
function failuresSection(entries) {
  const cards = el("div");
  return entries.length > 0 && el("section", { id: "failures" },
    el("div", { class: "line" }, el("h2", {}, `Failures (${figure(entries.length)})`),
      tickAllButton(entries)),
    cards, paged(cards, entries, CARDS_AT_FIRST, caseCard));
}

/** @param {Entry[]} entries */
function restSection(entries) {
  const pictured = entries.some(({ record }) => record.images && record.images.actual);
  const holder = pictured ? el("div", { class: "gallery" }) : el("tbody");
  /** @param {Entry} entry */
  const row = (entry) => tableRow([statusBadge(entry.record),
    caseButton(entry, "plain name", entry.record.name), (entry.record.message || "").split("\n")[0]]);
  const more = paged(holder, entries, TILES_AT_FIRST, pictured ? tile : row);
  return entries.length > 0 && el("section", { id: "rest" },
    el("h2", {}, `No failure (${figure(entries.length)})`),
    pictured ? holder : el("div", { class: "panel" }, el("table", {}, holder)), more);
}

/** @param {Entry[]} entries Sorted by rank. */
function oneRunLists(entries) {
  shown.order = entries.filter(currentFilter());
  return [failuresSection(shown.order.filter(({ record }) => !isGood(record))),
    restSection(shown.order.filter(({ record }) => isGood(record)))];
}

/** @param {Entry[]} entries Sorted by rank. */
function matrix(entries) {
  /** @type {Map<string, Entry[]>} */
  const byName = new Map();
  for (const entry of entries) {
    byName.set(entry.record.name, [...byName.get(entry.record.name) || [], entry]);
  }
  const filter = currentFilter(), rows = [...byName.values()].filter((row) => row.some(filter));
  /** @param {Entry[]} row */
  const cells = (row) => runs.map((run) => row.find((entry) => entry.run === run));
  shown.order = rows.flatMap((row) => cells(row).flatMap((entry) => entry || []));
  const body = el("tbody");
  const more = paged(body, rows, ROWS_AT_FIRST, (row) => tableRow([
    el("span", { class: "name" }, row[0].record.name), ...cells(row).map((entry) => entry
      ? caseButton(entry, "plain", statusBadge(entry.record)) : el("span", { class: "quiet" }, "not run"))]));
  return [rows.length > 0 && el("div", { class: "panel" }, el("table", { id: "matrix", class: "wide" },
    el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "case"), runs.map((run) =>
      el("th", { scope: "col", class: run.passed ? "good" : "bad" }, run.label)))), body)), more];
}

function startLists() {
  const entries = runs.flatMap((run) => run.results.cases.map((record) => ({ run, record })))
    .map((entry) => ({ entry, rank: rankOf(entry) })).sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
  function show() {
    const lists = runs.length > 1 ? matrix(entries) : oneRunLists(entries);
    fill(byId("lists"), lists, !shown.order.length && el("p", { class: "quiet" }, "No case to show."));
  }
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { record } of entries) {
    counts.set(shownStatus(record), (counts.get(shownStatus(record)) || 0) + 1);
  }
  fill(byId("filters"), [...counts].map(([status, count]) => {
    const button = el("button", { type: "button", value: status, "aria-pressed": "false" },
      `${status} ${figure(count)}`);
    button.onclick = () => {
      if (!chosenStatuses.delete(status)) chosenStatuses.add(status);
      button.setAttribute("aria-pressed", String(chosenStatuses.has(status)));
      show();
    };
    return button;
  }));
  byId("search").oninput = show;
  byId("toolbar").hidden = entries.length < 2;
  show();
}
