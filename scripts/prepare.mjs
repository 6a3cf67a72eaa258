import { build, installDependencies, main } from './lib/project.mjs';

// In a global install from a git URL, npm runs this script in a temporary clone that has no dependencies yet.
main(async () => {
  const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;
  if (gitUrl && isGlobal === 'true' && copies !== 'true') {
    throw new Error('npm would link to a clone that it then deletes. Use: npm install --global --install-links URL');
  }
  installDependencies();
  build();
});
