import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { gateEnvironment, gateProgram } from '../gate/program';
import { makePortable } from './portable';
import { emptyEnvironment, runProcess, succeeded } from './process';
import type { Environment, RunResult } from './process';
import { requireEngine } from './toolchain';
import type { Engine, EngineName } from './toolchain';

export interface WorkspaceOptions {
  /** @default Terraform, or OpenTofu when that is all there is */
  readonly engine?: EngineName;
  /** Added to an empty environment; usually a stand-in's `env`. */
  readonly env?: Environment;
  /** Runs every command through `safe-terraform` or `safe-tofu`. @default false */
  readonly gated?: boolean;
}

export interface RunOptions {
  readonly args?: readonly string[];
  readonly env?: Environment;
  /** @default 100, so that only the graph orders anything */
  readonly parallelism?: number;
}

export interface PlannedChange {
  readonly address: string;
  /** `create`, `update`, `replace`, `delete`, `move`, `import` or `read`. */
  readonly action: string;
}

export interface Plan extends RunResult {
  /** 0 when there is nothing to do, 2 when there is. */
  readonly code: number;
  readonly changes: PlannedChange[];
  readonly warnings: string[];
}

/** A temporary root module. Its configuration can be swapped while its state stays. */
export class Workspace {
  readonly engine: Engine;
  readonly dir: string;
  readonly env: Environment;
  /** May change between commands. */
  gated: boolean;
  readonly root = fs.mkdtempSync(join(tmpdir(), 'safe-order-'));
  private readonly disposal = new AbortController();
  private readonly commands: Promise<unknown>[] = [];
  private configuration: string[] = [];

  constructor(options: WorkspaceOptions = {}) {
    this.engine = requireEngine(options.engine);
    this.gated = options.gated ?? false;
    this.env = {
      ...emptyEnvironment(this.root),
      ...gateEnvironment(this.engine, this.root),
      TF_CLI_ARGS: '-no-color',
      ...options.env,
    };
    this.dir = join(this.root, 'module');

    // All that `init` would do, without hashing the providers again.
    const borrow = (path: string) =>
      [join(this.engine.initialized, path), join(this.dir, path)] as const;
    fs.mkdirSync(join(this.dir, '.terraform'), { recursive: true });
    fs.symlinkSync(...borrow('.terraform/providers'), 'junction');
    fs.copyFileSync(...borrow('.terraform.lock.hcl'));
  }

  /** Replaces the configuration with a new stack that has an azurerm provider. */
  synth<T>(define: (stack: TerraformStack, azurerm: AzurermProvider) => T): T {
    return this.synthBare((stack) =>
      define(stack, new AzurermProvider(stack, 'azurerm', { features: [{}] })),
    );
  }

  /** Replaces the configuration with a new stack that has no provider. */
  synthBare<T>(define: (stack: TerraformStack) => T): T {
    const app = new App({ outdir: join(this.root, 'cdktf.out'), stackTraces: false });
    const stack = new TerraformStack(app, 'test');
    const result = define(stack);
    app.synth();
    this.load(join(app.outdir, 'stacks', 'test'));
    fs.rmSync(app.outdir, { recursive: true });
    return result;
  }

  /** Replaces the configuration with a copy of a folder, such as `cdktf.out/stacks/NAME`. */
  load(folder: string): void {
    const names = fs
      .readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => fs.statSync(join(folder, name)).isFile());
    this.write(
      Object.fromEntries(names.map((name) => [name, fs.readFileSync(join(folder, name))])),
    );
  }

  /** Replaces the configuration with these files. A plain object is written as JSON. */
  write(files: Record<string, string | Buffer | object>): void {
    for (const path of this.configuration) fs.rmSync(path, { force: true });
    this.configuration = Object.entries(files).map(([name, content]) => {
      const path = join(this.dir, name);
      const data =
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, /\.tf(\.json)?$/.test(name) ? makePortable(name, String(data)) : data);
      return path;
    });
  }

  get stateFile(): string {
    return join(this.dir, 'terraform.tfstate');
  }

  /** The parsed state file. */
  state() {
    return JSON.parse(fs.readFileSync(this.stateFile, 'utf8'));
  }

  commandLine(args: readonly string[]): string[] {
    const { engine, gated } = this;
    return [
      ...(gated ? [process.execPath, gateProgram(engine.name)] : [engine.executable]),
      ...args,
    ];
  }

  /** Runs any command of the engine. Never throws for an exit code. */
  run(args: readonly string[], env?: Environment): Promise<RunResult> {
    const options = { cwd: this.dir, env: { ...this.env, ...env }, signal: this.disposal.signal };
    const [program, ...words] = this.commandLine(args);
    const command = runProcess(program, words, options);
    this.commands.push(command);
    return command;
  }

  async validate(): Promise<RunResult> {
    return succeeded('validate', await this.run(['validate']));
  }

  /** Throws when planning fails. */
  async plan(options: RunOptions = {}): Promise<Plan> {
    const result = await this.walk(['plan', '-json', '-detailed-exitcode'], options);
    if (result.code !== 2) succeeded('plan', result);
    const events = jsonLines(result.stdout);
    return {
      ...result,
      changes: events
        .filter(({ type }) => type === 'planned_change')
        .map(({ change }) => ({ address: change.resource.addr, action: change.action }))
        .sort((a, b) => a.address.localeCompare(b.address)),
      warnings: events
        .filter(({ diagnostic }) => diagnostic?.severity === 'warning')
        .map(({ diagnostic }) => `${diagnostic.summary}: ${diagnostic.detail}`),
    };
  }

  /** The whole plan, as `show -json` prints it. */
  async planJson(options: RunOptions = {}) {
    succeeded('plan', await this.walk(['plan', '-out=saved.plan'], options));
    return JSON.parse(succeeded('show', await this.run(['show', '-json', 'saved.plan'])).stdout);
  }

  async apply(options?: RunOptions): Promise<RunResult> {
    return succeeded('apply', await this.tryApply(options));
  }

  tryApply(options: RunOptions = {}): Promise<RunResult> {
    return this.walk(['apply', '-auto-approve'], options);
  }

  async destroy(options?: RunOptions): Promise<RunResult> {
    return succeeded('destroy', await this.tryDestroy(options));
  }

  tryDestroy(options: RunOptions = {}): Promise<RunResult> {
    return this.walk(['destroy', '-auto-approve'], options);
  }

  /** Stops whatever still runs and deletes the folder. */
  async dispose(): Promise<void> {
    this.disposal.abort();
    await Promise.allSettled(this.commands);
    fs.rmSync(this.root, { recursive: true, force: true });
  }

  private walk(command: string[], { args = [], env, parallelism = 100 }: RunOptions) {
    return this.run([...command, `-parallelism=${parallelism}`, ...args], env);
  }
}

/** The events that a command prints under `-json`. */
export function jsonLines(stdout: string) {
  return stdout
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
}

/** For example `['replace null_resource.access_update']`: the hashes of logical IDs are left out. */
export function changesIn({ changes }: Plan): string[] {
  return changes
    .filter(({ action }) => action !== 'read')
    .map(({ action, address }) => `${action} ${address.replace(/_[0-9A-F]{8}\b/, '')}`);
}
