import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const SURFACES = ['editor', 'cli', 'agents'];

/** Keeps `src/<name>` from importing the listed layers, and any module that `modules` matches. */
const layer = (name, layers, modules) => ({
  files: [`src/${name}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { regex: `^(\\.\\./)+(${layers.join('|')})/`, message: 'See the layers in docs/architecture.md.' },
          ...(modules ? [{ regex: modules, message: `src/${name} must work without this module.` }] : []),
        ],
      },
    ],
  },
});

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test', 'examples', 'test/fixtures'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  { files: ['esbuild.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  layer('model', ['repo', 'actions', ...SURFACES], '^(vscode$|node:)'),
  layer('repo', ['actions', ...SURFACES], '^vscode$'),
  layer('actions', SURFACES, '^vscode$'),
  layer('editor', ['repo', 'cli', 'agents']),
  layer('webview', ['repo', 'actions', ...SURFACES], '^(vscode$|node:)'),
  layer('cli', ['repo', 'editor', 'agents'], '^vscode$'),
  layer('agents', ['repo', 'editor', 'cli'], '^vscode$'),
);
