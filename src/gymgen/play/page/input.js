// Keyboard, mouse and gamepad, as one set of controls. Keys go by position, so WASD is ZQSD on a French keyboard.

const MOUSE_TURN = 0.0025; // Radians for each pixel.
const STICK_TURN = 2.8; // Radians a second.
const FOLLOWING = 2; // The share of the angle that is made up in a second.
const DEAD_ZONE = 0.15;
const STEEPEST_LOOK = 1.5;
const KEYS = {
  KeyW: 'forward', ArrowUp: 'forward', KeyS: 'back', ArrowDown: 'back', KeyA: 'left', KeyD: 'right',
  ArrowLeft: 'turnLeft', ArrowRight: 'turnRight', Space: 'jump', ShiftLeft: 'sprint', ShiftRight: 'sprint',
  KeyX: 'walk', KeyC: 'crouch', KeyB: 'boost', KeyE: 'dash', KeyQ: 'glide', KeyV: 'view', KeyR: 'again', KeyM: 'menu',
  KeyT: 'tint', KeyH: 'help',
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((n) => [`Digit${n}`, `move${n}`])),
};
// By their places on a standard gamepad.
const BUTTONS = {
  0: 'jump', 1: 'crouch', 2: 'move1', 3: 'view', 4: 'boost', 5: 'move2', 6: 'walk', 7: 'sprint',
  8: 'again', 9: 'menu', 10: 'sprint', 11: 'dash', 14: 'glide', 15: 'tint', 12: 'previous', 13: 'next',
};

export class Controls {
  yaw = 0;
  pitch = -0.25;
  #keys = new Set();
  #buttons = new Set();
  #pressed = new Set();

  constructor(canvas, isInMenu) {
    addEventListener('keydown', (event) => {
      const action = KEYS[event.code];
      if (!action || event.ctrlKey || event.metaKey || event.altKey || (isInMenu() && action !== 'menu')) return;
      event.preventDefault();
      if (!event.repeat) this.#pressed.add(action);
      this.#keys.add(action);
    });
    addEventListener('keyup', (event) => this.#keys.delete(KEYS[event.code]));
    addEventListener('blur', () => this.#keys.clear());
    // A browser refuses the lock just after Escape. Dragging still looks round.
    canvas.addEventListener('click', () => canvas.requestPointerLock()?.catch(() => {}));
    canvas.addEventListener('mousemove', (event) => {
      if (document.pointerLockElement || event.buttons) this.#turn(event.movementX * MOUSE_TURN, event.movementY * MOUSE_TURN);
    });
  }

  #turn(right, down) {
    this.yaw -= right;
    this.pitch = Math.max(-STEEPEST_LOOK, Math.min(STEEPEST_LOOK, this.pitch - down));
  }

  /** Swings round behind a body that is being replayed. */
  follow(yaw, seconds) {
    this.#turn(Math.atan2(Math.sin(this.yaw - yaw), Math.cos(this.yaw - yaw)) * Math.min(1, FOLLOWING * seconds), 0);
  }

  get forward() {
    const level = Math.cos(this.pitch);
    return [Math.sin(this.yaw) * level, Math.sin(this.pitch), Math.cos(this.yaw) * level];
  }

  /** What is held now, what was pressed since the last call, and the stick in the world's axes. */
  read(seconds) {
    const pad = [...(navigator.getGamepads?.() ?? [])].find((each) => each?.mapping === 'standard');
    const buttons = new Set(Object.keys(BUTTONS).filter((i) => pad?.buttons[i]?.pressed).map((i) => BUTTONS[i]));
    const pressed = new Set([...this.#pressed, ...[...buttons].filter((action) => !this.#buttons.has(action))]);
    const held = new Set([...this.#keys, ...buttons]);
    this.#buttons = buttons;
    this.#pressed.clear();

    const axis = (i, less, more) => (Math.abs(pad?.axes[i]) > DEAD_ZONE ? pad.axes[i] : held.has(more) - held.has(less));
    this.#turn(axis(2, 'turnLeft', 'turnRight') * STICK_TURN * seconds, axis(3) * STICK_TURN * seconds);
    const [right, back] = [axis(0, 'left', 'right'), axis(1, 'forward', 'back')];
    const [sin, cos, length] = [Math.sin(this.yaw), Math.cos(this.yaw), Math.max(1, Math.hypot(right, back))];
    return { held, pressed, x: (-back * sin - right * cos) / length, z: (right * sin - back * cos) / length };
  }
}
