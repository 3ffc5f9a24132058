import { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';

type Values = Readonly<Partial<Record<'input' | 'triggers_replace', string>>>;

/**
 * A `terraform_data`, by which one apply leaves a value for the next. CDKTF's own class for the
 * type runs `terraform` at synthesis, and fails without it.
 */
export class StoredValue extends TerraformResource {
  /** @param values called at synthesis */
  constructor(
    scope: Construct,
    id: string,
    private readonly values: () => Values,
  ) {
    super(scope, id, { terraformResourceType: 'terraform_data' });
  }

  protected override synthesizeAttributes(): Values {
    return { ...this.values() };
  }

  protected override synthesizeHclAttributes(): Values {
    return { ...this.values() };
  }
}
