// Everything that is text. It is all set as text, never as markup, since names come from the user's files.

const NOTICE_MS = 5000;
const byId = (id) => document.getElementById(id);
const menu = byId('menu');
let noticeTimer;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  byId(id).hidden = !text;
}

export const showError = (text) => setText('error', text);
export const showReadout = (readout) => Object.entries(readout).forEach(([id, text]) => setText(id, text));
export const isInMenu = () => menu.open;

export function showNotice(text) {
  setText('notice', text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => setText('notice', ''), NOTICE_MS);
}

export function toggleMenu() {
  document.exitPointerLock();
  if (menu.open) menu.close();
  else menu.showModal();
}

/** For a gamepad: the pad moves the focus, and the jump button presses what has it. */
export function steerMenu(pressed) {
  const buttons = [...menu.querySelectorAll('button')];
  const step = pressed.has('next') - pressed.has('previous');
  if (step) buttons.at((buttons.indexOf(document.activeElement) + step) % buttons.length).focus();
  if (pressed.has('jump')) document.activeElement.click();
}

function keysFor(profile) {
  const jump = [profile.jump_velocity && (profile.jump_hold_time ? 'jump (hold for higher)' : 'jump'),
    profile.air_jumps && 'again in the air', profile.wall_jump && 'off a wall',
    profile.mantle_reach && 'mantle'];
  return [
    ['WASD', 'move'],
    ['Click', 'look'],
    ['Space', jump.filter(Boolean).join(', ')],
    ['Shift', profile.sprint_speed && 'sprint'],
    ['X', profile.walk_speed && 'walk'],
    ['C', profile.crouch_lift ? 'crouch, also in the air' : profile.crouch_height && 'crouch'],
    ['E', profile.dash && 'dash'],
    ['Q', profile.glide && 'hold to glide'],
    ['B', profile.speed_boost && 'boost'],
    ...profile.moves.map((move, i) => [`${i + 1}`, move.name]),
    ['V', 'view'],
    ['R', 'try again'],
  ].filter(([, does]) => does);
}

/** `ask` sends one request to the game, such as { go: 'gaps' }. */
export function showStage({ profile, stations, trials }, ask) {
  const button = (text, className, request, title = '') =>
    element('button', { className, title, onclick() { menu.close(); ask(request); } }, text);
  const spaced = (id) => id.replaceAll('_', ' ');
  const row = ({ id, tier, size }) =>
    element('div', { id: `trial-${id}` },
      button(`${size} ${tier}`, `trial ${tier}`, { go: id }, id),
      button('Replay', 'replay', { replay: id }));
  document.title = `${profile.name} - gymgen`;
  setText('name', profile.name);
  byId('help').replaceChildren(...keysFor(profile).flatMap(([key, does]) => [element('span', {}, element('kbd', {}, key), does), ' ']));
  byId('stations').replaceChildren(...stations.map((id) =>
    element('section', {}, button(spaced(id), 'station', { go: id }), ...trials.filter((trial) => trial.station === id).map(row))));
}

byId('open-menu').addEventListener('click', toggleMenu);
menu.addEventListener('click', (event) => event.target === menu && menu.close());
