// Stands in for Claude Code: writes the files that a JSON file gives, each between the hooks that the real one calls.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const [cli, editsFile] = process.argv.slice(2);

function hook(hook_event_name, call = {}) {
  const input = JSON.stringify({ session_id: process.env.REMIT_TASK, cwd: process.cwd(), hook_event_name, ...call });
  const answer = execFileSync(process.execPath, [cli, 'hook', 'claude'], { input, encoding: 'utf8' });
  if (answer.includes('"deny"')) throw new Error(`An edit was refused: ${answer}`);
}

hook('SessionStart');
for (const [file, content] of Object.entries(JSON.parse(fs.readFileSync(editsFile, 'utf8')))) {
  const call =
    content === null
      ? { tool_name: 'Bash', tool_input: { command: `rm ${file}` }, tool_use_id: file }
      : { tool_name: 'Write', tool_input: { file_path: path.resolve(file), content }, tool_use_id: file };
  hook('PreToolUse', call);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (content === null) fs.rmSync(file);
  else fs.writeFileSync(file, content);
  hook('PostToolUse', call);
}
hook('Stop');
