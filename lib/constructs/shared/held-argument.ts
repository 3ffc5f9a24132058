import type { TerraformResource } from 'cdktf';
import { evaluated, expression } from '../../fallback/terraform-text';
import type { KeptSettings } from './lifecycle';

/**
 * The settings under which a change to an argument stops the plan, where the provider would replace
 * the resource. A replacement for any other reason, `-replace` included, takes the new value.
 */
export function held(
  resource: TerraformResource,
  argument: string,
  value: string | undefined,
  remedy: string,
): KeptSettings {
  const wanted = expression`coalesce(${evaluated(value ?? '')}, "unset")`;
  const live = evaluated(`\${coalesce(self.${argument}, "unset")}`);
  const problem = expression`format(${'%s: %s is %s, and the code asks for %s.'}, ${resource.node.path}, ${argument}, ${live}, ${wanted})`;
  return {
    ignore_changes: [argument],
    postcondition: [
      {
        condition: expression`${live} == ${wanted}`,
        error_message: expression`join(" ", ${[problem, remedy]})`,
      },
    ],
  };
}
