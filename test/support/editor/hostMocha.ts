import Mocha from 'mocha';
import { timeout } from '../../../.mocharc.json';

/** Runs inside the extension host, which takes any promise that resolves for a pass. */
export async function runMocha(loadTests: () => void) {
  const mocha = new Mocha({ timeout, color: false, failZero: true, forbidOnly: true });
  mocha.suite.emit('pre-require', globalThis, 'test/host', mocha);
  loadTests();
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures) throw new Error('A host test failed, or none ran.');
}
