import path from 'node:path';
import { build, installDependencies, main, manifest, ROOT, run } from './lib/project.mjs';
import { packageVsix } from './lib/vsix.mjs';

main(async () => {
  installDependencies();
  build();
  const vsix = await packageVsix();

  run('npm', ['pack', '--ignore-scripts'], { stdio: 'pipe' });
  const tarball = path.join(ROOT, `${manifest.name}-${manifest.version}.tgz`);
  console.log(`\nInstall the extension:  code --install-extension "${vsix}"`);
  console.log(`Install the command:    npm install --global "${tarball}"`);
});
