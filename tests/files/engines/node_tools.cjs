// node node_tools.cjs TASK, with JSON on stdin and stdout. Packages are found from the working directory.
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join, dirname } = require('node:path');
const { pathToFileURL } = require('node:url');

const local = createRequire(join(process.cwd(), 'here.js'));
const load = (name) => import(pathToFileURL(join(process.cwd(), 'node_modules', 'recast-navigation', name)));

const tasks = {
  async validate(paths) {
    const problems = [];
    for (const path of paths) {
      const externalResourceFunction = async (uri) => new Uint8Array(readFileSync(join(dirname(path), uri)));
      const report = await local('gltf-validator').validateBytes(new Uint8Array(readFileSync(path)), { externalResourceFunction });
      problems.push(...report.issues.messages.filter((each) => each.severity < 2).map((each) => `${path}: ${each.code}`));
    }
    return problems;
  },

  // A whole bake of an OBJ of triangles: the baseline for the audit's speed.
  async bake({ path, config }) {
    await (await load('index.mjs')).init();
    const { generateSoloNavMesh } = await load('generators.mjs');
    const lines = readFileSync(path, 'utf8').split('\n');
    const numbers = (tag) => lines.filter((line) => line.startsWith(tag)).flatMap((line) => line.split(' ').slice(1).map(Number));
    if (!generateSoloNavMesh(numbers('v '), numbers('f ').map((index) => index - 1), config).success) throw new Error('no mesh');
    return true;
  },

  // The length of Recast's path along each line, or null where it does not arrive.
  async paths({ points, config, lines }) {
    const { init, NavMeshQuery } = await load('index.mjs');
    await init();
    const { generateSoloNavMesh } = await load('generators.mjs');
    const { navMesh } = generateSoloNavMesh(points, Array.from({ length: points.length / 3 }, (_, i) => i), config);
    const query = new NavMeshQuery(navMesh);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);
    return lines.map((line) => {
      const [start, goal] = line.map(([x, y, z]) => ({ x, y, z }));
      const { path } = query.computePath(start, goal, { halfExtents: { x: 0.5, y: 0.5, z: 0.5 } });
      const end = path.at(-1);
      if (!end || distance(end, goal) > 0.3 || Math.abs(end.y - goal.y) > 0.3) return null;
      return path.slice(1).reduce((sum, point, i) => sum + distance(point, path[i]), 0);
    });
  },
};

tasks[process.argv[2]](JSON.parse(readFileSync(0, 'utf8'))).then((result) => console.log(JSON.stringify(result)));
