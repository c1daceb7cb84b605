import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** What each folder of `src` may import, beside its own files. */
const MAY_IMPORT = {
  model: [],
  syntax: ['../model/'],
  envelope: ['../model/'],
  time: ['../model/'],
  parse: ['../model/', '../syntax/', '../envelope/', '../time/'],
  format: ['../model/', '../syntax/'],
  reducers: ['../model/', '../time/'],
  apiserver: ['../index.js'],
  'fast-check': ['../index.js', 'fast-check'],
};

function importsOnly(allowed) {
  const starts = ['./', ...allowed].map((start) => start.replaceAll('.', '\\.'));
  const message = `This folder may import only from ${['./', ...allowed].join(', ')}.`;
  return { 'no-restricted-imports': ['error', { patterns: [{ regex: `^(?!${starts.join('|')})`, message }] }] };
}

export default defineConfig(
  { ignores: ['dist', 'coverage', 'docs/api', '.runtimes'] },
  js.configs.recommended,
  tseslint.configs.strict,
  // The type checker knows each runtime's globals.
  { rules: { 'no-undef': 'off' } },
  {
    files: ['src/**'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      ...importsOnly([]),
      curly: ['error', 'multi-line'],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({ files: [`src/${folder}/**`], rules: importsOnly(allowed) })),
);
