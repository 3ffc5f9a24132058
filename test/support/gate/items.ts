// A service of items under parents, behind a provider of our own. It records who wrote what, and
// how much ran at once, provisioners included.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, join } from 'node:path';
import { Workspace } from '../terraform/workspace';
import type { WorkspaceOptions } from '../terraform/workspace';
import { OwnProvider } from './own-provider';
import type { Context, Values } from './own-provider';

export const ITEMS_TAKE_TURNS = { id: 'items', takesTurns: { x_item: ['parent'] } };

export interface ItemCall {
  readonly operation: 'create' | 'read' | 'update' | 'delete';
  readonly name: string;
  /** From the provider block, or else from the provider's `ACCOUNT` variable. */
  readonly account: string;
}

export class Items {
  /** Each item's value, by `account/name`. */
  readonly stored = new Map<string, unknown>();
  readonly calls: ItemCall[] = [];
  /** The account of each provider process that has been configured. */
  readonly signIns: string[] = [];
  /** Runs before each call takes effect. It may take its time, or throw to refuse the call. */
  onCall: (call: ItemCall) => unknown = () => undefined;
  /** An account whose calls do not count towards `peak`. */
  uncounted?: string;
  readonly workspace: Workspace;
  provider!: OwnProvider;
  private readonly activity: string;

  private constructor(options: WorkspaceOptions) {
    this.workspace = new Workspace({ gated: true, ...options });
    const { root, engine, env } = this.workspace;
    this.activity = join(root, 'activity');
    writeFileSync(this.activity, '');
    mkdirSync(join(root, 'engines'));
    symlinkSync(engine.executable, join(root, 'engines', engine.name));
    env.PATH = [join(root, 'engines'), env.PATH].join(delimiter);
  }

  static async start(options: WorkspaceOptions = {}): Promise<Items> {
    const items = new Items(options);
    const { stored } = items;
    const attributes = {
      name: { is: 'required', replaces: true },
      parent: {},
      value: {},
      password: { is: 'computed', sensitive: true },
    } as const;
    const on =
      <T>(operation: ItemCall['operation'], effect: (key: string, values: Values) => T) =>
      (values: Values, context: Context) =>
        items.serve(operation, values, context).then((key) => effect(key, values));
    const x_item = {
      attributes,
      create: on('create', (key, { name, value }) => {
        stored.set(key, value);
        return { id: `id-${name}`, password: `hush${name}hush` };
      }),
      read: on('read', (key) => (stored.has(key) ? {} : null)),
      update: on('update', (key, { value }) => stored.set(key, value)),
      delete: on('delete', (key) => stored.delete(key)),
    };
    items.provider = await OwnProvider.start({
      name: 'x',
      settings: { account: {} },
      resources: { x_item },
      onConfigure: ({ account }) => items.signIns.push(String(account)),
    });
    return items;
  }

  /** Writes the configuration, and runs `init`. Every `main.tf` gets the provider's requirement. */
  async declare(files: Record<string, string | object>): Promise<void> {
    const completed = Object.entries(files).map(([name, content]) => [
      name,
      name.endsWith('main.tf') ? this.provider.requirement + content : content,
    ]);
    this.workspace.write(Object.fromEntries(completed));
    if (!this.workspace.env.TF_DISABLE_PLUGIN_TLS) await this.provider.install(this.workspace);
  }

  /** Puts a shell script between the user and the engine, gated or not. `$ENGINE` is the real one. */
  wrapEngine(body: string): void {
    const { workspace } = this;
    const { name, executable } = workspace.engine;
    const path = join(workspace.root, 'wrapper');
    writeFileSync(path, `#!/bin/sh\nENGINE=${executable}\n${body}\n`, { mode: 0o755 });
    workspace.env[`SAFE_ORDER_${name.toUpperCase()}`] = path;
    workspace.commandLine = (args) =>
      workspace.gated ? Workspace.prototype.commandLine.call(workspace, args) : [path, ...args];
  }

  /** A provisioner block whose command counts towards `peak`. */
  provisioner(command: string, more = ''): string {
    const counted = `echo + >>${this.activity}; ${command}; code=$?; echo - >>${this.activity}; exit $code`;
    return `provisioner "local-exec" {\n command = ${JSON.stringify(counted)}\n ${more}\n}`;
  }

  /** The most provider calls and provisioners that have run at once. */
  get peak(): number {
    let [now, most] = [0, 0];
    for (const sign of readFileSync(this.activity, 'utf8').match(/[+-]/g) ?? [])
      most = Math.max(most, (now += sign === '+' ? 1 : -1));
    return most;
  }

  get writes(): ItemCall[] {
    return this.calls.filter(({ operation }) => operation !== 'read');
  }

  /** The names of the items that exist but are not in the root module's state. */
  get unrecorded(): string[] {
    const { stateFile } = this.workspace;
    const state = existsSync(stateFile) ? readFileSync(stateFile, 'utf8') : '';
    const names = Array.from(this.stored.keys(), (key) => key.split('/')[1]);
    return names.filter((name) => !state.includes(`"id-${name}"`));
  }

  async close(): Promise<void> {
    await this.workspace.dispose();
    this.provider.close();
  }

  private async serve(
    operation: ItemCall['operation'],
    values: Values,
    { settings, env }: Context,
  ) {
    const call = {
      operation,
      name: String(values.name),
      account: String(settings.account ?? env.ACCOUNT),
    };
    this.calls.push(call);
    const count = (sign: string) => {
      if (call.account !== this.uncounted && existsSync(this.activity))
        appendFileSync(this.activity, sign);
    };
    count('+');
    try {
      await this.onCall(call);
      return `${call.account}/${call.name}`;
    } finally {
      count('-');
    }
  }
}

/** A block of `count` items, named after the block. */
export function itemsBlock(name: string, count: number, more = ''): string {
  return `resource "x_item" "${name}" {\n count = ${count}\n name = "${name}\${count.index}"\n ${more}\n}\n`;
}
