import * as vscode from 'vscode';
import { preflightTask } from '../../actions/preflight';
import { contractOf } from '../../actions/snapshot';
import { type Claim, recordsOf } from '../../model/claim';
import { combineContracts } from '../../model/contracts/combine';
import { type Draft, readContracts } from '../../model/contracts/readContracts';
import { readSource } from '../../model/contracts/syntax/source';
import { INTEGRATION_FILE } from '../../model/contracts/types';
import { isMerelyIncomplete } from '../../model/preflight';
import { termChanges } from '../../model/terms';
import { describeHolder } from '../../model/verdictText';
import { execute, registerCommands } from '../commands';
import { noIcons } from '../messages';
import type { Repository } from '../repository';
import type { Workspace } from '../workspace';
import { type AuthoredDocuments, CANDIDATES } from './documents';

const AFTER_SAVING = 'remit.runOnSavedContract';

/** A lens without a command only says something. */
interface Lens {
  title: string;
  tooltip?: string;
  command?: string;
}

/** Its title needs a preflight, which is run only for the lenses that come into view. */
class ClaimLens extends vscode.CodeLens {
  constructor(
    range: vscode.Range,
    readonly resolve: () => vscode.Command,
  ) {
    super(range);
  }
}

/** Above each contract: where its task stands, and the next step. */
export function registerLenses(workspace: Workspace, documents: AuthoredDocuments): vscode.Disposable {
  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: workspace.onDidChange,
    provideCodeLenses(document) {
      const file = documents.find(document);
      if (!file || file.path === INTEGRATION_FILE) return undefined;
      const { repository, path } = file;
      return readContracts(readSource(path, document.getText()), repository.root).drafts.flatMap((draft) => {
        const range = document.lineAt(draft.line - 1).range;
        const target = { repository, task: draft.terms.id };
        const toCommand = ({ title, tooltip, command }: Lens): vscode.Command =>
          command
            ? { title, tooltip, command: AFTER_SAVING, arguments: [document, { title, command, arguments: [target] }] }
            : { title, tooltip, command: '' };
        const lenses = lensesOf(repository, draft);
        return lenses
          ? lenses.map((lens) => new vscode.CodeLens(range, toCommand(lens)))
          : new ClaimLens(range, () => toCommand(claimLens(repository, draft, document.isDirty)));
      });
    },
    resolveCodeLens: (lens) => Object.assign(lens, lens instanceof ClaimLens && { command: lens.resolve() }),
  };
  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider(CANDIDATES, provider),
    registerCommands({
      // Commands act on the file, and the person means the text that they see.
      [AFTER_SAVING]: async (document: vscode.TextDocument, command: vscode.Command) => {
        const readsFile = command.command !== 'remit.showClaim' && command.command !== 'remit.openDelivery';
        if (!readsFile || !document.isDirty || (await document.save())) await execute(command);
      },
    }),
  );
}

/** Undefined for a task that is open. */
function lensesOf(repository: Repository, draft: Draft): Lens[] | undefined {
  const { snapshot } = repository;
  const { id } = draft.terms;
  const loadedFrom = contractOf(snapshot, id)?.file ?? draft.file;
  if (loadedFrom !== draft.file) return [{ title: `$(error) ${noIcons(`${loadedFrom} has this id too`)}` }];
  const claim = snapshot.claims.find(({ task }) => task === id);
  if (claim) return claimedLenses(repository, claim, draft);
  if (snapshot.isDone(id)) return [{ title: '$(check) Done' }];
  if (draft.sound) return undefined;
  return [{ title: '$(error) Mend the errors to claim this task' }];
}

function claimedLenses({ snapshot, session }: Repository, claim: Claim, draft: Draft): Lens[] {
  const isOwn = session.claim?.id === claim.id;
  const { owner, task, state } = claim;
  const standing = isOwn ? `Yours (${state})` : describeHolder({ kind: 'claimed', owner, task, claim });
  const lenses: Lens[] = [{ title: noIcons(standing), command: 'remit.showClaim' }];
  if (claim.worktree === snapshot.worktree) {
    if (!isOwn || state !== 'active') {
      lenses.push({ title: `$(debug-continue) ${isOwn ? 'Resume' : 'Join'}`, command: 'remit.resumeSession' });
    }
    const [contract] = combineContracts([draft], snapshot.integration).contracts;
    if (draft.sound && contract && termChanges(claim.terms, contract.terms).length > 0) {
      const tooltip = 'The claim still has the terms that it was made with.';
      lenses.push({ title: '$(edit) Amend Claim', tooltip, command: 'remit.amendClaim' });
    }
    const tooltip = 'Run the acceptance checks and create the delivery package.';
    lenses.push({ title: '$(package) Deliver', tooltip, command: 'remit.createDeliveryPackage' });
  }
  if (recordsOf(claim, 'delivered').length > 0) lenses.push({ title: 'Open Package', command: 'remit.openDelivery' });
  return lenses;
}

function claimLens({ snapshot }: Repository, { terms: { id } }: Draft, isDirty: boolean): Lens {
  const command = 'remit.startSession';
  const result = isDirty ? undefined : preflightTask(snapshot, id);
  if (result?.status === 'blocked' && !isMerelyIncomplete(result)) {
    const cause =
      result.messages.find((_, index) => !result.reasons[index]?.endsWith('_missing')) ?? result.messages[0];
    return { title: `$(circle-slash) Blocked: ${noIcons(cause ?? '')}`, command };
  }
  const tooltip = 'Hold these paths, and work on this task in this window.';
  return { title: `$(play) ${isDirty ? 'Save and Claim' : 'Claim'}`, tooltip, command };
}
