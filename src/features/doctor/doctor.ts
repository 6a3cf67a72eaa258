import { toRemitError } from '../../base/errors';
import { statOf } from '../../base/files/files';
import { locate, type Location, requireTrust } from '../../base/git/location';
import { withHold } from '../../core/holds/store/holds';
import { type EntryReport, proveEntries } from '../setup/entries';
import { examineClaims } from './claims';
import { examineGit, examineLinks, examineOperations, examineTargets } from './git';
import { examineLanding, examineScratch } from './interrupted';
import { examineJournal } from './journal';
import { examineLedger } from './ledger';
import { examineCaches, examineLocalFiles } from './localFiles';
import type { Diagnosis } from './rules/doctor';

export interface Fault {
  code: string;
  /** What is wrong. */
  message: string;
  /** Without it, the message says what a person can do. It gives what it did, in a sentence. */
  mend?: () => string | Promise<string>;
}

export type Examination = (location: Location) => Iterable<Fault> | AsyncIterable<Fault>;

/** Each may rely on what the earlier ones mended. */
const EXAMINATIONS: Examination[] = [
  examineGit,
  examineLinks,
  examineOperations,
  examineCaches,
  examineLedger,
  examineLocalFiles,
  examineJournal,
  examineLanding,
  examineScratch,
  examineClaims,
  examineTargets,
];

/** As `runDoctor`, and tries the agents' hooks. One that is only outdated still works, and so is no fault. */
export async function diagnose(
  directory: string,
  options: { dryRun?: boolean; trusted?: boolean },
): Promise<{ findings: Diagnosis[]; hooks: EntryReport[] }> {
  const findings = await runDoctor(directory, options);
  const isOutOfReach = findings.some(({ code }) => ['repository_moved', 'workspace_untrusted'].includes(code));
  const hooks = isOutOfReach ? [] : await proveEntries(locate(directory));
  for (const { state, message } of hooks)
    if (state === 'broken') findings.push({ code: 'hook_broken', status: 'open', message });
  return { findings, hooks };
}

/** Finds what is wrong with a repository's state and mends what it can. It opens a state that nothing else will. */
export async function runDoctor(directory: string, { dryRun = false, trusted = true } = {}): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  const attempt = async (step: () => Promise<void>) => {
    try {
      await step();
    } catch (error) {
      const { code, message } = toRemitError(error);
      // One fault stops several examinations, and its advice to run the doctor is of no use here.
      if (!findings.some((found) => found.code === code && found.status !== 'mended'))
        findings.push({
          code,
          status: 'open',
          message: message.replace(/ Run "remit doctor"( if this goes on)?\.$/, ''),
        });
    }
  };
  const examine = async (location: Location, examination: Examination) => {
    for await (const { code, message, mend } of examination(location)) {
      if (mend && !dryRun) findings.push({ code, status: 'mended', message: `${message} ${await mend()}` });
      else findings.push({ code, status: mend ? 'mendable' : 'open', message });
    }
  };

  await attempt(async () => {
    const location = locate(directory, trusted);
    requireTrust(location);
    const examineAll = async () => {
      for (const examination of EXAMINATIONS) await attempt(() => examine(location, examination));
    };
    // A repository in which Remit has no state stays without any.
    if (dryRun || !statOf(location.stateDir)) await examineAll();
    else await withHold(location, 'doctor', { command: 'remit doctor' }, examineAll);
  });
  return findings;
}
