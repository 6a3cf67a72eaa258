import path from 'node:path';
import type * as vscode from 'vscode';
import { ago, count, oneLine } from '../../../base/text/text';
import type { Claim } from '../../../core/ledger/rules/claim';
import type { Artifact, Verification } from '../../../core/packages/rules/format';
import type { Repository } from '../../../hosts/editor/repository';
import { revisionUri } from '../../../hosts/editor/revisions';
import { firstRows, type Row, WARNING } from '../../../hosts/editor/rowView';
import type { Assessment } from '../assess';
import { type GatePreview, interruptedTask } from '../queue';
import { canOverrule, type Finding, type OverruledFinding, titleOf } from '../rules/findings';
import { type GateReport, type QueueState, standingWords } from '../rules/report';
import type { SharedWrite } from '../sharedWrites';
import { type GateSubject, isSettleable, isSignable } from './subject';

type GateRow = Row & Partial<GateSubject>;

export const packageKey = (task: string): string => `package ${task}`;

const FAILED = { icon: 'error', color: 'list.errorForeground' };

const STANDINGS: Record<QueueState, { icon: string; color?: string }> = {
  waiting: { icon: 'package', color: 'charts.blue' },
  accept: { icon: 'pass-filled', color: 'testing.iconPassed' },
  needs_evidence: WARNING,
  conflict: FAILED,
  stop: { icon: 'stop-circle', color: FAILED.color },
  returned: { icon: 'reply' },
};

/** Only what passed on the merged result is green. */
const RESULTS: Record<GateReport['local' | 'global'], Pick<Row, 'label' | 'icon' | 'color'>> = {
  'passed locally': { label: 'Passed locally', icon: 'check' },
  'failed locally': { label: 'Failed locally', ...FAILED },
  'passed globally': { label: 'Passed globally', icon: 'verified-filled', color: 'testing.iconPassed' },
  'failed globally': { label: 'Failed globally', ...FAILED },
  'not verified': { label: 'Not verified', icon: 'circle-large-outline', color: 'descriptionForeground' },
};

export function packageRow(
  repository: Repository,
  claim: Claim,
  { report, state: standing, assessment }: GatePreview,
): GateRow {
  const target = { repository, task: claim.task, package: report.package ?? undefined };

  const { delivery } = assessment ?? {};
  return {
    ...target,
    ...STANDINGS[standing],
    key: packageKey(claim.task),
    label: claim.task,
    description: standingWords(report, standing),
    tooltip: [
      claim.terms.title || claim.task,
      delivery && `Delivered by ${delivery.owner}, ${ago(delivery.createdAt, Date.now())}`,
      delivery?.summary,
    ],
    context: ['package', standing, report.findings.some(isSignable) && 'signable'],
    expanded: true,
    children: () => [
      ...firstRows(report.findings, (finding) => findingRow(target, finding)),
      ...firstRows(report.overruled, overruledRow).map((row) => ({ ...row, key: `overruled ${row.key}` })),
      ...(assessment ? [...resultRows(report, assessment), changesRow(target, assessment)] : []),
      ...report.notes.map(({ code, message }) => ({ key: code, label: message, icon: 'info' })),
    ],
  };
}

function findingRow(target: GateSubject, finding: Finding): GateRow {
  const { code, subject, message, next, decision } = finding;
  const { icon, color } = STANDINGS[decision];
  const about = { ...target, finding, path: isSettleable(finding) ? subject : undefined };
  return {
    ...about,
    key: `${code} ${subject}`,
    label: titleOf(finding),
    // A path's name comes first, since the row has little room.
    description: subject.replace(/^(\S+)\/([^\s/]+)$/, '$2 · $1') || message.replace(`${titleOf(finding)}: `, ''),
    tooltip: [message, next],
    icon,
    color,
    context: [
      'finding',
      isSignable(finding) && 'signable',
      isSettleable(finding) && 'settleable',
      canOverrule(finding) && 'overrulable',
    ],
    command: { command: 'remit.explainFinding', title: 'Explain', arguments: [about] },
  };
}

function overruledRow(finding: OverruledFinding): Row {
  const { code, subject, message, by, reason } = finding;
  return {
    key: `${code} ${subject}`,
    label: 'Overruled',
    description: [titleOf(finding), subject].filter(Boolean).join(': '),
    tooltip: [message, `Overruled by ${by}: ${reason}`],
    icon: 'law',
  };
}

function resultRows(report: GateReport, { delivery, target }: Assessment): Row[] {
  const row = (key: string, result: keyof typeof RESULTS, description: string, checks: readonly Verification[]) => ({
    ...RESULTS[result],
    key,
    description,
    children: checks.length > 0 ? () => checks.map(checkRow) : undefined,
  });
  return [
    row('local', report.local, `by ${delivery.owner}`, delivery.verification),
    row('global', report.global, `against ${target.name}`, report.globalChecks),
  ];
}

function checkRow(check: Verification, index: number): Row {
  const { name, command, outcome, note, durationMs } = check;
  return {
    ...(outcome === 'failed' ? FAILED : { icon: outcome === 'passed' ? 'check' : 'circle-slash' }),
    key: String(index),
    label: name,
    description: outcome === 'not_run' ? 'not run' : `${outcome}, ${(durationMs / 1000).toFixed(1)} s`,
    tooltip: [command ?? name, note],
    command: { command: 'remit.showCheckOutput', title: 'Show Output', arguments: [check] },
  };
}

function changesRow(target: GateSubject, assessment: Assessment): GateRow {
  const { artifacts } = assessment.delivery;
  const { sharedWrites } = assessment.merge;
  const counts = [
    count(artifacts.length, 'file'),
    sharedWrites.length > 0 && count(sharedWrites.length, 'shared write'),
  ];
  return {
    ...target,
    key: 'changes',
    label: 'Changes',
    description: counts.filter(Boolean).join(', '),
    icon: 'diff-multiple',
    context: ['changes'],
    children: () => [
      ...firstRows(artifacts, (artifact) => artifactRow(assessment, artifact)),
      ...sharedWrites.map((write) => sharedWriteRow(target, assessment, write)),
    ],
  };
}

/** The two sides of an artifact, as the package has them. */
export const sidesOf = ({ location: { root }, trees }: Assessment, { path: file, from = file }: Artifact) =>
  [revisionUri(root, from, trees.base), revisionUri(root, file, trees.tree)] as const;

function artifactRow(assessment: Assessment, artifact: Artifact): Row {
  const { path: file, change, linesAdded, linesRemoved } = artifact;
  const [before, after] = sidesOf(assessment, artifact);
  const lines = linesAdded === null ? 'binary' : `+${linesAdded} −${linesRemoved ?? 0}`;
  return {
    key: file,
    label: path.posix.basename(file),
    description: `${assessment.delivery.alsoEdited?.includes(file) ? 'also edited' : change}, ${lines}`,
    tooltip: [file],
    icon: `diff-${change === 'deleted' ? 'removed' : change}`,
    command: diffOf(before, after, `${path.posix.basename(file)} (delivered by ${assessment.claim.task})`),
  };
}

const WRITE_WORDS: Record<SharedWrite['state'], string> = {
  merged: 'shared, merges cleanly',
  settled: 'shared, settled',
  regenerated: 'shared, rebuilt by the gate',
  clash: 'shared, clashes',
  unsettled: 'shared, to be settled',
};

function sharedWriteRow(
  target: GateSubject,
  assessment: Assessment,
  { path: file, state, notes }: SharedWrite,
): GateRow {
  const { location, merge, target: into, claim } = assessment;
  const about = { ...target, path: file };
  const name = path.posix.basename(file);
  const settle = { command: 'remit.settleProposal', title: 'Settle', arguments: [about] };
  const [before, after] = [revisionUri(location.root, file, into.tree), revisionUri(location.root, file, merge.tree)];
  const open = merge.tree === undefined ? settle : diffOf(before, after, `${name} (${into.name} with ${claim.task})`);
  return {
    ...about,
    key: `shared ${file}`,
    label: name,
    description: WRITE_WORDS[state],
    tooltip: [file, ...notes],
    icon: 'git-merge',
    context: [state !== 'regenerated' && 'settleable'],
    command: state === 'regenerated' ? undefined : open,
  };
}

const diffOf = (before: vscode.Uri, after: vscode.Uri, title: string): vscode.Command => ({
  command: 'vscode.diff',
  title: 'Open Changes',
  arguments: [before, after, oneLine(title), { preserveFocus: true }],
});

export function interruptedRows(repository: Repository): GateRow[] {
  const task = interruptedTask(repository.snapshot);
  if (task === undefined) return [];
  const command = { command: 'remit.integrate', title: 'Integrate', arguments: [{ repository, task }] };
  return [{ ...WARNING, key: 'interrupted', label: 'Finish the interrupted integration', description: task, command }];
}

/** The latest tasks that reached their target. */
export function integratedRows({ snapshot }: Repository): Row[] {
  const rows = snapshot.ledger.ended.flatMap(({ task, owner, end }): Row[] => {
    if (end.type !== 'integrated') return [];
    const how = end.gated ? 'through the gate' : end.merged ? 'by a merge' : 'without the gate';
    return [
      {
        key: end.id,
        label: task,
        description: how,
        tooltip: [
          `Integrated ${how}, ${ago(end.at, Date.now())}`,
          `Owner: ${owner}`,
          end.commit && `Commit: ${end.commit.slice(0, 10)}`,
        ],
        icon: 'git-commit',
      },
    ];
  });
  const group = { key: 'integrated', label: 'Integrated', description: String(rows.length), icon: 'history' };
  return rows.length > 0 ? [{ ...group, children: () => rows }] : [];
}
