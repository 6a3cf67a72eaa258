import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import YAML from 'yaml';
import { hookCommand } from '../../src/agents/commands';
import { profileOf } from '../../src/agents/list';
import { settingsEdits } from '../../src/features/setup/rules/agents';
import { MANAGER_EDITS, scriptEdit } from '../../src/features/setup/rules/commitHook';

const claude = settingsEdits('claude')['.claude/settings.json'];
const mcp = settingsEdits('claude')['.mcp.json'];
const codex = settingsEdits('codex')['.codex/config.toml'];
const [lefthook, preCommit] = Object.values(MANAGER_EDITS).map((edit) => edit('settings.yaml', false));

const variants = (text) => [text, text.replaceAll('\n', '\r\n'), `\uFEFF${text}`, text.trimEnd()];
const readJson = (text) => parse(text.replace(/^\uFEFF/, ''));

/** Adding changes the text once, in its own line ends, and removing gives it back with no record to help. */
function assertReversible(edit, text) {
  const added = edit.add(text);
  assert.notEqual(added, text);
  assert.equal(edit.add(added), added);
  if (text.includes('\r\n')) assert.doesNotMatch(added, /[^\r]\n/);
  assert.equal(edit.remove(added), text);
  return added;
}

describe('settings in JSON', () => {
  const own = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "mine" }] }';
  const samples = {
    'comments after values': '// top\n{\n  "model": "x" // why\n  // last\n}\n',
    'tabs and a trailing comma': '{\n\t"model": "x",\n}\n',
    'one line': '{"model": "x"}\n',
    'hooks of the same event': `{\n    "hooks": {\n        "PreToolUse": [\n            ${own} /* a, b */\n        ]\n    }\n}\n`,
    'only a comment inside': '{\n  // nothing yet\n}\n',
  };
  for (const [name, sample] of Object.entries(samples)) {
    it(`keeps a file with ${name}`, () => {
      for (const text of variants(sample)) {
        const { hooks } = readJson(assertReversible(claude, text));
        assert.equal(hooks.PreToolUse.at(-1).hooks[0].command, hookCommand(profileOf('claude')));
      }
    });
  }

  it('keeps every value and comment, however the file is laid out', () => {
    const gap = fc.constantFrom('', ' ', '\n', '\n  ', ' // c, "x" }\n', '/* c, ] */', '\r\n\t');
    const tokens = '{ "a" : [ 1 ] , "hooks" : { "Stop" : [ { "hooks" : [ 2 ] } ] } , "b" : { } }'.split(' ');
    const layouts = fc.array(gap, { minLength: tokens.length, maxLength: tokens.length });
    const comments = (text) => text.match(/\/\/ c.*|\/\* c, \] \*\//g);
    fc.assert(
      fc.property(layouts, (gaps) => {
        const text = tokens.map((token, index) => token + gaps[index]).join('');
        const added = claude.add(text);
        assert.equal(readJson(added).hooks.Stop.length, 2);
        assert.deepEqual(readJson(claude.remove(added)), readJson(text));
        assert.deepEqual(comments(claude.remove(added)), comments(text));
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it("leaves a person's handler that joined Remit's group", () => {
    const settings = readJson(claude.add(''));
    settings.hooks.Stop[0].hooks.push({ command: 'mine' });
    const rest = claude.remove(JSON.stringify(settings, undefined, 2));
    assert.deepEqual(JSON.parse(rest), { hooks: { Stop: [{ hooks: [{ command: 'mine' }] }] } });
  });

  it('renews an outdated matcher and keeps a changed timeout', () => {
    const settings = readJson(claude.add(''));
    settings.hooks.PreToolUse[0].matcher = 'Edit';
    settings.hooks.Stop[0].hooks[0].timeout = 99;
    const { hooks } = JSON.parse(claude.add(JSON.stringify(settings, undefined, 2)));
    assert.deepEqual(hooks.PreToolUse, readJson(claude.add('')).hooks.PreToolUse);
    assert.equal(hooks.Stop[0].hooks[0].timeout, 99);
  });

  it('leaves a server named remit that a person wrote', () => {
    const text = '{"mcpServers": {"remit": {"command": "npx"}}}';
    assert.equal(mcp.add(text), text);
    assert.equal(mcp.remove(text), text);
  });

  it('names the line of what it cannot merge into', () => {
    assert.throws(
      () => claude.add('{\n"a": 1\n"b": 2}'),
      /settings\.json:3: this is not valid JSON \(comma expected\)/,
    );
    assert.throws(() => claude.add('{\n"hooks": []}'), /settings\.json:2: "hooks" must be an object/);
    assert.throws(() => claude.add('[]'), /must be an object/);
  });

  it('keeps the command that agents have approved', () => {
    assert.equal(
      hookCommand(profileOf('codex')),
      "git --git-dir=none -c 'alias.remit=!unset GIT_DIR; IFS=; seek() { command -v remit && return; r=~/.local/share/remit/bin/remit; until test -x $r; do test -e .git && r=$(git rev-parse --path-format=absolute --git-common-dir 2>/dev/null)/remit/bin/remit; test . -ef .. && break; cd .. || break; done; echo $r; }; run() { remit=$(seek); test -x $remit && $remit $@ || echo {}; }; run' remit hook codex; exit 0",
    );
  });
});

describe("Codex's config.toml", () => {
  const sample = '# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "o"\n';

  it('gains a table and loses it again', () => {
    for (const text of variants(sample).slice(0, 3))
      assert.match(assertReversible(codex, text), /^\[mcp_servers.remit]/m);
    assert.match(codex.add('model = "x"'), /^model = "x"\n\n\[mcp_servers.remit]\n/);
  });

  it('keeps what was added after the table', () => {
    const later = '\n# Trust\n[projects.a]\nx = 1\n';
    assert.equal(codex.remove(`${codex.add(sample)}\n[mcp_servers.remit.env]\nA = "1"\n${later}`), sample + later);
  });

  it('never defines the server twice', () => {
    for (const text of [
      '[mcp_servers."remit"]\n',
      'mcp_servers.remit.command = "r"\n',
      '[mcp_servers]\na = {}\nremit = {}\n',
    ]) {
      assert.equal(codex.add(text), text);
    }
    assert.throws(() => codex.add('\nmcp_servers = { a = {} }\n'), /config\.toml:2: an inline/);
  });

  it('is read as TOML', () => {
    assertReversible(codex, 'seed = 9007199254740993\nnote = """\nmcp_servers.remit = 1\n"""\n');
    assert.throws(() => codex.add('a = 1\na = 2\nb = 3\n'), /config\.toml:2: Invalid TOML.*Nothing was changed/);
  });
});

describe("a hook manager's settings", () => {
  for (const sample of [
    '# mine\npre-commit:\n    parallel: true\n    commands:\n        lint:\n            run: |\n                a\n                b\n\n# push\npre-push: {}\n',
    'pre-commit:\n  jobs:\n    - run: lint # why\n',
    '# only comments\n',
    'pre-push:\n  commands:\n    a: {run: a}\n',
  ]) {
    it(`of lefthook survive: ${JSON.stringify(sample.slice(0, 32))}`, () => {
      for (const text of variants(sample)) {
        assert.match(YAML.parse(assertReversible(lefthook, text))['pre-commit'].commands.remit.run, /check --staged/);
      }
    });
  }

  for (const sample of [
    'repos:\n-   repo: https://example.com/x\n    rev: v1 # pinned\n    hooks:\n    -   id: a\n# end\nfail_fast: true\n',
    'repos:\n  - repo: local\n    hooks:\n      - id: a\n        args: [x]\n',
  ]) {
    it(`of pre-commit survive: ${JSON.stringify(sample.slice(0, 32))}`, () => {
      for (const text of variants(sample)) {
        assert.equal(YAML.parse(assertReversible(preCommit, text)).repos[1].hooks[0].id, 'remit');
      }
    });
  }

  it('may be empty or in flow style', () => {
    for (const text of ['repos: [] # none\n', 'repos:\n']) {
      const added = preCommit.add(text);
      assert.equal(YAML.parse(added).repos[0].hooks[0].id, 'remit');
      assert.doesNotMatch(preCommit.remove(added), /remit/);
    }
    assert.ok(YAML.parse(lefthook.add('pre-commit:\n  commands:\n'))['pre-commit'].commands.remit);
  });

  it("keep a command that was added beside Remit's", () => {
    const text = `${lefthook.add('')}    mine:\n      run: x\n`;
    assert.equal(lefthook.remove(text), 'pre-commit:\n  commands:\n    mine:\n      run: x\n');
  });
});

describe('a hook script', () => {
  it('gains one command, which --strict replaces', () => {
    const [plain, strict] = [false, true].map((strict) => scriptEdit({ strict, runsAside: false }));
    for (const text of ['#!/bin/bash\nexec lint\n', 'npm test\n']) {
      const added = strict.add(assertReversible(plain, text));
      assert.deepEqual(added.match(/--hook.*? \|\|/g), ['--hook --strict ||']);
      assert.equal(plain.remove(added), text);
    }
  });
});
