import assert from 'node:assert/strict';
import { importProblem } from '../../scripts/lib/layers.mjs';

describe('the layers', () => {
  // The file, what it imports, and the problem if there is one.
  const rows = [
    ['features/gate/gate', '../delivery/verify'],
    ['features/gate/gate', './store/files'],
    ['features/gate/cli', '../../hosts/cli/cli'],
    ['features/gate/editor/view', 'vscode'],
    ['features/gate/store/files', 'node:fs'],
    ['features/gate/rules/report', '../../../base/text/text'],
    ['core/callers/rules/caller', '../../../agents/list'],
    ['core/contracts/rules/edit', 'yaml'],
    ['hosts/cli/main', '../../features/gate/cli'],
    ['features/delivery/verify', '../gate/gate', /delivery may not import features\/gate\/gate, which comes after it/],
    ['core/snapshot', '../features/edits/edits', /core may not import/],
    ['base/git/run', '../../core/snapshot', /base may not import/],
    ['hosts/cli/cli', '../../features/gate/cli', /hosts may not import/],
    ['features/gate/cli', '../../hosts/cli/main', /gate may not import hosts\/cli\/main/],
    ['features/unlisted/thing', '../../core/snapshot', /Add unlisted to FEATURES/],
    ['features/gate/gate', 'vscode', /Only an editor face/],
    ['features/gate/rules/report', 'node:fs', /no I\/O/],
    ['features/board/page/board', 'node:path', /no I\/O/],
    ['agents/claude', 'node:fs', /no I\/O/],
    ['features/gate/store/files', '../../../base/git/run', /Only base\/git runs git/],
    ['features/gate/rules/report', '../../../base/git/trees', /"rules" imports only rules\./],
    ['features/gate/store/files', '../gate', /"store" imports only/],
    ['features/gate/cli', './store/files', /"cli" imports only/],
    ['features/gate/cli', './editor/view', /"cli" imports only/],
    ['features/gate/gate', './cli', /"action" imports only/],
  ];
  for (const [file, name, problem] of rows) {
    it(`${problem ? 'keep' : 'let'} ${file} ${problem ? 'from' : 'import'} ${name}`, () => {
      assert.match(importProblem(file, name) ?? '', problem ?? /^$/);
    });
  }
});
