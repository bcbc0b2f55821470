// Everything that is text. It is all set as text, never as markup, since names come from the user's files.

const NOTICE_MS = 4000;
const READING_MS_A_LETTER = 50;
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
export const toggleHelp = () => byId('help').toggleAttribute('hidden');
export const showRebuilding = (isShown) => (byId('rebuilding').hidden = !isShown);
export const showKey = (isShown) => (byId('key').hidden = !isShown);
export const isInMenu = () => menu.open;

export function showNotice(text) {
  setText('notice', text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => setText('notice', ''), NOTICE_MS + READING_MS_A_LETTER * text.length);
}

/** Unlike a notice, it stays until the player closes it or goes to another place. */
export function showCaption(text) {
  setText('caption', text);
  byId('about').hidden = !text;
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

function keysFor({ profile, models }) {
  const isVariable = profile.jump_hold_time || profile.jump_cut_gravity_multiplier > 1;
  return [
    ['WASD', 'Move. Click to look with the mouse'],
    ['Shift', profile.sprint_speed && 'Hold to sprint'],
    ['X', profile.walk_speed && 'Hold to walk'],
    ['B', profile.speed_boost && 'Hold for the speed boost'],
    ['C', profile.crouch_height && 'Hold to crouch'],
    ['Space', profile.jump_velocity && (isVariable ? 'Jump. Hold it to go higher' : 'Jump')],
    ['Space', profile.air_jumps && 'Air jump: again, in the air'],
    ['Space', profile.wall_jump && 'Wall jump: in the air, against a wall. Then steer at the next wall'],
    ['C', profile.crouch_lift && 'Crouch jump: hold it once in the air'],
    ['W', profile.mantle_reach && 'Mantle: jump, and keep pushing at the ledge'],
    ['E', profile.dash && (profile.dash.air ? 'Dash the way you are moving, also in the air' : 'Dash the way you are moving')],
    ['Q', profile.glide && 'Glide: hold it while falling'],
    ...profile.moves.map((move, i) => [`${i + 1}`, `${move.name}: from the ground${move.speed ? ', while holding a direction' : ''}`]),
    ['R', 'Back to where you last started'],
    ['T', models.includes('tint.glb') && 'Tint each floor by the easiest way there'],
    ['V', 'First or third person'],
    ['H', 'Hide or show this'],
  ].filter(([, does]) => does);
}

function keyEntry(tier) {
  const entry = element('li', {}, tier);
  entry.style.setProperty('--fill', `var(--${tier}-fill)`);
  return entry;
}

/** `ask` sends one request to the game, such as { go: 'gaps' }. */
export function showStage(stage, ask) {
  const button = (text, className, request) => element('button', { className, onclick() { menu.close(); ask(request); } }, text);
  const row = ({ id, words, tier, replays }) =>
    element('div', { id: `trial-${id}` },
      button(words, `trial ${tier ?? ''}`, { go: id }),
      ...(replays ? [button('Replay', 'replay', { replay: id })] : []));
  const section = ({ title, id, entries, note }) =>
    element('section', {}, id ? button(title, 'station', { go: id }) : element('h2', { className: 'station' }, title),
      ...entries.map(row), element('p', {}, note));
  for (const [tier, colours] of Object.entries(stage.colours)) {
    for (const [use, colour] of Object.entries(colours)) document.body.style.setProperty(`--${tier}-${use}`, colour);
  }
  byId('key').replaceChildren(...Object.keys(stage.colours).map(keyEntry));
  byId('dismiss').onclick = ({ target }) => {
    target.blur(); // Otherwise Space would press it again.
    ask({ dismiss: true });
  };
  setText('problems', stage.problems.join('\n'));
  document.title = `${stage.profile.name} in ${stage.name} - gymgen`;
  setText('name', stage.profile.name);
  byId('help').replaceChildren(...keysFor(stage).flatMap(([key, does]) => [element('dt', {}, element('kbd', {}, key)), element('dd', {}, does)]));
  byId('stations').replaceChildren(...stage.headings.map(section));
}

byId('open-menu').addEventListener('click', toggleMenu);
menu.addEventListener('click', (event) => event.target === menu && menu.close());
