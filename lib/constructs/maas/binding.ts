import { Fn, type TerraformMetaArguments, TerraformResource, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { StackOrdering } from '../../ordering/stack-ordering';
import { keepLifecycle } from '../shared/lifecycle';
import { PROVIDER_NAME, warnOfHarmfulReleases } from './releases';

/** Arguments under their Terraform names. An object is a block, and a list of objects is several. */
export type Arguments = Readonly<Record<string, unknown>>;

/** How CDKTF marks a class that it does not export. */
const DYNAMIC_BLOCK = Symbol.for('cdktf/TerraformDynamicBlock');

/** A resource of the MAAS provider, for which CDKTF has no prebuilt bindings. */
export abstract class MaasResource extends TerraformResource {
  /** @internal Set once by the constructor of each binding, after it has checked its props. */
  protected arguments: Arguments = {};

  protected constructor(scope: Construct, id: string, type: string, meta?: TerraformMetaArguments) {
    super(scope, id, {
      ...meta,
      terraformResourceType: type,
      terraformGeneratorMetadata: { providerName: PROVIDER_NAME },
    });
    const ordering = StackOrdering.of(this);
    ordering.claim(this);
    ordering.beforeOrdering(warnOfHarmfulReleases);
    // With no settings too, this has the user's own written correctly in HCL.
    keepLifecycle(this, {});
  }

  /** @internal A set cannot be indexed, so it is read as a list. */
  protected getSetAttribute(name: string): string[] {
    return Token.asList(Fn.tolist(this.getListAttribute(name)));
  }

  /** @internal */
  protected override synthesizeAttributes(): Arguments {
    // CDKTF merges overrides into what it is given.
    return copy(this.arguments);
  }

  /** @internal */
  protected override synthesizeHclAttributes(): Arguments {
    return forHcl(this.arguments);
  }
}

/** The block, or nothing when none of its arguments is set. */
export function unlessEmpty(block: Arguments): Arguments | undefined {
  return entriesOf(block).length > 0 ? block : undefined;
}

/** Adds the type hints that CDKTF needs to write arguments as HCL. */
export function forHcl(block: Arguments): Arguments {
  return Object.fromEntries(entriesOf(block).map(([name, value]) => [name, hinted(value)]));
}

function hinted(value: unknown): object {
  // CDKTF finds a dynamic block only where it stands bare.
  if (isDynamicBlock(value)) return value;
  if (isBlock(value)) return { value: forHcl(value), isBlock: true, type: 'struct' };
  if (!Array.isArray(value)) return { value, type: 'simple', storageClassType: typeof value };
  return value.length > 0 && value.every(isBlock)
    ? { value: value.map(forHcl), isBlock: true, type: 'set' }
    : { value, type: 'set', storageClassType: 'stringList' };
}

export function isDynamicBlock(value: unknown): value is object {
  return typeof value === 'object' && value !== null && DYNAMIC_BLOCK in value;
}

function copy(block: Arguments): Arguments {
  return Object.fromEntries(
    entriesOf(block).map(([name, value]) => [name, isBlock(value) ? copy(value) : value]),
  );
}

function entriesOf(block: Arguments): [string, unknown][] {
  return Object.entries(block).filter(([, value]) => value !== undefined);
}

function isBlock(value: unknown): value is Arguments {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    !Token.isUnresolved(value)
  );
}
