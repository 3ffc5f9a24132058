import { SourceFile } from '../../lib/terraform/syntax/source-file';
import { TerraformFile } from '../../lib/sources/terraform-file';
import { applyPlan } from '../../lib/sources/edits/repair';
import { Inventory } from '../../lib/planner/inventory';
import { plan } from '../../lib/planner/planner';
import { readTerraformJson } from '../../lib/terraform/terraform-json';
import { estateOf } from '../../lib/terraform/estate-of';
import { builtInRules, providers } from '../../lib/providers';

/** What `safe-order fix` makes of the text of a `.tf.json` file. */
export function repair(text: string, rules = builtInRules): string {
  const file = new TerraformFile(new SourceFile('main.tf.json', text));
  return applyPlan(
    file,
    plan(new Inventory(estateOf(readTerraformJson('main', file.documents())), providers), rules),
  );
}
