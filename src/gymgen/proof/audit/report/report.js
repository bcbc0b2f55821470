"use strict";
// Pans and zooms the map of report.html, shows one storey at a time, and ties each row of the list to its pin.
// The map's own coordinates are the level's x and z, in metres.

const CLOSE_UP_M = 25; // What the map's shorter side spans after a click on a finding.
const MARGIN_PX = 110; // Round the whole level, on both sides together. It leaves room for the labels of pins.
const LONGEST_SCALE_BAR_PX = 160;
const FINEST_M = 0.002; // The least that a pixel spans.
const PIN_PX = 23; // A pin's width, with a little space.
const MOST_RINGS = 4; // Of pins round one point. Any further out, it is hard to tell what a pin is about.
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

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

// Yields the offsets at which a pin is tried: none, and then rings round its point.
function* pinOffsetsPx() {
  yield [0, 0];
  for (let ring = 1; ring <= MOST_RINGS; ring++) {
    for (let place = 0; place < 8 * ring; place++) {
      const angle = (Math.PI * place) / (4 * ring);
      yield [-Math.sin(angle) * ring * PIN_PX, -Math.cos(angle) * ring * PIN_PX];
    }
  }
}

// Moves each pin that an earlier pin or its label would hide, and draws a leader from there back to its point.
function spreadPins() {
  const shown = [...all(".pin")].filter((pin) => pin.getBoundingClientRect().width);
  const widthsPx = shown.map((pin) => pin.lastElementChild.getBBox().width);
  const taken = [];
  for (const [index, pin] of shown.entries()) {
    const { e: x, f: z } = pin.parentNode.transform.baseVal[0].matrix;
    const boxAt = ([right, down]) => {
      const left = x / view.metresPerPx + right;
      const top = z / view.metresPerPx + down;
      return { left, top, right: left + Math.max(PIN_PX, widthsPx[index]), bottom: top + PIN_PX - 1 };
    };
    const isFree = (offset) => !taken.some((box) => overlap(box, boxAt(offset)));
    const [right, down] = [...pinOffsetsPx()].find(isFree) ?? [0, 0];
    taken.push(boxAt([right, down]));
    pin.lastElementChild.setAttribute("transform", `translate(${right} ${down})`);
    pin.firstElementChild.setAttribute("x2", right);
    pin.firstElementChild.setAttribute("y2", down);
  }
}

function lookAt(x, z, metresPerPx) {
  const isRescaled = metresPerPx !== view.metresPerPx;
  Object.assign(view, { x, z, metresPerPx });
  const width = map.clientWidth * metresPerPx;
  const height = map.clientHeight * metresPerPx;
  map.setAttribute("viewBox", `${x - width / 2} ${z - height / 2} ${width} ${height}`);
  map.style.setProperty("--metres-per-px", metresPerPx); // Pins scale by this, to keep their size on the screen.
  drawScaleBar();
  if (isRescaled) spreadPins();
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
  spreadPins();
}

const isGoal = (row) => row.id.startsWith("goal");

// Highlights a row of the list, with its pin, and its route or its move.
function choose(row) {
  for (const each of all(".chosen")) each.classList.remove("chosen");
  for (const each of [row, ...all(`[data-id~="${row.id}"]`)]) each.classList.add("chosen");
  map.classList.toggle("has-route", isGoal(row));
  row.scrollIntoView({ block: "nearest" });
  spreadPins();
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
for (const exit of all(".exit")) exit.onclick = () => showStorey(exit.dataset.leadsTo);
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
