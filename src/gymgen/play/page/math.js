// Vectors are arrays, and matrices are column-major, as WebGL takes them.

export const add = (a, b, scale = 1) => a.map((value, i) => value + b[i] * scale);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const unit = (a) => a.map((value) => value / Math.hypot(...a));

export function multiply(a, b) {
  return Array.from({ length: 16 }, (_, i) => [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i % 4)] * b[i - (i % 4) + k], 0));
}

/** Turned about +Y, then moved. */
export function placed([x, y, z], yaw = 0) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return [cos, 0, -sin, 0, 0, 1, 0, 0, sin, 0, cos, 0, x, y, z, 1];
}

export function looking(eye, forward) {
  const right = unit(cross(forward, [0, 1, 0]));
  const axes = [right, cross(right, forward), forward.map((value) => -value)];
  return [0, 1, 2].flatMap((i) => [...axes.map((axis) => axis[i]), 0]).concat(axes.map((axis) => -dot(axis, eye)), 1);
}

/** With no far plane. */
export function perspective(fieldOfView, aspect, near) {
  const zoom = 1 / Math.tan(fieldOfView / 2);
  return [zoom / aspect, 0, 0, 0, 0, zoom, 0, 0, 0, 0, -1, -1, 0, 0, -2 * near, 0];
}

/** A cube of this half-size about the eye. */
export const orthographic = (half) => [1 / half, 0, 0, 0, 0, 1 / half, 0, 0, 0, 0, -1 / half, 0, 0, 0, 0, 1];
