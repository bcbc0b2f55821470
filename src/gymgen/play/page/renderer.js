import { add, looking, multiply, orthographic, perspective, placed, unit } from './math.js';
import { DEPTH_ONLY, LIT, VERTEX } from './shaders.js';

const SUN = unit([0.35, 0.8, -0.5]); // Behind the spawn, so that it lights the lettering.
const SKY = [0.72, 0.8, 0.9, 1];
const TRAIL = [0.85, 0.05, 0.35];
const MARKS = [0, 1, 0.4]; // No tier has this colour.
const SHADOW_PIXELS = 2048;
const FIELD_OF_VIEW = (65 * Math.PI) / 180;
const BODY_OPACITY = 0.55; // So that the label of its own lane can be read through it.
const HERE = placed([0, 0, 0]);

export class Renderer {
  constructor(gl) {
    this.gl = gl;
    this.lit = this.program(LIT);
    this.depthOnly = this.program(DEPTH_ONLY);
    this.white = this.texture(new ImageData(new Uint8ClampedArray(4).fill(255), 1));
    this.trailBuffer = gl.createBuffer();
    this.cleanUps = [];
    gl.enable(gl.DEPTH_TEST);
    gl.blendColor(0, 0, 0, BODY_OPACITY);
    gl.blendFuncSeparate(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA, gl.ZERO, gl.ONE);
  }

  program(fragment) {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    const places = {};
    return { program, at: (name) => (places[name] ??= gl.getUniformLocation(program, name)) };
  }

  texture(image) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    const sharp = gl.getExtension('EXT_texture_filter_anisotropic');
    if (sharp) gl.texParameterf(gl.TEXTURE_2D, sharp.TEXTURE_MAX_ANISOTROPY_EXT, 4);
    return texture;
  }

  uploaded({ parts, images }) {
    const { gl } = this;
    const textures = images.map((image) => this.texture(image));
    this.cleanUps.push(() => textures.forEach((each) => gl.deleteTexture(each)));
    const fill = (target, data) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, data, gl.STATIC_DRAW);
      this.cleanUps.push(() => gl.deleteBuffer(buffer));
    };
    const shapes = new Map();
    const upload = (part) => {
      const vertices = gl.createVertexArray();
      this.cleanUps.push(() => gl.deleteVertexArray(vertices));
      gl.bindVertexArray(vertices);
      fill(gl.ELEMENT_ARRAY_BUFFER, part.indices);
      part.attributes.forEach((data, location) => {
        if (!data) return;
        fill(gl.ARRAY_BUFFER, data);
        gl.enableVertexAttribArray(location);
        gl.vertexAttribPointer(location, location < 2 ? 3 : 2, gl.FLOAT, false, 0, 0);
      });
      return vertices;
    };
    return parts.map((part) => {
      if (!shapes.has(part.shape)) shapes.set(part.shape, upload(part));
      return { ...part, vertices: shapes.get(part.shape), texture: textures[part.image] ?? this.white };
    });
  }

  setModels({ bounds, isTwoSided }, level, body, tint) {
    this.cleanUps.splice(0).forEach((cleanUp) => cleanUp());
    [this.level, this.body, this.tint] = [level, body, tint].map((model) => (model ? this.uploaded(model) : []));
    this.gl[isTwoSided ? 'disable' : 'enable'](this.gl.CULL_FACE);
    this.castShadows(...bounds);
  }

  /** Once for each level, since nothing in it moves. */
  castShadows(low, high) {
    const { gl } = this;
    const radius = 0.55 * Math.hypot(...add(high, low, -1));
    this.sunCamera = multiply(orthographic(radius), looking(add(low, add(high, low, -1), 0.5), SUN.map((value) => -value)));
    this.shadowTexel = (2 * radius) / SHADOW_PIXELS;

    const [map, target] = [gl.createTexture(), gl.createFramebuffer()];
    this.cleanUps.push(() => gl.deleteTexture(map));
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, map);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.activeTexture(gl.TEXTURE0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, map, 0);
    this.begin(this.depthOnly, this.sunCamera, SHADOW_PIXELS, SHADOW_PIXELS);
    this.drawParts(this.depthOnly, this.level.filter((part) => part.isSolid));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.deleteFramebuffer(target);
  }

  begin(shader, camera, width, height) {
    const { gl } = this;
    gl.viewport(0, 0, width, height);
    gl.clearColor(...SKY);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.useProgram(shader.program);
    gl.uniformMatrix4fv(shader.at('camera'), false, camera);
  }

  paintWith(shader, matrix, colour, texture) {
    this.gl.uniformMatrix4fv(shader.at('model'), false, matrix);
    this.gl.uniform3fv(shader.at('colour'), colour);
    this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
  }

  drawParts(shader, parts, parent) {
    const { gl } = this;
    for (const part of parts) {
      this.paintWith(shader, parent ? multiply(parent, part.matrix) : part.matrix, part.colour, part.texture);
      gl.bindVertexArray(part.vertices);
      gl.drawElements(gl.TRIANGLES, part.indices.length, part.indices.BYTES_PER_ELEMENT === 2 ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT, 0);
    }
  }

  drawDots(points, colour, modes) {
    const { gl } = this;
    this.paintWith(this.lit, HERE, colour, this.white);
    gl.bindVertexArray(null);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.trailBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(points.flat()), gl.DYNAMIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    for (const mode of modes) gl.drawArrays(mode, 0, points.length);
  }

  /** `body` is null in first person. */
  draw({ eye, forward, near, blob, body, trail, marks, isTinted }) {
    const { gl, lit } = this;
    const { canvas } = gl;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * Math.min(devicePixelRatio, 2)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.begin(lit, multiply(perspective(FIELD_OF_VIEW, width / height, near), looking(eye, forward)), width, height);
    gl.uniform1i(lit.at('shadows'), 1);
    gl.uniformMatrix4fv(lit.at('sunCamera'), false, this.sunCamera);
    gl.uniform1f(lit.at('shadowTexel'), this.shadowTexel);
    gl.uniform3fv(lit.at('sun'), SUN);
    gl.uniform4fv(lit.at('blob'), blob);
    this.drawParts(lit, this.level);
    if (isTinted) this.drawParts(lit, this.tint);
    if (trail.length) this.drawDots(trail, TRAIL, [gl.LINE_STRIP, gl.POINTS]);
    if (body) this.drawBody(body);
    gl.disable(gl.DEPTH_TEST); // A move's far end may be behind the ledge that it is about.
    if (marks.length) this.drawDots(marks, MARKS, [gl.POINTS]);
    gl.enable(gl.DEPTH_TEST);
  }

  /** Its depth goes in first, so that only its nearest surface is blended. */
  drawBody({ name, feet, yaw }) {
    const { gl } = this;
    const draw = () => this.drawParts(this.lit, this.body.filter((part) => part.name === name), placed(feet, yaw));
    gl.colorMask(false, false, false, false);
    draw();
    gl.colorMask(true, true, true, true);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.BLEND);
    draw();
    gl.disable(gl.BLEND);
  }
}
