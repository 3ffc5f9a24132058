import { join } from 'node:path';
import ts from 'typescript';
import { pages, REPOSITORY } from './pages';

const ENTRY = join(REPOSITORY, 'lib/index.ts');
const FROM_CDKTF = ['App', 'Aspects', 'TerraformStack'];
const libraryNames = [...exportedNames()];

function* exportedNames() {
  const program = ts.createProgram([ENTRY], {
    module: ts.ModuleKind.Node16,
    noLib: true,
    types: [],
  });
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(ENTRY) as ts.SourceFile);
  for (const { name } of checker.getExportsOfModule(module as ts.Symbol)) yield name;
}

/** A module that imports whatever the snippet uses of the library and does not import itself. */
function asModule(snippet: string): string {
  const imported = snippet.match(/^import [^;]*;/gm)?.join() ?? '';
  const lacking = (names: string[]) =>
    names.filter((name) => {
      const word = new RegExp(`\\b${name}\\b`);
      return word.test(snippet) && !word.test(imported);
    });
  return [
    `import { ${lacking(libraryNames).join()} } from 'cdktf-safe-order';`,
    `import { ${lacking(FROM_CDKTF).join()} } from 'cdktf';`,
    snippet,
  ].join('\n');
}

function errorsIn(snippets: Map<string, string>): string[] {
  const { config } = ts.readConfigFile(join(REPOSITORY, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, REPOSITORY);
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => snippets.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram(
    [...snippets.keys(), join(__dirname, 'ambient.d.ts')],
    options,
    host,
  );
  return [...snippets.keys()]
    .map((path) => program.getSourceFile(path))
    .flatMap((file) => [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ])
    .map((diagnostic) => ts.formatDiagnostic(diagnostic, host));
}

test('every TypeScript snippet compiles, and a wrong one does not', () => {
  const snippets = new Map(
    pages.flatMap(({ name, text }) =>
      [...text.matchAll(/^```(?:ts|typescript)\n(.*?)^```/gms)].map(
        ([, snippet], index) =>
          [join(REPOSITORY, `${name}.${index + 1}.ts`), asModule(snippet)] as const,
      ),
    ),
  );
  expect(snippets.size).toBeGreaterThan(10);
  snippets.set(join(REPOSITORY, 'control.ts'), asModule("new FluxExtension(stack, 'flux', {});"));
  expect(errorsIn(snippets)).toEqual([
    expect.stringMatching(/^control\.ts.*'cluster' is missing/s),
  ]);
}, 240_000);
