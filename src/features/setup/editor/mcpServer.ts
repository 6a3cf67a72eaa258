import * as vscode from 'vscode';
import { version } from '../../../../package.json';
import type { Workspace } from '../../../hosts/editor/workspace';
import { bundledRemit } from '../launchers';

/** VS Code has this from 1.101 on. The oldest version that Remit supports does not, nor do some forks. */
interface McpApi {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => unknown;
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<void>; provideMcpServerDefinitions(): unknown[] },
    ): vscode.Disposable;
  };
}

/** Offers the editor's own agent a server for each trusted repository where Remit is in use. */
export function registerMcpServer(workspace: Workspace): vscode.Disposable {
  const { lm, McpStdioServerDefinition } = vscode as McpApi;
  if (!McpStdioServerDefinition || !lm?.registerMcpServerDefinitionProvider) return vscode.Disposable.from();

  const served = () => workspace.inUse.filter(({ snapshot }) => snapshot.location.trusted);
  const changed = new vscode.EventEmitter<void>();
  const [node, cli] = bundledRemit();
  let announced = '';
  return vscode.Disposable.from(
    changed,
    lm.registerMcpServerDefinitionProvider('remit', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () =>
        served().map(({ name, root }, index) => {
          const label = index === 0 ? 'remit' : `remit (${name})`;
          return new McpStdioServerDefinition(
            label,
            node,
            [cli, '-C', root, 'mcp'],
            { ELECTRON_RUN_AS_NODE: '1' },
            version,
          );
        }),
    }),
    workspace.onDidChange(() => {
      const roots = JSON.stringify(served().map(({ root }) => root));
      if (roots !== announced) changed.fire();
      announced = roots;
    }),
  );
}
