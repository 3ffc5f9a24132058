import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** From the top down: a layer may import those after it. */
const plainLayers = ['sources', 'repair', 'analysis', 'providers', 'hazards', 'terraform'];
const layers = [
  'testing',
  'constructs',
  'ordering',
  'fallback',
  'cli',
  'gate',
  'review',
  ...plainLayers,
];
const cdktf = {
  regex: '^(cdktf|constructs|@cdktf/.*)$',
  message: 'This layer works on plain data and must load without CDKTF.',
};
const bindingsRoot = {
  regex: '^@cdktf/provider-[a-z]+(/lib(/index)?)?$',
  message: 'Import the module by its deep path: the package root takes seconds to load.',
};
const optionalPeer = {
  regex: '^@cdktf/provider-azurerm',
  allowTypeImports: true,
  message: 'An app may lack these bindings: load them with azurerm() from constructs/shared.',
};

function restrictImports(files, ...patterns) {
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

/** Durations, the guard of logs, version constraints and the matcher of errors serve every layer. */
const notShared =
  '(?!(\\.\\./)*(terraform/(durations|log-text|version-constraints)|hazards/errors)$)';

/** Holds the import directions of docs/architecture.md. */
function layer(name, mayImport, ...patterns) {
  return restrictImports([`lib/${name}/**`], ...patterns, direction(name, mayImport));
}

function direction(name, mayImport) {
  const forbidden = layers.filter((other) => other !== name && !mayImport.includes(other));
  return {
    regex: `^${notShared}(\\.\\./)+((${forbidden.join('|')})(/|$)|index$)`,
    message: `${name} may import ${mayImport.join(', ') || 'no other layer'}.`,
  };
}

export default defineConfig(
  globalIgnores(['dist', '.tools', '**/cdktf.out', 'coverage', 'test/**/fixtures']),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['lib/**/*.ts', 'examples/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    files: ['**/*.mjs'],
    languageOptions: {
      globals: {
        console: 'readonly',
        performance: 'readonly',
        process: 'readonly',
        URL: 'readonly',
      },
    },
  },
  {
    files: ['lib/**/*.ts'],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [optionalPeer] }] },
  },
  restrictImports(['**/*.ts', '**/*.mjs'], bindingsRoot),
  layer('testing', ['ordering', 'review', ...plainLayers], bindingsRoot),
  layer('constructs', ['ordering', 'fallback', 'terraform'], bindingsRoot),
  layer('fallback', [], bindingsRoot),
  layer('ordering', ['review', ...plainLayers], bindingsRoot),
  layer('cli', ['gate', 'review', ...plainLayers], cdktf),
  layer('gate', plainLayers, cdktf),
  // This store signs in to Azure as the fallbacks do.
  restrictImports(
    ['lib/gate/locks/stores/azure-blob.ts'],
    cdktf,
    direction('gate', ['fallback', ...plainLayers]),
  ),
  layer('review', plainLayers, cdktf),
  ...plainLayers.map((name, at) => layer(name, plainLayers.slice(at + 1), cdktf)),
  {
    files: ['lib/**/*.ts'],
    ignores: ['lib/hazards/compile.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            ':matches(MemberExpression[property.name="shape"], ObjectPattern > Property[key.name="shape"], MemberExpression[object.name="rule"][property.name="checks"])',
          message: 'Only the compiler reads the checks of a rule. Use hazardOf(rule).',
        },
      ],
    },
  },
  restrictImports(['lib/fallback/runner/*'], cdktf, {
    regex: `^${notShared}\\.\\./`,
    message: 'The runner ships alone and imports nothing from the rest.',
  }),
  restrictImports(['lib/fallback/runner/*/**'], cdktf, {
    regex: `^${notShared}\\.\\./\\.\\./`,
    message: 'The runner ships alone and imports nothing from the rest.',
  }),
);
