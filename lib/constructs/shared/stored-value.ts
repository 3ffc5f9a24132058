import { TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { addressOf } from '../../ordering/stack-reader';
import { keepLifecycle } from './lifecycle';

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

/**
 * Replaces a resource when a value differs from that of the previous apply, and so never in the
 * first. With `ignore_changes`, that makes an argument count only once the user changes it, whatever
 * an adopted resource has in its place.
 */
export function replaceOnChange(resource: TerraformResource, value: StoredValue): void {
  keepLifecycle(resource, () => ({ replace_triggered_by: [`${addressOf(value)}.input`] }));
}
