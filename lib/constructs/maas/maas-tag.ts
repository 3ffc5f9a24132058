import type { TerraformMetaArguments } from 'cdktf';
import type { Construct } from 'constructs';
import { guardAddress } from '../shared/address-guard';
import { adopt, type AdoptionProps, checkAdoption } from '../shared/adoption';
import { Checks } from '../shared/checks';
import { literal } from '../shared/literal-text';
import { followRenaming, type RenamingProps } from '../shared/renaming';
import { MaasResource } from './binding';
import { listOf, spelled } from './input';

/** The props of `MaasTag`. `importId` takes the tag's name. */
export interface MaasTagProps extends AdoptionProps, RenamingProps, TerraformMetaArguments {
  /** Letters, digits, `-` and `_`. */
  readonly name: string;
  /**
   * The system IDs or host names of all its machines. The provider takes the tag off any other.
   * @default the provider tags and untags none
   */
  readonly machines?: readonly string[];
  /**
   * An XPath expression over the hardware details, by which MAAS tags machines itself.
   * @default none
   */
  readonly definition?: string;
  /**
   * Kernel options for the machines that are deployed with the tag.
   * @default none
   */
  readonly kernelOpts?: string;
  /**
   * What the tag is for.
   * @default none
   */
  readonly comment?: string;
}

const TAG_TYPE = 'maas_tag';

/** A `maas_tag`. It follows its machines, and their deployment follows it. */
export class MaasTag extends MaasResource {
  constructor(scope: Construct, id: string, props: MaasTagProps) {
    super(scope, id, TAG_TYPE, props);
    const checks = new Checks(this);
    const { name, definition, kernelOpts, comment } = checks.required('props', props);
    const machines = listOf(checks, 'machines', props.machines, (machine, prop) =>
      checks.matches(prop, machine, /^[\w.-]+$/, "Use a machine's id or its host name."),
    );
    if (machines && definition !== undefined) {
      checks.fail(
        'definition',
        definition,
        'MAAS picks the machines of such a tag: omit machines.',
      );
    }
    checkAdoption(checks, TAG_TYPE, props);

    this.arguments = {
      name: spelled(checks, 'tag', 'name', checks.required('name', name)),
      machines,
      definition: definition && literal(definition),
      kernel_opts: kernelOpts && literal(kernelOpts),
      comment: comment && literal(comment),
    };
    adopt(this, props);
    followRenaming(this, checks, props);
    guardAddress(this, {
      identity: name,
      loss: 'delete the tag from all its machines',
      movedFrom: props.movedFrom,
    });
  }

  /** The tag's name. */
  get name(): string {
    return this.getStringAttribute('name');
  }
}
