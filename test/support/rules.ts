// Facts in memory, for tests of the pure rules.
import { NO_INTEGRATION, NO_TERMS } from '../../src/core/contracts/rules/types';
import { Ownership } from '../../src/core/ownership/rules/ownership';

export const termsOf = (id, owner, more = {}) => ({ ...NO_TERMS, id, owner, exclusivePaths: [`${id}/`], ...more });

/** An active claim on `<task>/`, held from the worktree `here`. Its id is `<task>-1`. */
export const claimOf = (task, owner, { terms = {}, ...more } = {}) => ({
  id: `${task}-1`,
  task,
  owner,
  terms: termsOf(task, owner, terms),
  contractFile: `.remit/tasks/${task}.yaml`,
  worktree: 'here',
  state: 'active',
  avoided: [],
  supersedes: [],
  records: [],
  ...more,
});

/** Beside the claims: ivy integrates, two files are shared, `search/` is planned for sam, and `docs/` has a code owner. */
export const ownershipOf = (claims) =>
  new Ownership({
    integration: { ...NO_INTEGRATION, owner: 'ivy' },
    sharedArtifacts: [{ path: 'package.json' }, { path: 'routes.json' }],
    claims,
    planned: [{ terms: termsOf('search', 'sam'), file: '.remit/tasks/search.yaml', line: 1 }],
    codeOwners: (path) => (path.startsWith('docs/') ? ['@writers'] : []),
    ignoreCase: false,
  });
