import fs from 'node:fs';
import path from 'node:path';
import { CACHE, condaManager, installFromCondaForge } from './conda.mjs';
import { findProgram, run } from './project.mjs';

const KINDS = ['desktop', 'code-server', 'none'];
const CODE_SERVER = path.join(CACHE, 'code-server');

/**
 * An editor for the tests, installed if need be: `{kind: 'desktop', executable}` or
 * `{kind: 'code-server', command, browser}`. Throws, saying how to get one, where there is none to be had.
 */
export async function testEditor() {
  const withBrowser = () => ({ kind: 'code-server', command: codeServer(), browser: chromium() });
  // A code-server in the cache is the result of an earlier fail-over, so the download is not tried again.
  const failedOver = allows('code-server') && cachedCodeServer() && installedChromium();
  const routes = { desktop: downloadDesktop, 'code-server': withBrowser };
  const reasons = [];
  for (const kind of failedOver ? ['code-server'] : Object.keys(routes).filter(allows)) {
    try {
      return await routes[kind]();
    } catch (error) {
      reasons.push(`${kind}: ${error.message}`);
    }
  }
  throw new Error(reasons.join('\n') || 'REMIT_TEST_EDITOR is "none". Unset it to use an editor.');
}

/** Whether REMIT_TEST_EDITOR leaves this kind of editor open. */
export function allows(kind) {
  const chosen = process.env.REMIT_TEST_EDITOR;
  if (chosen && !KINDS.includes(chosen)) {
    throw new Error(`REMIT_TEST_EDITOR is "${chosen}". Unset it, or use one of: ${KINDS.join(', ')}.`);
  }
  return !chosen || chosen === kind;
}

/** The command of the user's own VS Code, if there is one and a screen to show it on. */
export function installedDesktop() {
  const onMac = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
  return hasScreen() ? findProgram(['code', onMac, 'code-insiders', 'codium']) : undefined;
}

/** The words that start code-server, which is installed from conda-forge if the machine has none. */
export function codeServer() {
  const onPath = findProgram(['code-server']);
  return cachedCodeServer() ?? (onPath ? [onPath] : installCodeServer());
}

const hasScreen = () => process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

async function downloadDesktop() {
  if (!hasScreen()) throw new Error('There is no display. Run the tests under xvfb-run.');
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  const cachePath = path.join(CACHE, 'vscode');
  fs.mkdirSync(cachePath, { recursive: true });
  console.log(`Looking for desktop VS Code, to download it into ${cachePath} unless it is there.`);
  try {
    return { kind: 'desktop', executable: await downloadAndUnzipVSCode({ cachePath, timeout: 8000 }) };
  } catch (cause) {
    throw new Error(`VS Code could not be downloaded (${cause.message ?? cause}).`, { cause });
  }
}

/** Bypasses conda-forge's launcher, which takes whichever Node is on PATH and splits its arguments at spaces. */
function cachedCodeServer() {
  const command = ['bin/node', 'share/code-server/out/node/entry.js'].map((file) => path.join(CODE_SERVER, file));
  return command.every((file) => fs.existsSync(file)) ? command : undefined;
}

function installCodeServer() {
  const manager = condaManager();
  if (!manager) throw new Error('Put code-server on PATH, or micromamba, mamba or conda to have it installed.');
  console.log(`Installing code-server (about 430 MB) from conda-forge into ${CODE_SERVER} with ${manager}.`);
  installFromCondaForge(manager, 'code-server', CODE_SERVER);
  const command = cachedCodeServer();
  if (!command) throw new Error(`The package in ${CODE_SERVER} has an unknown layout. Put code-server on PATH.`);
  return command;
}

function installedChromium() {
  const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  const chosen = process.env.REMIT_TEST_BROWSER;
  return findProgram(
    chosen
      ? [chosen]
      : ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge', onMac],
  );
}

function chromium() {
  const canInstall = !process.env.REMIT_TEST_BROWSER && process.getuid?.() === 0 && findProgram(['apt-get']);
  if (!installedChromium() && canInstall) {
    console.log('Installing chromium-headless-shell and fonts-noto-color-emoji with apt-get.');
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    const options = { env, stdio: ['ignore', 'ignore', 'inherit'] };
    run('apt-get', ['update'], options);
    run('apt-get', ['install', '-y', 'chromium-headless-shell', 'fonts-noto-color-emoji'], options);
  }
  const browser = installedChromium();
  if (!browser) throw new Error('Install Chromium or Chrome, and put it on PATH or its path in REMIT_TEST_BROWSER.');
  return browser;
}
