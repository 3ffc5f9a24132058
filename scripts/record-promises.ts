// Records what releases must keep: the public API, and the addresses and triggers in users' state.
import { mkdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { App, TerraformStack } from 'cdktf';
import { build as buildReleasedPlatform } from '../test/promises/released-platform';
import { buildExample, exampleNames } from './examples';
import { publish } from './generated-files';

const SCRATCH = resolve('.tools/promises');
const ENTRY_POINTS = ['dist/index.d.ts', 'dist/testing/index.d.ts'];

type Resources = Record<string, Record<string, Record<string, unknown>>>;

function apiReport(entryPoint: string): string {
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve(),
      mainEntryPointFilePath: entryPoint,
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: { module: 'node16', strict: true, types: ['node'] },
          files: [entryPoint],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: 'report',
        reportFolder: SCRATCH,
        reportTempFolder: SCRATCH,
      },
    },
  });
  Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => (message.handled = true),
  });
  // Whether a member has a comment is no promise.
  return readFileSync(`${SCRATCH}/report.api.md`, 'utf8').replace(
    /^ *\/\/ (@public|\(undocumented\)).*\n/gm,
    '',
  );
}

/** Pool names count too, since their digests are the library's and a change replaces the pool. */
function stateReport(): string {
  const app = new App({ outdir: SCRATCH, stackTraces: false });
  for (const name of exampleNames) buildExample(name, app);
  buildReleasedPlatform(app);
  app.synth();
  const lines = app.node.children.filter(TerraformStack.isStack).flatMap((stack) =>
    Object.entries(stack.toTerraform().resource as Resources).flatMap(([type, named]) =>
      Object.entries(named).map(([id, { name, triggers, triggers_replace, input }]) => {
        const pinned = JSON.stringify({ name, triggers, triggers_replace, input });
        return `${stack.node.id} ${type}.${id} ${pinned}\n`;
      }),
    ),
  );
  return lines.sort().join('');
}

mkdirSync(SCRATCH, { recursive: true });
publish(
  {
    'promises/api.md': ENTRY_POINTS.map(apiReport).join('\n'),
    'promises/state.txt': stateReport(),
  },
  'If the change keeps both promises in CONTRIBUTING.md, run `npm run promises` and say so in the commit.',
);
