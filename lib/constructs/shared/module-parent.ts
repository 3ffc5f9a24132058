// `replace_triggered_by` cannot name a resource inside a module. But the ID of one that a plan creates
// or replaces is unknown, and a `terraform_data` that refers to an unknown value is replaced.
import { TerraformElement, type TerraformResource, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { isObserved } from '../../ordering/observers';
import { StackOrdering } from '../../ordering/stack-ordering';
import { TokenResolver } from '../../ordering/token-resolver';
import type { Estate } from '../../terraform/estate';
import { oncePer } from '../../terraform/memoized';
import { digest } from '../../terraform/symbols';
import { asReference } from '../../terraform/syntax/references';
import type { Key } from '../../terraform/values';
import { keepLifecycle } from './lifecycle';

export interface ModuleParentProps {
  readonly type: string;
  /** Any attribute of the parent. */
  readonly attribute: string;
  /** Its ID, to go by where the module's source does not show which output holds that. */
  readonly id?: string;
}

const OUTPUT = /^\$\{module\.([\w-]+)((?:\.[\w-]+)+)\}$/;

/** Stands for a parent that a module of the stack declares. For any other it writes nothing. */
export class ModuleParent extends TerraformElement {
  private readonly signalIn = oncePer((estate: Estate) => this.findSignal(estate));

  constructor(
    scope: Construct,
    private readonly props: ModuleParentProps,
  ) {
    super(scope, '@module-parent');
  }

  /** Nothing, unless one of the values is the output of a module. */
  static of(scope: Construct, props: ModuleParentProps): ModuleParent | undefined {
    const isOutput = [props.attribute, props.id].some((value) => outputOf(scope, value));
    return isOutput ? new ModuleParent(scope, props) : undefined;
  }

  /** Replaces a resource whenever the parent is replaced. */
  takeAlong(resource: TerraformResource): void {
    keepLifecycle(resource, () => {
      const { signal } = this;
      return signal && !isObserved(resource)
        ? { replace_triggered_by: [`terraform_data.${signal.name}`] }
        : {};
    });
  }

  override toTerraform(): object {
    if (!this.signal) return {};
    // Always empty once it is known, so that another ID alone replaces nothing.
    const triggers_replace = `\${substr(${this.signal.id}, 0, 0)}`;
    return { resource: { terraform_data: { [this.signal.name]: { triggers_replace } } } };
  }

  override toHclTerraform(): object {
    return this.toTerraform();
  }

  private get signal() {
    const { estate } = StackOrdering.of(this);
    return estate && this.signalIn(estate);
  }

  /** It is named after the parent, so that to name another parent replaces nothing either. */
  private findSignal(estate: Estate): { name: string; id: string } | undefined {
    const given = outputOf(this, this.props.attribute);
    const origin = given && originOf(estate, '', given);
    const declared =
      given && origin?.type === this.props.type
        ? idOutputOf(estate, given.slice(0, 2), origin.address)
        : undefined;
    const id = (declared ?? outputOf(this, this.props.id))?.join('.');
    if (id === undefined) return undefined;
    return { name: `${this.friendlyUniqueId}_${digest(origin?.address ?? id)}`, id };
  }
}

/** The reference by which the outputs of a module call give the ID of a resource in it. */
function idOutputOf(
  estate: Estate,
  call: readonly string[],
  resource: string,
): string[] | undefined {
  const prefix = `${call.join('.')}.output.`;
  return [...estate.blocks.keys()]
    .filter((address) => address.startsWith(prefix))
    .map((address) => [...call, address.slice(prefix.length)])
    .flatMap((output) => [output, [...output, 'id']])
    .find((output) => {
      const origin = originOf(estate, '', output);
      return origin?.address === resource && origin.attribute === 'id';
    });
}

function outputOf(scope: Construct, value: string | undefined): string[] | undefined {
  const text = new TokenResolver(TerraformStack.of(scope)).resolve(value);
  const [, call, path] = (typeof text === 'string' && OUTPUT.exec(text)) || [];
  return call && path ? ['module', call, ...path.slice(1).split('.')] : undefined;
}

/** Follows a reference through outputs that only pass it on, to an attribute of a resource. */
function originOf(
  estate: Estate,
  module: string,
  reference: readonly Key[],
): { type: string; address: string; attribute: string } | undefined {
  const [type = '', name, output, ...rest] = reference.map(String);
  if (type !== 'module') {
    const address = module + reference.slice(0, -1).join('.');
    return { type, address, attribute: String(reference.at(-1)) };
  }
  const inner = `${module}module.${name}.`;
  const { declaration } = estate.blocks.get(`${inner}output.${output}`) ?? {};
  const passed = asReference(declaration?.body.attributes.get('value')?.value);
  return passed && originOf(estate, inner, [...passed, ...rest]);
}
