// Whether some sessions' work in some files can be taken apart from the rest.
import { RemitError } from '../../../base/errors';
import { oneLine, operands, option, some } from '../../../base/text/text';
import { assign } from './changes';
import { hunksOf } from './hunks';
import { isLine, isWhole, sameTokens } from './tokens';
import { bySessions, dependenciesOf, inHead, type Stroke, strokesOf, type Weave, withChanges } from './weave';

export interface WovenFile {
  path: string;
  weave: Weave;
}

/** The files in which these sessions have changed anything. */
export const filesOf = <File extends WovenFile>(files: readonly File[], sessions: readonly (string | null)[]): File[] =>
  files.filter(
    ({ weave }) =>
      !sameTokens(withChanges(weave, bySessions(sessions)), inHead(weave)) ||
      dependenciesOf(weave).some(({ later }) => sessions.includes(later)),
  );

/** The sessions whose work is taken in a file. */
export type Chosen = (path: string) => string[];

/** The files with chosen work. It refuses where some of that is later than `until`. */
export function chosenFiles<File extends WovenFile>(
  files: readonly File[],
  idsIn: Chosen,
  nameOf: Namer,
  until = Infinity,
): File[] {
  const chosen = files.filter((file) => filesOf([file], idsIn(file.path)).length > 0);
  const late = chosen.flatMap(({ path, weave }) => {
    const strokes = weave.flatMap(strokesOf).filter(({ at }) => at > until);
    return idsIn(path).flatMap((id) => (strokes.some(bySessions([id])) ? { path, name: nameOf(id) } : []));
  });
  if (late.length === 0) return chosen;
  const [sessions, paths] = [[...new Set(late.map(({ name }) => name))], [...new Set(late.map(({ path }) => path))]];
  const message = `${some(sessions)} changed ${some(paths)} meanwhile. Run this again.`;
  throw new RemitError('refused', 'changed_meanwhile', oneLine(message), { sessions, files: paths });
}

export interface LineCounts {
  added: number;
  removed: number;
}

/** A file without lines counts as one. */
export function countsOf(weave: Weave, session: string | null): LineCounts {
  const earlier = dependenciesOf(weave).flatMap((found) => (found.later === session ? [found.earlier] : []));
  const text = (sessions: (string | null)[]) =>
    withChanges(weave, bySessions(sessions)).filter((token) => isLine(token) || isWhole(token));
  const hunks = hunksOf(text(earlier), text([session, ...earlier]));
  return {
    added: hunks.reduce((sum, { from, to }) => sum + to - from, 0),
    removed: hunks.reduce((sum, { start, end }) => sum + end - start, 0),
  };
}

/** Whether only the time speaks for a change of theirs, or it is entangled with one of nobody known. */
export function isUnsure(weave: Weave, sessions: readonly string[]): boolean {
  const isChosen = (session: string | null) => session !== null && sessions.includes(session);
  return (
    weave.flatMap(strokesOf).some(({ session, likely }) => likely && isChosen(session)) ||
    dependenciesOf(weave).some(
      ({ later, earlier }) => (later === null && isChosen(earlier)) || (earlier === null && isChosen(later)),
    )
  );
}

/** Whether lines stay unsure after the agent has assigned all that it may. */
export const needsPerson = (weave: Weave, sessions: readonly string[], own = sessions[0] ?? ''): boolean =>
  isUnsure(assign(weave, { session: own, only: own }), sessions);

/** Names a session as people know it. */
export type Namer = (id: string) => string;

export function requireCommittable(files: readonly WovenFile[], idsIn: Chosen, nameOf: Namer, byAgent: boolean): void {
  requireApart(files, idsIn, nameOf, 'commit');
  const unsure = files.filter(({ path, weave }) => isUnsure(weave, idsIn(path))).map(({ path }) => path);
  if (unsure[0] === undefined) return;
  const name = nameOf(idsIn(unsure[0])[0] ?? '');
  const command = (whom: string) => `"remit assign ${operands(unsure.slice(0, 8), whom)}"`;
  const asksPerson = byAgent && files.some(({ path, weave }) => needsPerson(weave, idsIn(path)));
  const shown = `"remit who ${operands(unsure.slice(0, 8), '--lines')}" shows them`;
  const message = `Remit is not sure who wrote some lines in ${some(unsure)}; ${shown}. If ${name} wrote all that are likely or unknown, ${asksPerson ? 'ask the person to run' : 'run'} ${command(option('--session', name))}; if not, ${command('--nobody')}.`;
  throw new RemitError('refused', 'unsure', oneLine(message), { files: unsure });
}

/** The other sessions that must go along. A commit needs what it builds on. An undo needs what builds on it. */
export const entangled = (files: readonly WovenFile[], sessions: readonly string[], act: 'commit' | 'undo') =>
  files.flatMap(({ path, weave }) =>
    dependenciesOf(weave).flatMap(({ later, earlier }) => {
      const [own, other] = act === 'commit' ? [later, earlier] : [earlier, later];
      return own !== null && other !== null && sessions.includes(own) && !sessions.includes(other)
        ? { path, own, other }
        : [];
    }),
  );

export function requireApart(files: readonly WovenFile[], idsIn: Chosen, nameOf: Namer, act: 'commit' | 'undo'): void {
  const found = files.flatMap((file) => entangled([file], idsIn(file.path), act));
  const [first] = found;
  if (!first) return;
  const others = [...new Set(found.map(({ other }) => nameOf(other)))];
  const paths = [...new Set(found.map(({ path }) => path))];
  const [later, earlier] = act === 'commit' ? [nameOf(first.own), some(others)] : [some(others), nameOf(first.own)];
  const together = others.map((name) => option('--with', name)).join(' ');
  const message = `${later} built on work of ${earlier} in ${some(paths)}. Add "${together}" to take both, ${act} ${some(others)} first, or name other files.`;
  throw new RemitError('refused', 'depends_on', oneLine(message), { sessions: others, files: paths });
}

export interface ClaimsInFile {
  /** By a claim's `work`: whether its lines there are `certain`, only `likely`, or all `gone` again. */
  states: ReadonlyMap<string, 'certain' | 'likely' | 'gone'>;
  /** The changes that may be a claim's: likely ones, and those of nobody known. */
  doubtful: readonly Stroke[];
}

export type ClaimsInFiles = ReadonlyMap<string, ClaimsInFile>;
