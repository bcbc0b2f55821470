"use strict";
// Pans and zooms the map of report.html, shows one storey at a time, and ties each row of the list to its pin.
// The map's own coordinates are the level's x and z, in metres.

const CLOSE_UP_M = 25; // What the map's shorter side spans after a click on a finding.
const MARGIN_PX = 110; // Round the whole level, on both sides together. It leaves room for the labels of pins.
const LONGEST_SCALE_BAR_PX = 160;
const FINEST_M = 0.002; // The least that a pixel spans.
const BUTTON_ZOOM = 1.6;
const WHEEL_ZOOM = 1.2;

const map = document.getElementById("map");
const whole = document.getElementById("whole").getBBox();
const all = (selector) => document.querySelectorAll(selector);
const view = { x: 0, z: 0, metresPerPx: 1 }; // The point in the middle, and the scale.

// Returns the scale at which the whole level just fits.
function fittingMetresPerPx() {
  const across = whole.width / (map.clientWidth - MARGIN_PX);
  const down = whole.height / (map.clientHeight - MARGIN_PX);
  return Math.max(across, down, FINEST_M);
}

// Makes the bar the longest round length that fits, in the profile's own unit.
function drawScaleBar() {
  const unitsPerPx = view.metresPerPx / map.dataset.unitM;
  const longest = LONGEST_SCALE_BAR_PX * unitsPerPx;
  const power = 10 ** Math.floor(Math.log10(longest));
  const length = power * [5, 2, 1].find((digit) => digit * power <= longest);
  const bar = document.getElementById("scale");
  bar.style.width = `${length / unitsPerPx}px`;
  bar.textContent = `${Number(length.toPrecision(1))} ${map.dataset.unit}`;
}

function lookAt(x, z, metresPerPx) {
  Object.assign(view, { x, z, metresPerPx });
  const width = map.clientWidth * metresPerPx;
  const height = map.clientHeight * metresPerPx;
  map.setAttribute("viewBox", `${x - width / 2} ${z - height / 2} ${width} ${height}`);
  map.style.setProperty("--metres-per-px", metresPerPx); // Pins scale by this, to keep their size on the screen.
  drawScaleBar();
}

function showWholeLevel() {
  lookAt(whole.x + whole.width / 2, whole.y + whole.height / 2, fittingMetresPerPx());
}

// Zooms out by a factor. The point that is this many pixels from the middle stays where it is.
function zoom(factor, rightPx = 0, downPx = 0) {
  const coarsest = 2 * fittingMetresPerPx();
  const metresPerPx = Math.min(Math.max(view.metresPerPx * factor, FINEST_M), coarsest);
  const change = view.metresPerPx - metresPerPx;
  lookAt(view.x + rightPx * change, view.z + downPx * change, metresPerPx);
}

// Hides all that is not on a storey, which is its number or "all".
function showStorey(wanted) {
  const buttons = all("[data-show]");
  const storey = buttons.length ? wanted : "all";
  for (const each of all("[data-storeys]")) {
    each.classList.toggle("elsewhere", !each.dataset.storeys.split(" ").includes(storey));
  }
  for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.show === storey);
}

const isGoal = (row) => row.id.startsWith("goal");

// Highlights a row of the list, with its pin and its route.
function choose(row) {
  for (const each of all(".chosen")) each.classList.remove("chosen");
  for (const each of [row, ...all(`[data-id~="${row.id}"]`)]) each.classList.add("chosen");
  map.classList.toggle("has-route", isGoal(row));
  row.scrollIntoView({ block: "nearest" });
}

// Chooses a row, and shows its place. For a goal that is its whole route, which may be on several storeys.
function goTo(row) {
  choose(row);
  if (isGoal(row)) {
    showStorey("all");
    showWholeLevel();
  } else {
    showStorey(row.dataset.storey);
    const closeUp = CLOSE_UP_M / Math.min(map.clientWidth, map.clientHeight);
    lookAt(Number(row.dataset.x), Number(row.dataset.z), Math.min(view.metresPerPx, closeUp));
  }
}

for (const row of all(".row")) row.onclick = () => goTo(row);
for (const pin of all(".pin[data-id]")) pin.onclick = () => choose(document.getElementById(pin.dataset.id));
for (const button of all("[data-show]")) button.onclick = () => showStorey(button.dataset.show);
document.getElementById("in").onclick = () => zoom(1 / BUTTON_ZOOM);
document.getElementById("out").onclick = () => zoom(BUTTON_ZOOM);
document.getElementById("fit").onclick = showWholeLevel;
map.onwheel = (event) => {
  event.preventDefault();
  const box = map.getBoundingClientRect();
  const rightPx = event.clientX - box.x - box.width / 2;
  const downPx = event.clientY - box.y - box.height / 2;
  zoom(WHEEL_ZOOM ** Math.sign(event.deltaY), rightPx, downPx);
};
map.onpointermove = ({ buttons, movementX, movementY }) => {
  if (buttons) lookAt(view.x - movementX * view.metresPerPx, view.z - movementY * view.metresPerPx, view.metresPerPx);
};
new ResizeObserver(() => lookAt(view.x, view.z, view.metresPerPx)).observe(map);
showStorey("all");
showWholeLevel();
