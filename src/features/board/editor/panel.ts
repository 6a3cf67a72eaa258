import * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import { oneLine } from '../../../base/text/text';
import { execute } from '../../../hosts/editor/commands';
import { Debouncer } from '../../../hosts/editor/debounce';
import { guarded } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { packageDir } from '../../delivery/deliver';
import { openPackageCommand } from '../../delivery/editor/package';
import { editsOf } from '../../edits/editor';
import { previewOf } from '../../gate/editor/previews';
import { observationOf } from '../../status/editor/observation';
import { BoardReader, type Observer } from '../board';
import { destinationOf } from '../rules/board';
import type { Board, Destination, PageMessage } from '../rules/types';

/** Leases lapse and the axis grows with no event, so the board is redrawn this often, without git. */
const CLOCK_MS = 30_000;

const COMMANDS: Record<Exclude<Destination['kind'], 'package'>, string> = {
  contract: 'remit.openContract',
  claim: 'remit.showClaim',
  findings: 'remit.showFindings',
  drift: 'remit.showDrift',
};

const NO_BOARD: Board = { lanes: [], links: [], length: 1, ticks: [], omitted: 0, problems: [] };

/** Keeps a webview supplied with its repository's board while it is visible, and opens what is clicked there. */
export class BoardPanel {
  private readonly readers = new WeakMap<Repository, BoardReader>();
  private readonly changes = new Debouncer(() => this.update(), 50, 500);
  private readonly clock = new Debouncer(() => void this.draw(), CLOCK_MS);
  private shown: { repository?: Repository; board: Board } = { board: NO_BOARD };
  private drawing = Promise.resolve();
  private observing: 'no' | 'once' | 'again' = 'no';
  private visible: boolean;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly workspace: Workspace,
    private readonly repositoryOf: () => Repository | undefined,
  ) {
    const { extensionUri } = workspace.context;
    const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
    const request = () => this.visible && this.changes.request();
    const subscriptions = vscode.Disposable.from(
      this.changes,
      this.clock,
      workspace.onDidChange(request),
      workspace.onDidChangeFiles(request),
      panel.onDidChangeViewState(() => {
        this.visible = panel.visible;
        request();
      }),
      panel.webview.onDidReceiveMessage((message: unknown) => this.receive(message)),
    );
    panel.onDidDispose(() => {
      this.visible = false;
      subscriptions.dispose();
    });
    this.visible = panel.visible;
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
    panel.webview.html = page(panel.webview, assets);
  }

  reveal(): void {
    this.panel.reveal();
    this.changes.request();
  }

  dispose(): void {
    this.panel.dispose();
  }

  private receive(message: unknown): void {
    if ((message as Partial<PageMessage> | null | undefined)?.type === 'ready') this.update();
    const { repository, board } = this.shown;
    const destination = destinationOf(board, message);
    if (repository && destination) void guarded(() => execute(commandFor(destination, repository)));
  }

  /** The ledger is drawn at once, and drift and conflicts follow when git has answered. */
  private update(): void {
    void this.draw();
    void this.observe();
  }

  private async observe(): Promise<void> {
    const repository = this.repositoryOf();
    if (!repository || !this.visible) return;
    if (this.observing !== 'no') {
      this.observing = 'again';
      return;
    }
    this.observing = 'once';
    const observer: Observer = {
      snapshot: repository.snapshot,
      editsOf: (claim) => editsOf(repository, claim),
      observe: (claim) => observationOf(repository, claim),
      previewOf: (claim) => previewOf(repository, claim),
    };
    await this.readerOf(repository).observe(observer, () => this.visible);
    this.finishObserving();
  }

  private finishObserving(): void {
    if (this.observing === 'again' && this.visible) this.changes.request();
    this.observing = 'no';
    void this.draw();
  }

  /** One at a time, so that an older board never replaces a newer. */
  private draw(): Promise<void> {
    return (this.drawing = this.drawing.then(async () => {
      if (!this.visible) return;
      const repository = this.repositoryOf();
      const board = repository ? await this.read(repository) : NO_BOARD;
      this.post(repository, board);
    }));
  }

  private read(repository: Repository): Promise<Board> {
    return this.readerOf(repository)
      .read(repository.snapshot)
      .catch((error: unknown) => ({ ...NO_BOARD, problems: [oneLine(toRemitError(error).message)] }));
  }

  private post(repository: Repository | undefined, board: Board): void {
    if (!this.visible) return;
    this.shown = { repository, board };
    this.panel.title =
      repository && this.workspace.inUse.length > 1 ? `Remit Board: ${oneLine(repository.name)}` : 'Remit Board';
    this.workspace.log.trace(`Drew the board: ${board.lanes.length} lanes`);
    void this.panel.webview.postMessage(board);
    this.clock.request();
  }

  private readerOf(repository: Repository): BoardReader {
    const reader = this.readers.get(repository) ?? new BoardReader();
    this.readers.set(repository, reader);
    return reader;
  }
}

function commandFor(destination: Destination, repository: Repository): vscode.Command {
  if (destination.kind === 'package')
    return openPackageCommand(packageDir(repository.snapshot.location, destination.package));
  return { command: COMMANDS[destination.kind], title: 'Open', arguments: [{ repository, task: destination.task }] };
}

/** The page holds nobody's text, and its policy lets no script turn a string into markup. */
function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = crypto.randomUUID();
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>Remit Board</title>
    <link rel="stylesheet" nonce="${nonce}" href="${asset('board.css')}">
  </head>
  <body>
    <main></main>
    <script nonce="${nonce}" src="${asset('board.js')}"></script>
  </body>
</html>`;
}
