import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { importOrder } from './eslint.import-order.js';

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
    plugins: { layout: { rules: { 'import-order': importOrder } } },
    rules: {
      'layout/import-order': 'error',
      curly: ['error', 'multi-line'],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
);
