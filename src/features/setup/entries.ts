// The hooks that are installed for agents: whether they are up to date, and whether they fire.
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { earlierHookCommand, hookCommand, PROBE, SIGNATURE } from '../../agents/commands';
import { type Agent, profileOf, PROFILES } from '../../agents/list';
import { isRemitError, toRemitError } from '../../base/errors';
import type { Location } from '../../base/git/location';
import { runLine } from '../../base/processes/runLine';
import { oneLine } from '../../base/text/text';
import { hookCommandsIn, hooksEdit } from './rules/agents';
import { peek } from './store/files';
import { launcherFor, userHooksFile, userLauncher } from './whereabouts';

export interface InstalledEntry {
  agent: Agent;
  /** In the user's own settings, not the worktree's. */
  isUsers: boolean;
  /** As it is shown. */
  file: string;
  text: string;
}

/** It reads a few files and starts no process. */
export function entriesOfAgents({ root }: Location): InstalledEntry[] {
  return PROFILES.flatMap((profile) =>
    [profile.hooks.file, userHooksFile(profile, process.env)].flatMap((file, index) => {
      const text = peek(path.resolve(root, file));
      const isThere = text.includes(SIGNATURE) && text.includes(`remit hook ${profile.name}`);
      return isThere ? { agent: profile.name, isUsers: index === 1, file, text } : [];
    }),
  );
}

/** Whether an install would change it. Settings that cannot be read are not outdated but broken. */
export function isOutdated({ agent, file, text }: InstalledEntry): boolean {
  try {
    return hooksEdit(agent, file).add(text) !== text;
  } catch (error) {
    if (!isRemitError(error)) throw error;
    return false;
  }
}

export interface EntryReport {
  agent: Agent;
  file: string;
  state: 'works' | 'outdated' | 'broken';
  message: string;
}

/** Runs each entry as its agent would, with a call that the hook is bound to refuse. */
export async function proveEntries(location: Location): Promise<EntryReport[]> {
  const reports: EntryReport[] = [];
  const entries = entriesOfAgents(location);
  const launcher = launcherFor(location);
  // Where the hooks take the user's launcher, only an install for the user mends that.
  const ofUser = entries.find(({ isUsers }) => isUsers && launcher === userLauncher());
  for (const entry of entries) {
    const { agent, file } = entry;
    const hooks = `The hooks of ${profileOf(agent).title} in ${file}`;
    const install = installCommand(entry);
    const isOld = isOutdated(entry);
    const mend = isOld ? install : installCommand(ofUser ?? entry);
    const fault =
      switchedOff(location, agent) ??
      (await faultOf(location, entry).then(
        (cause) => cause && `${cause} Run ${mend}.`,
        (error: unknown) => toRemitError(error).message,
      ));
    const state = fault !== undefined ? 'broken' : isOld ? 'outdated' : 'works';
    const messages = {
      broken: `${hooks} check nothing. ${fault ?? ''}`,
      outdated: `${hooks} are outdated or were edited, and may miss calls. ${install} renews them.`,
      works: `${hooks} reach Remit${launcher ? '.' : ` where it is on the PATH. After ${install} they do anywhere.`}`,
    };
    reports.push({ agent, file, state, message: oneLine(messages[state]) });
  }
  return reports;
}

const installCommand = ({ agent, isUsers }: InstalledEntry) => `"remit install ${agent}${isUsers ? ' --user' : ''}"`;

function switchedOff({ root }: Location, agent: Agent): string | undefined {
  const profile = profileOf(agent);
  const { key, files = [] } = profile.hooks.offSwitch ?? {};
  const isOff = (file: string) =>
    key !== undefined && (parse(peek(path.resolve(root, file))) as Record<string, unknown> | undefined)?.[key] === true;
  const file = [...files, profile.hooks.file, userHooksFile(profile, process.env)].find(isOff);
  return file && `Take "${key ?? ''}" out of ${file}.`;
}

async function faultOf(location: Location, { agent, file, text }: InstalledEntry): Promise<string | undefined> {
  const profile = profileOf(agent);
  const [hook_event_name] = Object.entries(profile.events).find(([, { moment }]) => moment === 'before') ?? [];
  const payload = JSON.stringify({
    hook_event_name,
    cwd: location.root,
    tool_name: profile.shellTools[0],
    tool_input: { command: PROBE.line },
  });
  // Anyone may have committed these settings, so only Remit's own commands are run.
  const own = [hookCommand(profile), earlierHookCommand(agent)];
  for (const command of hookCommandsIn(file, text).filter((found) => own.includes(found))) {
    const appends = profile.appendsPayload && process.platform !== 'win32';
    const { stdout, stderr } = await runLine(
      location,
      appends ? `${command} <<'END'\n${payload}\nEND` : command,
      appends ? '' : payload,
    );
    if (!stdout.includes(PROBE.answer)) return /^.*?\.(?= |$)/m.exec(stderr)?.[0] ?? 'They do not find Remit.';
  }
  return undefined;
}
