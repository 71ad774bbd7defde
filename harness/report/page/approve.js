// Ticking cases, and the command that approves exactly those.
"use strict";

/** @type {Set<CaseRecord>} */
const ticked = new Set();

/**
 * Whether `glassay approve` would take its picture.
 * @param {Entry} entry
 */
function canApprove({ run, record }) {
  const { command, complete, options = {} } = run.results;
  return runs.length === 1 && complete && !options.set && !options.fault && !options.against &&
    !options.against_driver && !options.against_env &&
    (command === "compare" || (command === "check" && Boolean(record.repeatable))) &&
    (record.status === "new" || record.status === "fail") && !record.orphan &&
    Boolean(record.images && record.images.actual) &&
    (record.causes || []).every((cause) => cause === "picture" || cause === "golden");
}

/**
 * One word for a shell. Control characters are spelt out, so that pasting them does nothing.
 * @param {string} text
 */
function shellWord(text) {
  if (/^[\w+.,/:@%-][\w+=.,/:@%-]*$/.test(text)) return text;
  const bytes = (/** @type {string} */ found) => encodeURIComponent(found).replace(/%/g, "\\x");
  return "'" + text.replace(/'/g, "'\\''")
    .replace(/[\p{Cc}\p{Bidi_Control}]+/gu, (found) => `'$'${bytes(found)}''`) + "'";
}

/** Where the run lies now, which need not be where it was made. */
function runFolder() {
  try {
    return location.protocol === "file:"
      ? decodeURIComponent(new URL(".", location.href).pathname).replace(/(.)\/$/, "$1")
      : "glassay-out";
  } catch (notUtf8) {
    return "glassay-out";
  }
}

function showApproval() {
  const records = [...ticked];
  const drifted = records.length > 0 && records.every((record) => record.fingerprint_changes);
  // `approve` takes patterns.
  const names = records.map((record) => record.name.replace(/[*?[\\]/g, "\\$&")).sort();
  const words = ["glassay", "approve", "--from", runFolder(),
    ...drifted && inputById("variant").checked ? ["--variant"] : [],
    ...names.some((name) => name.startsWith("-")) ? ["--"] : [], ...names];
  byId("approve").hidden = records.length === 0;
  byId("variant-choice").hidden = !drifted;
  byId("ticked").textContent = `${records.length} to approve`;
  byId("command").textContent = words.map(shellWord).join(" ");
  byId("copy").textContent = "Copy";
  for (const box of document.querySelectorAll("input.tick")) box.dispatchEvent(new Event("sync"));
}

/** @param {Entry} entry */
function toggleTick(entry) {
  if (!ticked.delete(entry.record) && canApprove(entry)) ticked.add(entry.record);
  showApproval();
}

/** @param {Entry} entry */
function tickBox(entry) {
  const box = el("input", { type: "checkbox", class: "tick", checked: ticked.has(entry.record),
    change: () => toggleTick(entry) });
  box.addEventListener("sync", () => { box.checked = ticked.has(entry.record); });
  return canApprove(entry) && el("label", {}, box, " approve");
}

/** @param {Entry[]} entries */
function tickAllButton(entries) {
  const approvable = entries.filter(canApprove);
  return approvable.length > 0 && el("button", { id: "tick-all", type: "button", class: "last",
    click: () => {
      for (const { record } of approvable) ticked.add(record);
      showApproval();
    } }, `Tick all ${figure(approvable.length)} that can be approved`);
}

function startApproval() {
  byId("variant").onchange = showApproval;
  byId("untick").onclick = () => {
    ticked.clear();
    showApproval();
  };
  byId("copy").onclick = async () => {
    try {
      await navigator.clipboard.writeText(byId("command").textContent || "");
      byId("copy").textContent = "Copied";
    } catch (refused) {
      /** @type {Selection} */ (getSelection()).selectAllChildren(byId("command"));
      byId("copy").textContent = "Press Ctrl+C";
    }
  };
}
