import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { emptyEnvironment, runProcess, succeeded } from './terraform/process';
import type { Environment, RunResult } from './terraform/process';
import { installOnce, REPOSITORY, requireEngine, runInstaller, TOOLS } from './terraform/toolchain';
import type { EngineName } from './terraform/toolchain';

const INSTALLED = join(TOOLS, 'cdktf-cli');

/** A project whose app is one of the examples or a script, driven through the real `cdktf` command line. */
export class CdktfProject {
  readonly dir = mkdtempSync(join(tmpdir(), 'safe-order-cdktf-'));
  private readonly env: Environment;

  constructor(
    private readonly example: string,
    engineName: EngineName,
    env: Environment,
  ) {
    installOnce(INSTALLED, (folder) => {
      cpSync(join(__dirname, 'cdktf-cli'), folder, { recursive: true });
      runInstaller('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], folder);
    });
    const { executable, initialized } = requireEngine(engineName);
    const mirror = JSON.stringify(join(initialized, '.terraform/providers'));
    this.write('engine.rc', `provider_installation {\n  filesystem_mirror { path = ${mirror} }\n}`);
    this.configure({});

    const empty = emptyEnvironment(this.dir);
    this.env = {
      ...empty,
      PATH: [dirname(executable), empty.PATH].join(delimiter),
      TERRAFORM_BINARY_NAME: engineName,
      TF_CLI_CONFIG_FILE: join(this.dir, 'engine.rc'),
      DISABLE_VERSION_CHECK: '1',
      FORCE_COLOR: '0',
      ...env,
    };
  }

  /** Writes `cdktf.json`. */
  configure(context: object): void {
    const tsNode = require.resolve('ts-node/dist/bin.js');
    const examples = [join(REPOSITORY, 'scripts/synth-examples.ts'), this.example];
    const app = ['node', tsNode, ...(isAbsolute(this.example) ? [this.example] : examples)];
    this.write(
      'cdktf.json',
      JSON.stringify({
        language: 'typescript',
        app: app.map((word) => JSON.stringify(word)).join(' '),
        projectId: this.example,
        sendCrashReports: 'false',
        context,
      }),
    );
  }

  /** Throws when the command fails. */
  async run(...args: string[]): Promise<RunResult> {
    const cdktf = join(INSTALLED, 'node_modules/cdktf-cli/bundle/bin/cdktf');
    const options = { cwd: this.dir, env: this.env };
    return succeeded(
      `cdktf ${args[0]}`,
      await runProcess(process.execPath, [cdktf, ...args], options),
    );
  }

  dispose(): void {
    rmSync(this.dir, { recursive: true, force: true });
  }

  private write(name: string, text: string): void {
    writeFileSync(join(this.dir, name), text);
  }
}
