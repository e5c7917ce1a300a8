import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['bin/', 'dist/', '.tools/'] },
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: globals.browser } },
  // Scripts that osascript runs on macOS.
  { files: ['dialogs/*.js', 'internal/**/*.js'], languageOptions: { sourceType: 'script' } },
  { files: ['**/*.cjs'], languageOptions: { globals: globals.node }, rules: { 'no-redeclare': ['error', { builtinGlobals: false }] } },
  {
    rules: {
      eqeqeq: 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
];
