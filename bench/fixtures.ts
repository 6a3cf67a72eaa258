import { execFileSync } from 'node:child_process';
import { type Context, openContext } from '../src/core/context';
import { record } from '../src/core/ledger/record';
import { claimTask } from '../src/features/claims/claim';
import { folderAt, tempDir } from '../test/support/repos';

export const range = <T>(length: number, item: (i: number) => T) => Array.from({ length }, (_, i) => item(i));

/** The `n`th source file of a package. Ten share a folder. */
export const sourceFile = (index: number, n: number) => `packages/p${index}/d${Math.floor(n / 10)}/f${n}.txt`;

/** A packed repository, as after a clone, in which task `t7` owns `packages/p7/` and its tests. */
export function monorepo(contracts: number, filesEach = 1, others: Record<string, string> = {}) {
  const files = [
    ['.remit/integration.yaml', 'owner: lead\nsharedArtifacts: [docs/progress.md, package-lock.json]\n'],
    ['docs/api.md', '# API\n'],
    ...range(contracts, (i) => [`.remit/tasks/t${i}.yaml`, contractText(i)]),
    ...range(contracts * filesEach, (n) => [sourceFile(Math.floor(n / filesEach), n % filesEach), `${n}\n`]),
    ...Object.entries(others),
  ];
  const repo = folderAt(tempDir());
  repo.git('init', '-q');
  commitTo(repo, 'main', files);
  repo.git('reset', '-q', '--hard');
  return repo;
}

/** Commits pairs of a path and its text to a new branch, which starts at `parent`. The worktree stays as it is. */
export function commitTo(repo, branch: string, files: string[][], parent?: string): void {
  const input = [
    `commit refs/heads/${branch}\ncommitter Test <test@example.com> 1700000000 +0000\ndata 0\n`,
    parent ? `from ${parent}\n` : '',
    ...files.map(([file, text]) => `M 100644 inline ${file}\ndata ${Buffer.byteLength(text)}\n${text}\n`),
  ];
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.root, input: input.join('') });
}

/** Claims the first `count` tasks. */
export async function claimFirst(repo, count: number): Promise<void> {
  const context = await openContext(repo.root, {});
  const { claim } = await claimTask(context, 't0');
  for (let i = 1; i < count; i++) await claimLike(context, claim, `t${i}`);
}

/** Writes a claim to the ledger as `remit claim` does. What git would say is copied from an earlier one, to save time. */
export async function claimLike(context: Context, earlier, task: string) {
  const { terms, file } = context.snapshot.rules.contracts.find((contract) => contract.terms.id === task)!;
  const { worktree, branch, target, base, inputs, avoided, leaseMinutes } = earlier;
  const id = crypto.randomUUID();
  const own = { work: id, owner: terms.owner, terms, contractFile: file };
  const grant = { ...own, worktree, branch, target, base, inputs, avoided, leaseMinutes };
  const state = await record(context, () => ({ type: 'claimed', claim: id, task, grant, changes: [] }));
  return state.claims.at(-1)!;
}

const contractText = (i: number) => `title: Work on package ${i}
owner: agent-${i % 50}
exclusivePaths:
  - packages/p${i}/
  - test/p${i}/**/*.test.{ts,tsx}
  - '!packages/p${i}/generated/'
inputSnapshot: [docs/api.md]
acceptance:
  - review: It works
stopConditions: [shared-artifact-needed, ownership-conflict, input-drift]
`;
