"use strict";
// The map's own coordinates are the level's x and z, in metres.
const map = document.getElementById("map");
const whole = document.getElementById("whole").getBBox();
const all = (selector) => document.querySelectorAll(selector);
const CLOSE_UP_M = 25, MARGIN_PX = 110, SCALE_BAR_PX = 160, FINEST_M = 0.002;
const view = { x: 0, z: 0, metresPerPx: 1 };

const fitting = () =>
  Math.max(whole.width / (map.clientWidth - MARGIN_PX), whole.height / (map.clientHeight - MARGIN_PX), FINEST_M);

function drawScaleBar() {
  const unitsPerPx = view.metresPerPx / map.dataset.unitM, most = SCALE_BAR_PX * unitsPerPx;
  const power = 10 ** Math.floor(Math.log10(most));
  const length = power * [5, 2, 1].find((digit) => digit * power <= most);
  const bar = document.getElementById("scale");
  bar.style.width = `${length / unitsPerPx}px`;
  bar.textContent = `${+length.toPrecision(1)} ${map.dataset.unit}`;
}

function look(x, z, metresPerPx) {
  Object.assign(view, { x, z, metresPerPx });
  const width = map.clientWidth * metresPerPx, height = map.clientHeight * metresPerPx;
  map.setAttribute("viewBox", `${x - width / 2} ${z - height / 2} ${width} ${height}`);
  map.style.setProperty("--metres-per-px", metresPerPx);
  drawScaleBar();
}

const fit = () => look(whole.x + whole.width / 2, whole.y + whole.height / 2, fitting());

// The point that is this many pixels from the middle stays where it is.
function zoom(factor, rightPx = 0, downPx = 0) {
  const next = Math.min(Math.max(view.metresPerPx * factor, FINEST_M), 2 * fitting()), change = view.metresPerPx - next;
  look(view.x + rightPx * change, view.z + downPx * change, next);
}

function showStorey(wanted) {
  const storey = all("[data-show]").length ? wanted : "all";
  for (const each of all("[data-storeys]")) {
    each.classList.toggle("elsewhere", !each.dataset.storeys.split(" ").includes(storey));
  }
  for (const button of all("[data-show]")) button.setAttribute("aria-pressed", button.dataset.show === storey);
}

function choose(row) {
  for (const each of all(".chosen")) each.classList.remove("chosen");
  for (const each of [row, ...all(`[data-id="${row.id}"]`)]) each.classList.add("chosen");
  map.classList.toggle("has-route", row.id.startsWith("goal"));
  row.scrollIntoView({ block: "nearest" });
}

function goTo(row) {
  choose(row);
  if (row.id.startsWith("goal")) {  // Its whole route, which may be on several storeys.
    showStorey("all");
    return fit();
  }
  showStorey(row.dataset.storey);
  const closeUp = CLOSE_UP_M / Math.min(map.clientWidth, map.clientHeight);
  look(+row.dataset.x, +row.dataset.z, Math.min(view.metresPerPx, closeUp));
}

for (const row of all(".row")) row.onclick = () => goTo(row);
for (const pin of all(".pin[data-id]")) pin.onclick = () => choose(document.getElementById(pin.dataset.id));
for (const button of all("[data-show]")) button.onclick = () => showStorey(button.dataset.show);
document.getElementById("in").onclick = () => zoom(1 / 1.6);
document.getElementById("out").onclick = () => zoom(1.6);
document.getElementById("fit").onclick = fit;
map.onwheel = (event) => {
  event.preventDefault();
  const box = map.getBoundingClientRect();
  zoom(1.2 ** Math.sign(event.deltaY), event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2);
};
map.onpointermove = ({ buttons, movementX, movementY }) => {
  if (buttons) look(view.x - movementX * view.metresPerPx, view.z - movementY * view.metresPerPx, view.metresPerPx);
};
new ResizeObserver(() => look(view.x, view.z, view.metresPerPx)).observe(map);
showStorey("all");
fit();
