// For every script in the project, so `npm run lint` runs it from the project's root.
import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  {ignores: ['build/', '**/dist/']},
  js.configs.recommended,
  {rules: {eqeqeq: ['error', 'smart'], 'prefer-const': 'error'}},
  // A test runs in Node.js and hands functions to a page.
  {files: ['**/*.{js,mjs}'], languageOptions: {globals: {...globals.node, ...globals.browser}}},
  ...typescript.configs.strict.map(config => ({...config, files: ['**/*.ts']})),
  {
    files: ['**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', {allowExpressions: true}],
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property => ({
          property,
          message: "Users' labels must stay text."
        }))
      ]
    }
  }
];
