export const VERTEX = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
uniform mat4 camera, model;
out vec3 world, facing;
out vec2 texel;
void main() {
  world = (model * vec4(position, 1)).xyz;
  facing = mat3(model) * normal;
  texel = uv;
  gl_Position = camera * vec4(world, 1);
  gl_PointSize = 6.0;
}`;

export const DEPTH_ONLY = `#version 300 es
void main() {}`;

export const LIT = `#version 300 es
precision highp float;
in vec3 world, facing;
in vec2 texel;
uniform sampler2D image;
uniform highp sampler2DShadow shadows;
uniform mat4 sunCamera;
uniform vec3 colour, sun;
uniform vec4 blob; // The point of floor under the character, and its radius.
uniform float shadowTexel;
out vec4 pixel;
void main() {
  vec3 surface = colour * texture(image, texel).rgb;
  if (facing == vec3(0)) { // The trail is not lit.
    pixel = vec4(surface, 1);
    return;
  }
  vec3 fromSun = (sunCamera * vec4(world + facing * 2.0 * shadowTexel, 1)).xyz * 0.5 + 0.5;
  float light = 0.66 + 0.06 * facing.y + 0.05 * abs(facing.z) + 0.36 * max(dot(facing, sun), 0.0) * texture(shadows, fromSun);
  // A spot straight under the body, which is how a player judges a landing.
  float spot = 1.0 - smoothstep(0.8 * blob.w, blob.w, distance(world, blob.xyz));
  pixel = vec4(surface * light * (1.0 - 0.35 * spot * step(0.5, facing.y)), 1);
}`;
