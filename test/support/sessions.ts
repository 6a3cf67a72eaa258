import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { profileOf } from '../../src/agents/list';
import { openContext } from '../../src/core/context';
import { claimTask } from '../../src/features/claims/claim';
import { answerAgent } from '../../src/features/guard/agentHook';
import { overviewOfSessions, writersAt } from '../../src/features/journal/overview';
import { beginSave, endSave } from '../../src/features/journal/saves';
import { readEvent } from '../../src/hosts/hook/event';
import { pathWithRemit } from './shell';

let calls = 0;

/** For a test of what the journal makes of harm, which the guard would refuse. */
export function unguarded(repo) {
  repo.git('config', 'remit.guard', 'off');
  return repo;
}

/** A conversation of Claude Code in `repo`, whose hooks run in this process. That is quick enough for thousands of edits. */
export function conversation(repo, session_id, fields = {}) {
  const hook = async (hook_event_name, more = {}) => {
    const payload = { session_id, cwd: repo.root, hook_event_name, ...fields, ...more };
    const answer = await answerAgent(readEvent(profileOf('claude'), payload), {});
    assert.doesNotMatch(answer.warning ?? '', /could not keep track/);
    return answer;
  };
  const begin = async (tool_name, tool_input) => {
    const call = { tool_name, tool_input, tool_use_id: `call-${++calls}` };
    assert.equal((await hook('PreToolUse', call)).refusal, undefined);
    return (more = {}) => hook('PostToolUse', { ...call, ...more });
  };
  const agent = {
    hook,
    /** Runs the hook before a call, and gives the one after it. */
    begin,
    async write(file, content) {
      const end = await begin('Write', { file_path: repo.path(file), content: String(content) });
      repo.write({ [file]: content });
      return end();
    },
    async replace(file, old_string, new_string) {
      const end = await begin('Edit', { file_path: repo.path(file), old_string, new_string });
      assert.ok(repo.read(file).includes(old_string), `${file} lacks ${old_string}`);
      repo.write({ [file]: repo.read(file).replace(old_string, () => new_string) });
      return end();
    },
    /** What the hook says before a call, which then does not run. */
    ask: (tool_name, tool_input) => hook('PreToolUse', { tool_name, tool_input, tool_use_id: `call-${++calls}` }),
    /** Runs a line in bash with no hook. */
    bash(command) {
      const env = { ...process.env, PATH: pathWithRemit(), CLAUDE_CODE_SESSION_ID: session_id };
      const { status, stdout, stderr } = spawnSync('bash', ['-c', command], {
        cwd: fields.cwd ?? repo.root,
        env,
        stdio: ['ignore', 'pipe', 'pipe'],
        encoding: 'utf8',
      });
      return { code: status, output: stdout + stderr };
    },
    /** As the agent runs a line: unless the hook stops it. Gives all that the hooks said, and how the line ended. */
    async run(command) {
      const before = await agent.ask('Bash', { command });
      if (before.refusal ?? before.question) return before;
      const ran = agent.bash(command);
      const after = await hook('PostToolUse', {
        tool_name: 'Bash',
        tool_input: { command },
        tool_response: { stdout: ran.output },
      });
      const both = (key) => [before[key], after[key]].filter(Boolean).join('\n') || undefined;
      return { ...ran, context: both('context'), warning: both('warning') };
    },
    /** Runs, as printed, each command that a message ends a line with. */
    async follow(message) {
      const commands = message.match(/(?<=run: ).*/g);
      assert.ok(commands, message);
      for (const command of commands) {
        const { code, output, refusal } = await agent.run(command);
        assert.equal(code, 0, `${command}: ${refusal ?? output}`);
      }
      return commands.join('\n');
    },
    /** `work` stands in for the command, which otherwise runs in `sh`. */
    async shell(command, work = () => execFileSync('sh', ['-c', command], { cwd: repo.root, stdio: 'pipe' })) {
      const end = await begin('Bash', { command });
      await work();
      return end();
    },
  };
  return agent;
}

export const asPerson = (repo) => openContext(repo.root, {});

/** As the editor reports a save, a rename or a deletion, which `work` stands in for. */
export async function byPerson(repo, paths, work) {
  const person = await asPerson(repo);
  beginSave(person, paths);
  work();
  endSave(person, paths);
}

export const overview = async (repo) => overviewOfSessions((await asPerson(repo)).snapshot);

/** The uncommitted lines of a file, each as "writer: text". A likely writer has a question mark. */
export async function writers(repo, file) {
  const { lines } = (await writersAt((await asPerson(repo)).snapshot, [file], true)).get(file);
  return lines.map(({ session, likely, text }) => `${session}${likely ? '?' : ''}: ${text}`);
}

export const bytesOf = (repo, file) => (repo.exists(file) ? fs.readFileSync(repo.path(file)) : undefined);

export function committed(repo, file, revision = 'HEAD') {
  if (!repo.git('ls-tree', revision, '--', file)) return undefined;
  return execFileSync('git', ['cat-file', 'blob', `${revision}:${file}`], { cwd: repo.root, maxBuffer: 1 << 28 });
}

/** An agent that has claimed a task in `tree`. */
export async function agentOn(tree, task) {
  const { claim } = await claimTask(await asPerson(tree), task);
  const agent = conversation(tree, `agent-${task}`);
  const end = await agent.begin('Bash', { command: `remit claim ${task}` });
  await end({ tool_response: { stdout: `Claim id: ${claim.id}` } });
  return agent;
}
