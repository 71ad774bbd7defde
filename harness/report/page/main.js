// Reads the results, builds the page and attends to the keyboard.
"use strict";

/** @type {Run[]} */
const runs = JSON.parse(byId("data").textContent || "");

/** @param {number} step */
function moveFocus(step) {
  const buttons = [...document.querySelectorAll("#lists .opener")];
  const next = buttons[buttons.findIndex((button) => button === document.activeElement) + step];
  if (next instanceof HTMLElement) {
    next.focus({ preventScroll: true });
    (next.closest(".card") || next).scrollIntoView({ block: "nearest" });
  }
}

/**
 * Returns whether the key did something.
 * @param {string} key
 * @param {Element} target
 */
function press(key, target) {
  const open = caseDialog().open, entry = open ? shown.entry : entryOfButton.get(target);
  if (target.matches("#search")) {
    if (key === "Enter") moveFocus(1);
    return key === "Enter";
  }
  if (key.startsWith("Arrow") && target.matches("input, select")) return false;
  if (key === "j" || key === "k") (open ? openNeighbour : moveFocus)(key === "j" ? 1 : -1);
  else if (key === "x" && entry) toggleTick(entry);
  else if (key === "/" && !open) byId("search").focus();
  else return open && shown.viewer !== undefined && shown.viewer.press(key);
  return true;
}

function startTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)"), { classList } = document.documentElement;
  dark.onchange = () => classList.toggle("dark", dark.matches);
  classList.toggle("dark", dark.matches);
  byId("theme").onclick = () => classList.toggle("dark");
}

function start() {
  const passed = runs.every((run) => run.passed), verdict = passed ? "passed" : "failed";
  const title = runs.length > 1 ? `glassay: ${runs.length} runs` : `glassay ${runs[0].results.command}`;
  document.title = `${title}: ${verdict}`;
  startTheme();
  fill(byId("title"), title);
  fill(byId("verdict"), badge(verdict, passed ? "good" : "bad"));
  fill(byId("about"), runs.map(aboutRun));
  fill(byId("findings"), runs.length > 1 ? runs.map(problemPanel) : findings(runs[0]));
  startLists();
  startDialog();
  startApproval();
  document.onkeydown = (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && event.target instanceof Element &&
        press(event.key, event.target)) event.preventDefault();
  };
  performance.mark("ready");
}

start();
