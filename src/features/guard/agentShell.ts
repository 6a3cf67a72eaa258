// What a shell command writes cannot be told beforehand, so it is found afterwards.
import path from 'node:path';
import type { ShellLine } from '../../agents/agentEvents';
import { statOf } from '../../base/files/files';
import { shellPlace } from '../../base/files/shellPlace';
import type { Location } from '../../base/git/location';
import { hasRepository } from '../../base/git/plainFolder';
import { readStatus } from '../../base/git/status';
import { isRead } from '../../base/text/shell/command';
import { workingClaim } from '../../core/callers/rules/caller';
import { endShellTurn, noteBusy, noteShell, type RunningCommand, type Turn } from '../../core/callers/store/turns';
import { judgeWritten, passes } from '../../core/ownership/rules/verdict';
import { linkIn, pathIn } from '../../core/paths';
import { noteEdits } from '../edits/note';
import { noteAllMade, noteMade } from '../journal/made';
import { type Aftermath, beginCommand, type Command, endCommand } from '../journal/record';
import { commandEffect, names } from '../journal/rules/commandEffect';
import type { HookCall } from './hookCall';
import { shellWritesText } from './rules/agentText';

/** Notes that a command is about to run. One that only reads starts no git. */
export async function noteCommand(agent: HookCall, shell: ShellLine): Promise<void> {
  const { location, event, hints } = agent;
  const { line, commands } = shell;
  const { writes, byGit, makes } = commandEffect(commands);
  const runsRemit = commands.some(({ program, args }) => [program, ...args].includes('remit'));
  const command: RunningCommand = { writes, runsRemit };
  const writer = writes ? agent.writer : undefined;
  if (writer) {
    const { caller, snapshot } = await agent.context();
    const told = {
      session: writer.session.id,
      work: workingClaim(caller, snapshot)?.work,
      line,
      byGit,
      makes,
      named: namedBy(location, shell),
    };
    try {
      if (makes.length > 0) await noteAllMade(writer.journal);
      command.begun = await beginCommand(writer.journal, told);
    } catch (error) {
      agent.warn(error);
    }
  }
  agent.note(() => noteShell(location, event.id, hints, line, command));
}

/** Records what a command changed and made. `text` says which of those files the session may not write. */
export async function endShell(agent: HookCall): Promise<{ aftermath?: Aftermath; text?: string }> {
  const { location, event, writer } = agent;
  const { shell } = event.call;
  const record = async (line: ShellLine, turn: Turn) => {
    if (!turn.command?.writes) return undefined;
    if (!writer) return { written: await writtenWithoutJournal(location, turn.at, namedBy(location, line)) };
    const [aftermath] = await Promise.all([endCommand(writer.journal, turn), noteMade(writer.journal, turn)]);
    return { aftermath, written: aftermath.written };
  };
  const ended = shell && (await endShellTurn(location, event.id, shell.line, (turn) => record(shell, turn)));
  if (!ended) return {};
  const { aftermath, written } = ended;
  const context = await agent.context();
  const { snapshot, caller } = context;
  if (!snapshot.inUse) return { aftermath };

  const said = [true, false].map((certain) => {
    const paths = written.filter((file) => file.certain === certain).map((file) => file.path);
    agent.note(() => noteEdits(context, paths, certain ? {} : { uncertain: true }));
    if (paths.some((file) => certain || snapshot.ownership.holderOf(file).task === caller.task))
      agent.note(() => noteBusy(location, event.id, agent.hints));
    const offences = paths
      .map((file) => ({ judgement: judgeWritten(file, caller, snapshot), caller }))
      .filter(({ judgement }) => !passes(judgement));
    return offences.length > 0 ? shellWritesText(offences, !certain) : undefined;
  });
  return { aftermath, text: said.filter(Boolean).join('\n') || undefined };
}

/** The paths that a line names as its targets, from the root. */
function namedBy(location: Location, shell: ShellLine): Command['named'] {
  return commandEffect(shell.commands).named.flatMap(({ cwd, path: file, reach }) => {
    const absolute = shellPlace.resolve(cwd, file);
    // A link that is removed or moved is itself the target, and one that is written to leads to it.
    const both = isRead(absolute) ? [pathIn(location, absolute), linkIn(location, absolute)] : [];
    return both.flatMap((inside) => (inside ? { path: inside, reach } : []));
  });
}

/** With no journal, as in a folder without git, this goes by the files' times. A deleted one has none, and must be named. */
async function writtenWithoutJournal(location: Location, started: number, named: Command['named']) {
  const { dirty } = hasRepository(location) ? await readStatus(location) : { dirty: [] };
  return dirty.flatMap(({ path: file, change }) => {
    const certain = named.some((target) => names(target, file, change === 'added'));
    const hasChanged =
      change === 'deleted' ? certain : (statOf(path.join(location.root, file))?.ctimeMs ?? 0) >= started;
    return hasChanged ? { path: file, certain } : [];
  });
}
