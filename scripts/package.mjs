import fs from 'node:fs';
import path from 'node:path';
import { build, installDependencies, main, manifest, ROOT, run } from './lib/project.mjs';
import { packageVsix } from './lib/vsix.mjs';

const VSIX_LIMIT = 1_000_000;

main(async () => {
  installDependencies();
  build();
  const vsix = await packageVsix();
  const { size } = fs.statSync(vsix);
  if (size >= VSIX_LIMIT) throw new Error(`${vsix} has ${size} bytes. It must stay under ${VSIX_LIMIT}.`);

  run('npm', ['pack', '--ignore-scripts'], { stdio: 'pipe' });
  const tarball = path.join(ROOT, `${manifest.name}-${manifest.version}.tgz`);
  console.log(`\nInstall the extension:  code --install-extension "${vsix}"`);
  console.log(`Install the command:    npm install --global "${tarball}"`);
});
