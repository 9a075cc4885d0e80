// Works every control of a solution's page, in each of its cases, and leaves a report in the page.

/** @type {{ faults: string[], summaries: string[], ends: string[] }} */
const report = { faults: [], summaries: [], ends: [] };
addEventListener("error", (event) => report.faults.push(event.message));

/** @param {string} selector */
const find = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
const step = () => find("#slider").valueAsNumber;

/** @param {string} key */
function press(key) {
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

/**
 * @param {string} selector
 * @param {number} value
 */
function enter(selector, value) {
  find(selector).value = String(value);
  find(selector).dispatchEvent(new Event("input"));
}

/**
 * @param {boolean} holds
 * @param {string} claim
 */
function expect(holds, claim) {
  if (!holds) report.faults.push(claim);
}

/** @param {number} layer 0 for the tiles, and 1 for the route. */
function pixels(layer) {
  return document.querySelectorAll("canvas")[layer]?.toDataURL() ?? "";
}

const picture = () =>
  pixels(0) + find("#stage").textContent + document.querySelector(".pawn:not([hidden])")?.getAttribute("style");

function workControls() {
  const [last, start, noRoute] = [Number(find("#slider").max), picture(), pixels(1)];
  press("ArrowRight");
  expect(step() === 1, "the right arrow steps forward");
  find("#forward").click();
  find("#back").click();
  press("ArrowLeft");
  press("ArrowLeft");
  expect(step() === 0 && picture() === start, "stepping back restores the start");
  find("#rows .row:nth-child(2)").click();
  expect(step() === 1, "a row of the list leads to its move");
  press(" ");
  expect(find("#play").textContent === "Pause", "the space bar plays");
  find("#play").click();
  expect(find("#play").textContent === "Play", "the button pauses");

  enter("#slider", last);
  const end = picture();
  expect(end !== start, "the slider changes the picture");
  expect(!document.querySelector(".pawn") || pixels(1) !== noRoute, "a walker leaves a route");
  expect(find("#rows [aria-current] span").textContent === String(last), "the list follows the slider");
  expect(find("#rows").children.length < 60, "the list holds only the rows in sight");
  press("Home");
  expect(picture() === start && pixels(1) === noRoute, "Home restores the start");
  press("End");
  dispatchEvent(new Event("resize"));
  expect(picture() === end, "a picture drawn afresh equals the one reached by changes");
}

try {
  for (let number = 1; number <= Number(find("#case").max); number++) {
    enter("#case", number);
    if (!find("#controls").hidden) workControls();
    expect(document.documentElement.scrollWidth <= innerWidth, "the page is no wider than the window");
    expect(!document.querySelector("img"), "no label became an element");
    report.summaries.push(find("#summary").textContent);
    report.ends.push((document.querySelector(".text")?.textContent ?? "") + find("#now").textContent);
  }
} catch (error) {
  report.faults.push(String(error));
}
const element = Object.assign(document.createElement("script"), { id: "report", type: "application/json" });
element.text = JSON.stringify(report).replaceAll("<", "\\u003c");
document.body.append(element);
