// Making elements. All text goes in as text nodes, so nothing from a run is ever read as markup.
// The files of this folder are joined into one script, and share its scope.
"use strict";

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * Shows control characters, and those that reorder text, as escapes.
 * @param {string} text
 */
function printable(text) {
  return text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (found) => {
    const code = found.charCodeAt(0);
    return code < 256 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
  });
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function is a listener; false and undefined are left out.
 * @param {(Child | Child[])[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(printable(String(child)));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
function el(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
function fill(element, ...children) {
  element.replaceChildren();
  furnish(element, {}, children);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {string} text
 * @param {string} tone A class: good, bad, warn or quiet.
 */
function badge(text, tone) {
  return el("span", { class: `badge ${tone}` }, text);
}

/** @param {Child[]} cells */
function tableRow(cells) {
  return el("tr", {}, cells.map((cell) => el("td", {}, cell)));
}

/**
 * @param {Child[]} headings
 * @param {Child[][]} rows
 */
function table(headings, rows) {
  return el("table", {},
    el("thead", {}, el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", {}, rows.map(tableRow)));
}

/**
 * @param {string} heading
 * @param {...(Child | Child[])} children
 */
function panel(heading, ...children) {
  return el("section", { class: "panel" }, el("h2", {}, heading), ...children);
}

/** @param {number | undefined} value */
function figure(value) {
  if (typeof value !== "number") return "";
  return Math.abs(value) >= 1000 ? Math.round(value).toLocaleString("en")
    : String(Number(value.toPrecision(4)));
}

/**
 * Puts the first items into `holder`, so that a run of any size opens at once.
 * Returns the button that adds more.
 * @template T
 * @param {Element} holder
 * @param {T[]} items
 * @param {number} step
 * @param {(item: T) => Node} render
 */
function paged(holder, items, step, render) {
  let shown = 0;
  const more = el("button", { type: "button", class: "more", click: () => extend(4 * step) });
  /** @param {number} count */
  function extend(count) {
    holder.append(...items.slice(shown, shown + count).map(render));
    shown += count;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${figure(items.length - shown)} left)`;
  }
  extend(step);
  return more;
}
