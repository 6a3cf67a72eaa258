import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { manifest, run } from '../../scripts/lib/project.mjs';
import { bookshop, folderAt, PROJECT, repository, tempDir } from '../support/repos';

describe('the command, installed outside the checkout', function () {
  // A git install fetches the build's dependencies, unless npm has them in its cache.
  this.timeout(600_000);

  it('claims and delivers when it comes from the tarball, which holds no sources and needs no dependencies', () => {
    const copy = checkoutCopy();
    fs.symlinkSync(path.join(PROJECT, 'node_modules'), copy.path('node_modules'), 'junction');
    npm(['pack'], copy.root);

    assertInstallsAndWorks(['--offline', copy.path(`${manifest.name}-${manifest.version}.tgz`)]);
  });

  it('claims and delivers when it comes from a git URL', () => {
    assertInstallsAndWorks(['--prefer-offline', '--install-links', `git+${pathToFileURL(checkoutCopy().root)}`]);
  });
});

function assertInstallsAndWorks(source) {
  const prefix = tempDir();
  npm(['install', '--global', '--prefix', prefix, ...source], tempDir());
  const onWindows = process.platform === 'win32';
  assertShipsOnlyTheProduct(path.join(prefix, onWindows ? '' : 'lib', 'node_modules', manifest.name));
  assertClaimsAndDelivers(path.join(prefix, onWindows ? 'remit.cmd' : 'bin/remit'));
}

/** A repository of the checkout's present files. npm builds before it packs, and other tests are using dist/. */
function checkoutCopy() {
  const copy = repository();
  const ignored = /^(\.git|\.cache|\.vscode-test|node_modules|dist|.*\.(vsix|tgz))$/;
  for (const name of fs.readdirSync(PROJECT).filter((name) => !ignored.test(name))) {
    fs.cpSync(path.join(PROJECT, name), copy.path(name), { recursive: true });
  }
  return copy.commit();
}

const npm = (args, cwd) =>
  run('npm', [...args, '--no-audit', '--no-fund', '--no-update-notifier'], { cwd, stdio: 'pipe' });

function assertShipsOnlyTheProduct(installed) {
  assert.deepEqual(fs.readdirSync(installed).sort(), ['LICENSE', 'README.md', 'dist', 'package.json', 'schemas']);
  const notices = folderAt(installed).read('dist/THIRD-PARTY-NOTICES.txt');
  assert.match(notices, /^yaml \d.*\n\nCopyright Eemeli Aro/m);
}

function assertClaimsAndDelivers(command) {
  const shop = bookshop();
  const remit = (...args) => JSON.parse(run(command, [...args, '--json'], { cwd: shop.root, stdio: 'pipe' }));
  assert.equal(remit('claim', 'cart-model').claim.task, 'cart-model');

  shop.append('src/cart/cart.js', 'export const empty = () => [];\n');
  const { artifacts, verification } = remit('deliver', '--task', 'cart-model', '--summary', 'Add an empty cart');
  assert.deepEqual(
    artifacts.map((artifact) => artifact.path),
    ['src/cart/cart.js'],
  );
  assert.deepEqual(
    verification.map((check) => check.outcome),
    ['passed'],
  );
}
