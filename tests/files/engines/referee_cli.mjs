// node referee_cli.mjs CHROMIUM, with a list of referee.mjs's requests on stdin and of its answers on stdout.
// Packages are found from the working directory. PhysX is compiled for browsers only, so it runs in a blank page.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { search } from './referee.mjs';

const inPackages = (path) => join(process.cwd(), 'node_modules', path);
const { chromium } = createRequire(join(process.cwd(), 'here.js'))('playwright-core');
globalThis.loadJolt = (await import(pathToFileURL(inPackages('jolt-physics/dist/jolt-physics.wasm-compat.js')))).default;

async function pageWithPhysX(browser) {
  const page = await (await browser.newContext({ offline: true })).newPage();
  const sources = {
    referee: readFileSync(new URL('referee.mjs', import.meta.url), 'utf8'),
    glue: readFileSync(inPackages('physx-js-webidl/physx-js-webidl.mjs'), 'utf8'),
    wasm: readFileSync(inPackages('physx-js-webidl/physx-js-webidl.wasm'), 'base64'),
  };
  await page.evaluate(async ({ referee, glue, wasm }) => {
    const load = (source) => import(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
    const wasmBinary = Uint8Array.from(atob(wasm), (letter) => letter.charCodeAt(0));
    globalThis.loadPhysX = async () => (await load(glue)).default({ wasmBinary, locateFile: (name) => name });
    globalThis.referee = await load(referee);
  }, sources);
  return page;
}

const browser = await chromium.launch({ executablePath: process.argv[2], args: ['--disable-gpu', '--disable-quic'] });
try {
  const page = await pageWithPhysX(browser);
  const inPage = (request) => page.evaluate((text) => globalThis.referee.search(JSON.parse(text)), JSON.stringify(request));
  const answers = [];
  for (const request of JSON.parse(readFileSync(0, 'utf8'))) {
    answers.push(await (request.engine === 'physx' ? inPage : search)(request));
  }
  console.log(JSON.stringify(answers));
} finally {
  await browser.close();
}
