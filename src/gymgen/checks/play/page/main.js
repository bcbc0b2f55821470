// Each frame sends the controls to gymgen, which moves the character, and draws what comes back.
import { loadModel } from './glb.js';
import * as hud from './hud.js';
import { Controls } from './input.js';
import { add } from './math.js';
import { Renderer } from './renderer.js';

const EYE_EASING = 14; // How quickly the eye follows a crouch, per second.
const canvas = document.getElementById('view');
const gl = canvas.getContext('webgl2');
const renderer = gl && new Renderer(gl);
const controls = new Controls(canvas, hud.isInMenu);
const socket = renderer && new WebSocket(`ws://${location.host}/socket`);

const trail = [];
let profile, eyeHeight, lastTime;
let seconds = 0;
let requests = {};
let isThirdPerson = true;
let bodyYaw = 0;

function send(time) {
  seconds = Math.min((time - (lastTime ?? time)) / 1000, 0.1);
  lastTime = time;
  const { held, pressed, x, z } = controls.read(seconds);
  if (pressed.has('menu')) hud.toggleMenu();
  if (pressed.has('view')) isThirdPerson = !isThirdPerson;
  if (pressed.has('again')) requests.go = '';
  const move = profile?.moves.findIndex((_, i) => pressed.has(`move${i + 1}`));
  const wish = hud.isInMenu() ? hud.steerMenu(pressed) : {
    x,
    z,
    gait: held.has('sprint') ? 'sprint' : held.has('walk') ? 'walk' : 'run',
    boost: held.has('boost'),
    dash: pressed.has('dash'),
    glide: held.has('glide'),
    crouch: held.has('crouch'),
    jump: held.has('jump'),
    tapped: pressed.has('jump'),
    move: move >= 0 ? move : null,
  };
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ seconds, look: controls.forward, ...wish, ...requests }));
  requests = {};
}

async function setStage(stage) {
  renderer.setModels(...await Promise.all(['gym.glb', 'body.glb'].map(loadModel)));
  for (const [tier, colours] of Object.entries(stage.colours)) {
    for (const [use, colour] of Object.entries(colours)) document.body.style.setProperty(`--${tier}-${use}`, colour);
  }
  hud.showStage(stage, (request) => Object.assign(requests, request));
  hud.showNotice([profile && 'Profile reloaded.', ...stage.warnings].filter(Boolean).join(' '));
  profile = stage.profile;
}

function turnBody([x, z]) {
  if (Math.hypot(x, z) < 0.01) return;
  const apart = Math.atan2(x, z) - bodyYaw;
  const most = (((profile.turn_speed ?? 1e6) * Math.PI) / 180) * seconds;
  bodyYaw += Math.max(-most, Math.min(most, Math.atan2(Math.sin(apart), Math.cos(apart))));
}

function draw(state) {
  const { feet } = state;
  eyeHeight = state.eye + ((eyeHeight ?? state.eye) - state.eye) * Math.exp(-EYE_EASING * seconds);
  turnBody(state.velocity);
  const showsBody = (isThirdPerson || state.replaying) && state.camera > 1.5 * profile.radius;
  renderer.draw({
    eye: add(add(feet, [0, eyeHeight, 0]), controls.forward, showsBody ? -state.camera : 0),
    forward: controls.forward,
    near: 0.4 * profile.radius,
    blob: [feet[0], state.floor, feet[2], profile.radius],
    body: showsBody ? { feet, yaw: bodyYaw, name: state.crouched ? 'mannequin_crouched' : 'mannequin' } : null,
    trail,
  });
}

async function receive({ data }) {
  const state = JSON.parse(data);
  if (state.stage) await setStage(state.stage);
  if (state.notice) hud.showNotice(state.notice);
  if (state.turned) controls.yaw = bodyYaw = 0;
  trail.splice(state.trail.from, Infinity, ...state.trail.points);
  hud.showReadout(state.readout);
  hud.showError(state.error && `${state.error}\nThis is still the last good gym.`);
  draw(state);
  window.gymgen = { ...state, profile }; // For scripts that drive the page.
  requestAnimationFrame(send);
}

if (socket) {
  socket.onopen = () => requestAnimationFrame(send);
  socket.onmessage = receive;
  socket.onclose = () => hud.showError('gymgen play has stopped. Start it again, and open the address that it prints.');
} else {
  hud.showError('This browser has no WebGL2. Turn on hardware acceleration, or use another browser.');
}
