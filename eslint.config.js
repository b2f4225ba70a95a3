import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** The folders of src/, from the top. A folder imports only from rows below its own. */
const layers = [
  ['cli'],
  ['viewer'],
  ['server'],
  ['analysis'],
  ['training'],
  ['tasks'],
  ['models', 'datasets', 'metrics'],
  ['weights', 'documents'],
  ['nn'],
  ['tensor', 'geometry'],
  ['system'],
];

const layerRules = layers.flatMap((row, index) =>
  row.map((folder) => {
    const barred = layers.slice(0, index + 1).flatMap((names) => names.filter((n) => n !== folder));
    const pattern = `^(\\.\\.\\u002F)+((${barred.join('|')})\\u002F${index > 0 ? '|index\\.js' : ''})`;
    const message = `${folder}/ may import only from the layers below it: see docs/architecture.md.`;
    const selector = `:matches(ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration)[source.value=/${pattern}/]`;
    return {
      files: [`src/${folder}/**/*.{ts,tsx}`],
      rules: { 'no-restricted-syntax': ['error', { selector, message }] },
    };
  }),
);

export default defineConfig(
  { ignores: ['dist', 'runs', '.venv', '.cache'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['src/**/*.{ts,tsx}', 'bench/**/*.ts', 'recipes/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    // The viewer's async handlers show their own failures.
    files: ['src/viewer/**/*.tsx'],
    rules: {
      '@typescript-eslint/no-misused-promises': [
        'error',
        { checksVoidReturn: { attributes: false } },
      ],
    },
  },
  layerRules,
);
