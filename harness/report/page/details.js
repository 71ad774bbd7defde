// All that is known of one case: as a card in the list, and in the dialog with the viewer.
"use strict";

/** @typedef {{label: string, path: string}} Still A pass, or a picture under a fault. */

/**
 * @param {Entry} entry
 * @param {string} path
 * @param {Box} [box] Is framed, since a few pixels cannot be seen at this size.
 */
function thumbnail({ run, record }, path, box) {
  const { width = 0, height = 0 } = record, shape = Math.max(0.8, Math.min(3, width / height || 1));
  return el("span", { class: "thumbnail", style: `aspect-ratio: ${shape}` },
    el("img", { src: imageUrl(run, path), loading: "lazy", alt: "",
      class: width > 0 && width <= 128 && "tiny" }),
    box && width > 0 && svg("svg", { viewBox: `0 0 ${width} ${height}` }, svg("rect", {
      x: box.x - width / 50, y: box.y - width / 50,
      width: box.width + width / 25, height: box.height + width / 25 })));
}

/**
 * @param {Entry} entry
 * @param {Still} still
 * @param {string} kind Further classes.
 * @param {Child} note
 */
function stillButton(entry, still, kind, note) {
  return el("button", { type: "button", class: `picture small ${kind}`,
    click: () => openCase(entry, still) }, thumbnail(entry, still.path),
  el("span", { class: "name" }, still.label), note);
}

/** @param {Entry} entry */
function passesStrip(entry) {
  const passes = entry.record.passes || [], first = passes.find((pass) => pass.changed);
  return passes.some((pass) => pass.image) && el("div", { class: "passes" }, el("h3", {}, "Passes"),
    el("div", { class: "pictures" }, passes.map((pass) => pass.image && stillButton(
      entry, { label: pass.name, path: pass.image }, pass === first ? "first" : "",
      pass.changed !== undefined && el("span", { class: pass.changed ? "bad" : "good" },
        pass === first ? "first to change" : pass.changed ? "changed" : "same")))));
}

/** @param {Invariant[]} invariants */
function invariantsTable(invariants) {
  /** @param {Invariant} invariant */
  const bounds = ({ least, most }) => [least !== undefined && `≥ ${figure(least)}`,
    most !== undefined && `≤ ${figure(most)}`].filter(Boolean).join(" and ");
  return invariants.length > 0 && el("div", { class: "invariants" }, el("h3", {}, "Invariants"),
    table(["", "name", "what", "value", "must be"], invariants.map((each) => [
      each.ok ? badge("holds", "good") : badge("broken", "bad"),
      el("span", { class: "name" }, each.name), each.what || each.message,
      el("strong", { class: !each.ok && "bad" }, figure(each.value)), bounds(each)])));
}

/** @param {Entry} entry */
function faultsTable(entry) {
  const trials = (entry.record.faults || []).filter((trial) => trial.changed || trial.error);
  return trials.length > 0 && el("div", {}, el("h3", {}, "Faults that change this case"),
    table(["", "fault", "pixels moved", "noticed by", ""], trials.map((trial) => {
      const by = trial.error || (trial.invariant && `invariant ${trial.invariant}`) || trial.picture;
      return [by ? badge("caught", "good") : badge("missed", "warn"),
        el("span", { class: "name" }, trial.name), figure(trial.moved), by,
        trial.image && stillButton(entry, { label: trial.name, path: trial.image }, "", null)];
    })));
}

/**
 * @param {string} heading
 * @param {string | undefined} text
 */
function textBox(heading, text) {
  return Boolean(text) && el("div", {}, el("h3", {}, heading), el("pre", { class: "box" }, text));
}

/**
 * @param {Entry} entry
 * @param {boolean} whole With what does not explain a failure.
 */
function caseFacts(entry, whole) {
  const { record } = entry, invariants = record.invariants || [];
  const broken = invariants.filter((each) => !each.ok);
  const counters = Object.entries(record.counters || {});
  return [
    passesStrip(entry),
    invariantsTable(whole ? [...broken, ...invariants.filter((each) => each.ok)] : broken),
    whole && faultsTable(entry),
    whole && textBox("Fingerprint, from the golden's to this run's",
      (record.fingerprint_changes || []).join("\n")),
    whole && textBox("GL features used", (record.features || []).join(", ")),
    whole && counters.length > 0 && el("div", {}, el("h3", {}, "One frame"),
      table(["counter", "value"], counters.map(([name, value]) => [name, figure(value)]))),
    textBox("GL errors", (record.gl_errors || []).join("\n")),
    textBox("Log", record.log),
    textBox("Run it again", record.repeat),
  ];
}

/**
 * @param {Entry} entry
 * @param {Node} name
 */
function caseHeading(entry, name) {
  const { record } = entry;
  const facts = [runs.length > 1 && entry.run.label,
    record.width && `${record.width}×${record.height}`, record.ms && `${figure(record.ms)} ms`];
  return [statusBadge(record), name, record.signal && badge(record.signal, "bad"),
    el("span", { class: "quiet" }, facts.filter(Boolean).join(" · ")), tickBox(entry)];
}

/** @param {Entry} entry */
function caseCard(entry) {
  const { record } = entry, images = record.images || {};
  const box = record.difference && record.difference.box;
  return el("article", { class: `panel card ${record.status === "new" ? "new" : ""}` },
    el("div", { class: "line" }, caseHeading(entry, caseButton(entry, "plain name", record.name))),
    record.message && el("pre", {}, record.message),
    el("div", { class: "pictures" }, ["expected", "actual", "diff"].map((role) => images[role] &&
      el("button", { type: "button", class: "picture", tabindex: -1, click: () => openCase(entry) },
        thumbnail(entry, images[role], role === "diff" ? box : undefined),
        el("span", { class: "quiet" }, role)))),
    caseFacts(entry, false));
}

/** @type {WeakMap<Element, Entry>} */
const entryOfButton = new WeakMap();

/**
 * A button that opens the case, and that j and k stop at.
 * @param {Entry} entry
 * @param {string} classes
 * @param {...Child} children
 */
function caseButton(entry, classes, ...children) {
  const button = el("button", { type: "button", class: `opener ${classes}`,
    click: () => openCase(entry) }, ...children);
  entryOfButton.set(button, entry);
  return button;
}

/** @type {{entry?: Entry, viewer?: Viewer, order: Entry[]}} */
const shown = { order: [] };

function caseDialog() {
  return /** @type {HTMLDialogElement} */ (byId("case"));
}

/**
 * @param {Entry} entry
 * @param {Still} [still]
 */
async function makeViewer({ run, record }, still) {
  const images = record.images || {};
  const values = run.all_pixels || record.status !== "pass" || Boolean(images.expected);
  /** @type {(role: string, withValues: boolean) => Promise<Layer> | undefined} */
  const load = (role, withValues) => images[role] && !still
    ? loadLayer(role, imageUrl(run, images[role]), withValues) : undefined;
  const [expected, actual, diff] = await Promise.all([load("expected", values),
    still ? loadLayer(still.label, imageUrl(run, still.path), values) : load("actual", values),
    load("diff", false)]);
  const main = actual || expected;
  return main && new Viewer(actual && expected, main, diff, still ? undefined : record.range);
}

/**
 * @param {Entry} entry
 * @param {Still} [still] Shown in place of the case's own pictures.
 */
async function openCase(entry, still) {
  const { record } = entry, place = el("div"), mode = shown.viewer ? shown.viewer.mode : 0;
  if (shown.viewer) shown.viewer.close();
  Object.assign(shown, { entry, viewer: undefined });
  const name = el("button", { type: "button", class: "plain name", click: () => openCase(entry) },
    record.name);
  fill(byId("case-head"), caseHeading(entry, name));
  fill(byId("case-body"), record.message && el("pre", {}, record.message), place,
    caseFacts(entry, true));
  if (!caseDialog().open) caseDialog().showModal();
  name.focus();
  try {
    const viewer = await makeViewer(entry, still);
    if (viewer && !place.isConnected) viewer.close(); // another case has been opened since
    if (!viewer || !place.isConnected) return;
    Object.assign(shown, { viewer });
    fill(place, viewer.element, el("p", { class: "quiet keys" }, [["1–4", "view"], ["+ − 0", "zoom"],
      ["w", "worst pixel"], ["arrows", "move"], ["j k", "case"], ["x", "tick"]]
      .flatMap(([key, action]) => [el("kbd", {}, key), ` ${action}`])));
    viewer.setMode(mode);
  } catch (unreadable) {
    fill(place, el("p", { class: "warn" },
      "The pictures cannot be read. Keep this page beside its images folder."));
  }
}

/** @param {number} step */
function openNeighbour(step) {
  const { entry, order } = shown;
  const next = order[order.findIndex((each) => entry && each.record === entry.record) + step];
  if (next) openCase(next);
}

function startDialog() {
  byId("previous").onclick = () => openNeighbour(-1);
  byId("next").onclick = () => openNeighbour(1);
  byId("close").onclick = () => caseDialog().close();
  caseDialog().onclose = () => {
    if (caseDialog().open) return;
    if (shown.viewer) shown.viewer.close();
    fill(byId("case-body"));
  };
}
