import * as vscode from 'vscode';
import { oneLine } from '../../../base/text/text';
import { workingClaim } from '../../../core/callers/rules/caller';
import type { Holder } from '../../../core/ownership/rules/ownership';
import { describeHolder } from '../../../core/ownership/rules/verdictText';
import { isFolder } from '../../../core/paths';
import type { Snapshot } from '../../../core/snapshot';
import type { Repository } from '../../../hosts/editor/repository';
import { isOn, onDidChangeSettings } from '../../../hosts/editor/settings';
import type { Workspace, WorkspaceFile } from '../../../hosts/editor/workspace';
import { assignBadges } from '../rules/badges';

const OWN_MARK = '★';
const SHARED_MARK = '◆';
const NO_OWNER = '?';
/** The editor redraws named files sooner than it does all, and without a blink. It may drop names from a long list. */
const MOST_NAMED = 100;

/** Badges carry no colour, which would hide git's. */
export function registerBadges(workspace: Workspace): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri[] | undefined>();
  /** The files whose badges the editor remembers. */
  const asked = new Map<string, vscode.Uri>();
  let drawn = '';
  const provider: vscode.FileDecorationProvider = {
    onDidChangeFileDecorations: changed.event,
    provideFileDecoration(uri) {
      if (asked.size <= MOST_NAMED) asked.set(uri.toString(), uri);
      const file = workspace.inUse.length > 0 && isOn('badges.enabled') ? workspace.find(uri) : undefined;
      return file?.repository.snapshot.inUse && file.path ? decorationOf(file) : undefined;
    },
  };
  const redraw = () => {
    const named = asked.size <= MOST_NAMED ? [...asked.values()] : undefined;
    if (!named) asked.clear();
    changed.fire(named);
  };
  return vscode.Disposable.from(
    changed,
    vscode.window.registerFileDecorationProvider(provider),
    workspace.onDidChange(() => {
      const now = workspace.all.map(ownersKey).join();
      if (now !== drawn) redraw();
      drawn = now;
    }),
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

function decorationOf(file: WorkspaceFile): vscode.FileDecoration | undefined {
  const holder = holderOf(file);
  const { snapshot, caller } = file.repository;
  const tooltip = oneLine(describeHolder(holder));
  switch (holder.kind) {
    case 'unowned':
      return undefined;
    case 'shared':
      return new vscode.FileDecoration(SHARED_MARK, tooltip);
    case 'codeowners': {
      const name = holder.owner.replace(/^@(.*\/)?/, '');
      return new vscode.FileDecoration(isOn('badges.codeowners') ? badgeOf(snapshot, name) : undefined, tooltip);
    }
    case 'claimed':
      return holder.claim === workingClaim(caller, snapshot)
        ? new vscode.FileDecoration(OWN_MARK, `Yours. ${tooltip}`)
        : new vscode.FileDecoration(badgeOf(snapshot, holder.owner), tooltip);
    case 'planned':
      return new vscode.FileDecoration(holder.owner === null ? NO_OWNER : badgeOf(snapshot, holder.owner), tooltip);
  }
}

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
