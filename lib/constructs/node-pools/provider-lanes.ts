import { TerraformProvider, type TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { LaneAssignment } from '../../ordering/lane-assignment';
import { Checks, isDeferred } from '../shared/checks';

/** Props of `ProviderLanes`. */
export interface ProviderLanesProps {
  /** The provider whose whole configuration each lane copies, later overrides included. */
  readonly provider: TerraformProvider;
  /** How many pools may run at once, from 1 to 32. Each lane is one more provider process. */
  readonly count: number;
}

const MAX_LANES = 32;

/**
 * Aliases of a provider, on which node pools run side by side: the subnet lock holds only within
 * one provider process. Terraform cannot destroy a pool whose lane is gone, so remove pools in one
 * apply and lanes in the next.
 */
export class ProviderLanes extends Construct {
  /** The provider that the lanes copy. */
  readonly source: TerraformProvider;
  /** One provider for each lane. */
  readonly providers: readonly TerraformProvider[];
  private readonly assignment: LaneAssignment;

  constructor(scope: Construct, id: string, props: ProviderLanesProps) {
    super(scope, id);
    const checks = new Checks(this);
    const { provider, count } = props;
    const isOwn =
      TerraformProvider.isTerraformProvider(provider) &&
      provider.cdktfStack === TerraformStack.of(this);
    if (!isOwn) checks.fail('provider', provider, 'Pass a provider of the same stack.');
    if (isDeferred(count))
      checks.fail('count', count, 'Aliases are fixed at synthesis: use a number.');

    this.source = provider;
    this.assignment = new LaneAssignment(this);
    this.providers = Array.from(
      { length: checks.integer('count', count, 1, MAX_LANES) },
      (_, index) =>
        this.assignment.addLane((alias) => new Lane(this, `${index + 1}`, provider, alias)),
    );
  }

  /** @internal */
  place(resource: TerraformResource, parentId: string): void {
    this.assignment.addMember(resource, parentId);
  }
}

interface ProviderFragment {
  readonly provider: Readonly<Record<string, readonly object[]>>;
}

class Lane extends TerraformProvider {
  constructor(
    scope: Construct,
    id: string,
    private readonly source: TerraformProvider,
    private readonly laneAlias: string,
  ) {
    super(scope, id, source);
  }

  override get alias(): string {
    return this.laneAlias;
  }

  override toTerraform(): ProviderFragment {
    return this.aliased(this.source.toTerraform() as ProviderFragment);
  }

  override toHclTerraform(): ProviderFragment {
    return this.aliased(this.source.toHclTerraform() as ProviderFragment);
  }

  private aliased({ provider }: ProviderFragment): ProviderFragment {
    const name = this.terraformResourceType;
    return { provider: { [name]: [{ ...provider[name]?.[0], alias: this.alias }] } };
  }
}
