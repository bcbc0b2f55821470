// Each frame sends the controls to gymgen, which moves the character, and draws what comes back.
import { loadModel } from './glb.js';
import * as hud from './hud.js';
import { Controls } from './input.js';
import { add } from './math.js';
import { Renderer } from './renderer.js';

const EYE_EASING = 14; // How quickly the eye follows a crouch, per second.
const RECONNECT_MS = 400;
const STORAGE_KEY = 'gymgen play';
const INVALID_DATA = 1007; // The code with which gymgen closes the socket on a message that it cannot read.
const STOPPED = 'gymgen play has stopped. Start it again, and this page will carry on from here.';
const LOST = 'The browser has taken WebGL away from this page. It carries on if that comes back; otherwise reload it.';
const canvas = document.getElementById('view');
const gl = canvas.getContext('webgl2');
const controls = new Controls(canvas, hud.isInMenu);

// What the page had when it was last left, so that reloading it changes nothing.
const saved = JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? {};
Object.assign(controls, saved.look);

const trail = [];
let marks = [];
let { whereabouts } = saved;
let renderer, socket, stage, models, lastTime, nextFrame;
const heights = {};
let seconds = 0;
let requests = {};
let { isThirdPerson = true, isTinted = false } = saved;
let isJumpStale = false;
let bodyYaw = controls.yaw;

function send(time) {
  seconds = Math.min((time - (lastTime ?? time)) / 1000, 0.1);
  lastTime = time;
  const { held, pressed, x, z } = controls.read(seconds);
  if (pressed.has('menu')) hud.toggleMenu();
  if (pressed.has('view')) isThirdPerson = !isThirdPerson;
  if (pressed.has('tint')) isTinted = !isTinted;
  if (pressed.has('help')) hud.toggleHelp();
  if (pressed.has('again')) requests.again = true;
  const move = stage?.profile.moves.findIndex((_, i) => pressed.has(`move${i + 1}`));
  // The button that chose from the menu is still down as the menu closes, and is no jump.
  isJumpStale = hud.isInMenu() || (isJumpStale && held.has('jump'));
  const isPlaying = !hud.isInMenu();
  if (!isPlaying) hud.steerMenu(pressed);
  const wish = isPlaying && {
    x,
    z,
    gait: held.has('sprint') ? 'sprint' : held.has('walk') ? 'walk' : 'run',
    boost: held.has('boost'),
    dash: pressed.has('dash'),
    glide: held.has('glide'),
    crouch: held.has('crouch'),
    jump: held.has('jump') && !isJumpStale,
    tapped: pressed.has('jump'),
    move: move >= 0 ? move : null,
  };
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ seconds, look: controls.forward, ...wish, ...requests }));
  requests = {};
}

async function setStage(next) {
  models = await Promise.all(next.models.map(loadModel));
  if (!gl.isContextLost()) renderer.setModels(next, ...models);
  hud.showStage(next, (request) => Object.assign(requests, request));
  hud.showNotice([stage && 'Reloaded.', ...next.warnings].filter(Boolean).join(' '));
  stage = next;
}

function turnBody([x, z]) {
  if (Math.hypot(x, z) < 0.01) return;
  const apart = Math.atan2(x, z) - bodyYaw;
  const most = (((stage.profile.turn_speed ?? 1e6) * Math.PI) / 180) * seconds;
  bodyYaw += Math.max(-most, Math.min(most, Math.atan2(Math.sin(apart), Math.cos(apart))));
}

/** The eye and the camera's pivot follow a crouch smoothly. */
function eased(state, name) {
  heights[name] = state[name] + ((heights[name] ?? state[name]) - state[name]) * Math.exp(-EYE_EASING * seconds);
  return heights[name];
}

function draw(state) {
  const { feet } = state;
  const { radius } = stage.profile;
  const [eye, pivot] = [eased(state, 'eye'), eased(state, 'pivot')];
  turnBody(state.velocity);
  const showsBody = (isThirdPerson || state.replaying) && state.camera > 1.5 * radius;
  renderer.draw({
    eye: add(add(feet, [0, showsBody ? pivot : eye, 0]), controls.forward, showsBody ? -state.camera : 0),
    forward: controls.forward,
    near: 0.4 * radius,
    blob: [feet[0], state.floor, feet[2], radius],
    body: showsBody ? { feet, yaw: bodyYaw, name: state.crouched ? 'mannequin_crouched' : 'mannequin' } : null,
    trail,
    marks,
    isTinted,
  });
}

async function receive(state) {
  if (state.stage) await setStage(state.stage);
  if ('notice' in state) hud.showNotice(state.notice);
  if (state.searching) hud.showNotice('Finding the run...');
  if ('caption' in state) hud.showCaption(state.caption);
  if ('yaw' in state) {
    controls.yaw = bodyYaw = state.yaw;
    controls.pitch = state.pitch;
  }
  marks = state.marks ?? marks;
  if (state.replaying) controls.follow(bodyYaw, seconds);
  trail.splice(state.trail.from, Infinity, ...state.trail.points);
  hud.showReadout(state.readout);
  hud.showRebuilding(state.isRebuilding);
  hud.showKey(isTinted && stage.models.includes('tint.glb'));
  hud.showError(gl.isContextLost() ? LOST : state.error && `${state.error}\nThis is still the last good level.`);
  if (!gl.isContextLost()) draw(state);
  whereabouts = state.whereabouts;
  window.gymgen = { ...state, profile: stage.profile, forward: controls.forward }; // For scripts that drive the page.
  nextFrame = requestAnimationFrame(send);
}

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => socket.send(JSON.stringify({ resume: whereabouts }));
  socket.onmessage = ({ data, target }) => receive(JSON.parse(data)).catch((error) => {
    if (target.readyState === WebSocket.OPEN) hud.showError(`This page has failed (${error.message}). Reload it.`);
    throw error;
  });
  socket.onclose = ({ code }) => {
    if (code === INVALID_DATA) whereabouts = undefined; // It was saved by another version of gymgen.
    cancelAnimationFrame(nextFrame); // A hidden tab holds it back, and it would start a second loop.
    hud.showError(STOPPED);
    setTimeout(connect, RECONNECT_MS);
  };
}

addEventListener('pagehide', () => {
  const look = { yaw: controls.yaw, pitch: controls.pitch };
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ whereabouts, look, isThirdPerson, isTinted }));
});

if (gl) {
  renderer = new Renderer(gl);
  canvas.addEventListener('webglcontextlost', (event) => event.preventDefault()); // Otherwise it is never given back.
  canvas.addEventListener('webglcontextrestored', () => {
    renderer = new Renderer(gl);
    if (stage) renderer.setModels(stage, ...models);
  });
  connect();
} else {
  hud.showError('This browser has no WebGL2. Turn on hardware acceleration, or use another browser.');
}
