import type { JsonObject } from './json';

export type BlockKind =
  'resource' | 'data' | 'module' | 'local' | 'variable' | 'output' | 'provider';

/** One node of Terraform's graph. */
export interface Block {
  /** As Terraform writes it; an output is `output.NAME`, a provider `provider.NAME[.ALIAS]`. */
  readonly address: string;
  readonly kind: BlockKind;
  /** The type of a resource or data source; empty for other kinds. */
  readonly type: string;
  /** The arguments in Terraform's JSON syntax. A local keeps its expression under `value`. */
  readonly body: JsonObject;
  /** The addresses that it refers to or names in `depends_on`. */
  readonly dependencies: readonly string[];
  /** The address of the provider configuration that serves a resource or data source. */
  readonly provider?: string;
  /** A plan leaves it alone: it still passes order on, but contends with nothing. */
  readonly unchanged?: boolean;
  /** What a plan does to it. A replacement is a `create`. */
  readonly action?: 'create' | 'update' | 'delete';
}

/** One root module: a CDKTF stack, a `.tf.json` file or a plan. */
export interface Configuration {
  readonly name: string;
  readonly blocks: ReadonlyMap<string, Block>;
  /** Version constraints by provider name, such as `{ azurerm: '~> 4.55' }`. */
  readonly providerVersions: Readonly<Record<string, string>>;
  /** Gives a value as a finding may quote it. Only a plan knows which values are secret. */
  readonly conceal?: (text: string) => string;
}

/** `azurerm` for `azurerm_subnet`. */
export function providerNameOf(type: string): string {
  return type.split('_', 1)[0] ?? type;
}
