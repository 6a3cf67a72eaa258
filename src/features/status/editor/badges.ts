import * as vscode from 'vscode';
import { oneLine, some } from '../../../base/text/text';
import { workingClaim } from '../../../core/callers/rules/caller';
import type { Holder } from '../../../core/ownership/rules/ownership';
import { describeHolder } from '../../../core/ownership/rules/verdictText';
import { isFolder } from '../../../core/paths';
import type { Snapshot } from '../../../core/snapshot';
import type { Repository } from '../../../hosts/editor/repository';
import { isOn, onDidChangeSettings } from '../../../hosts/editor/settings';
import type { Workspace, WorkspaceFile } from '../../../hosts/editor/workspace';
import type { ShownSession, WorktreeSessions } from '../../journal/editor/follower';
import { LiveSessions } from '../../journal/editor/live';
import { titled } from '../../journal/editor/subject';
import { assignBadges, plannedBadge, writerBadge } from '../rules/badges';

const OWN_MARK = '★';
const SHARED_MARK = '◆';
const NO_OWNER = '?';
/** The editor redraws named files sooner than it does all, and without a blink. It may drop names from a long list. */
const MOST_NAMED = 100;

/** Badges carry no colour, which would hide git's. */
export function registerBadges(workspace: Workspace, live: LiveSessions): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri[] | undefined>();
  /** The files whose badges the editor remembers. */
  const asked = new Map<string, vscode.Uri>();
  let drawn = '';
  const hasNews = ({ snapshot }: Repository) =>
    snapshot.inUse || snapshot.hasJournal || snapshot.codeownersVersion !== '';
  const provider: vscode.FileDecorationProvider = {
    onDidChangeFileDecorations: changed.event,
    provideFileDecoration(uri) {
      if (asked.size <= MOST_NAMED) asked.set(uri.toString(), uri);
      const file = workspace.all.some(hasNews) && isOn('badges.enabled') ? workspace.find(uri) : undefined;
      return file?.path ? decorationOf(file, writersOf(file, live.of(file.repository))) : undefined;
    },
  };
  const redraw = () => {
    const named = asked.size <= MOST_NAMED ? [...asked.values()] : undefined;
    if (!named) asked.clear();
    changed.fire(named);
  };
  const redrawIfChanged = () => {
    const now = [...workspace.all.map(ownersKey), ...live.all.map(writersKey)].join();
    if (now !== drawn) redraw();
    drawn = now;
  };

  return vscode.Disposable.from(
    changed,
    vscode.window.registerFileDecorationProvider(provider),
    workspace.onDidChange(redrawIfChanged),
    live.onDidChange(redrawIfChanged),
    onDidChangeSettings(redraw),
  );
}

/** All that badges depend on. A heartbeat changes none of it, and so redraws nothing. */
function ownersKey({ root, snapshot, caller }: Repository): string {
  const { inUse, claims, planned, ownership, codeownersVersion } = snapshot;
  return JSON.stringify([
    [
      root,
      inUse,
      codeownersVersion,
      workingClaim(caller, snapshot)?.id,
      snapshot.integration.owner,
      ownership.sharedPatterns,
    ],
    claims.map(({ task, owner, state, terms }) => [task, owner, state, terms.exclusivePaths]),
    planned.map(({ terms }) => [terms.id, terms.owner, terms.exclusivePaths]),
  ]);
}

const writersKey = ({ sessions }: WorktreeSessions) =>
  JSON.stringify(
    sessions.map((session) => session.id !== null && [titled(session), session.parts.map(({ path }) => path)]),
  );

function writersOf({ path }: WorkspaceFile, shown: WorktreeSessions | undefined): ShownSession[] {
  const parts = shown?.files.get(path)?.parts ?? [];
  return shown?.sessions.filter(({ id }) => id !== null && parts.some(({ session }) => session === id)) ?? [];
}

/** The badge is the owner's where a contract speaks, and else the writer's. The tooltip names both. */
function decorationOf(file: WorkspaceFile, writers: readonly ShownSession[]): vscode.FileDecoration | undefined {
  const { snapshot, caller } = file.repository;
  const holder = holderOf(file);
  const isOwn = holder.kind === 'claimed' && holder.claim === workingClaim(caller, snapshot);
  const isOwned = holder.kind === 'codeowners' || (holder.kind !== 'unowned' && snapshot.inUse);
  const facts = [
    isOwn && 'Yours',
    isOwned && describeHolder(holder),
    writers.length > 0 && `Changed by ${some(writers.map(titled), 5)}`,
  ].filter(Boolean);
  const badge = isOwn
    ? OWN_MARK
    : ((snapshot.inUse ? ownerBadge(snapshot, holder) : undefined) ??
      writerBadge(writers) ??
      codeownerBadge(snapshot, holder));
  return facts.length > 0 ? new vscode.FileDecoration(badge, oneLine(facts.join('. '))) : undefined;
}

function ownerBadge(snapshot: Snapshot, holder: Holder): string | undefined {
  if (holder.kind === 'shared') return SHARED_MARK;
  if (holder.kind === 'claimed') return badgeOf(snapshot, holder.owner);
  if (holder.kind !== 'planned') return undefined;
  return holder.owner === null ? NO_OWNER : plannedBadge(badgeOf(snapshot, holder.owner));
}

const codeownerBadge = (snapshot: Snapshot, holder: Holder) =>
  holder.kind === 'codeowners' && isOn('badges.codeowners')
    ? badgeOf(snapshot, holder.owner.replace(/^@(.*\/)?/, ''))
    : undefined;

/** The editor does not say whether a row is a folder, so the disk is asked where that changes the answer. */
function holderOf({ repository: { snapshot }, path }: WorkspaceFile): Holder {
  const [asFile, asFolder] = [snapshot.ownership.holderOf(path), snapshot.ownership.holderOf(`${path}/`)];
  return (asFile.kind !== asFolder.kind || asFile.task !== asFolder.task) && isFolder(snapshot.location, path)
    ? asFolder
    : asFile;
}

const badgesBySnapshot = new WeakMap<Snapshot, Map<string, string>>();

/** The badge of an owner. Done tasks' owners keep theirs reserved, so that nobody's letters change as work ends. */
export function badgeOf(snapshot: Snapshot, owner: string): string {
  let badges = badgesBySnapshot.get(snapshot);
  if (!badges) {
    const owners = [
      ...snapshot.rules.contracts.map(({ terms }) => terms.owner),
      ...snapshot.claims.map((claim) => claim.owner),
    ];
    badgesBySnapshot.set(snapshot, (badges = assignBadges(owners.filter(Boolean))));
  }
  return badges.get(owner) ?? assignBadges([owner], badges).get(owner) ?? NO_OWNER;
}
