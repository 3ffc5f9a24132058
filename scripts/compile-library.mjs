// Compiles what lib/index.ts reaches, with its declarations.
import ts from 'typescript';

const OPTIONAL_IMPORT = /^.*['"]@cdktf\/provider-azurerm.*$/gm;
const EXCUSE = '// @ts-ignore: without this optional peer, only its own types are lost';

const { config } = ts.readConfigFile('tsconfig.build.json', ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const host = ts.createCompilerHost(options);
const program = ts.createProgram(['lib/index.ts', 'lib/testing/index.ts'], options, host);

const errors = ts.getPreEmitDiagnostics(program);
if (errors.length > 0) throw new Error(ts.formatDiagnostics(errors, host));

program.emit(undefined, (file, text) => {
  const excused = file.endsWith('.d.ts') ? text.replace(OPTIONAL_IMPORT, `${EXCUSE}\n$&`) : text;
  host.writeFile(file, excused, false);
});
