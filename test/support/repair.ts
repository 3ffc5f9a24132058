import { SourceFile } from '../../lib/cli/input/source-file';
import { TerraformFile } from '../../lib/cli/input/terraform-file';
import { applyPlan } from '../../lib/cli/repair';
import { Inventory } from '../../lib/graph/inventory';
import { plan } from '../../lib/graph/planner';
import { readTerraformJson } from '../../lib/graph/terraform-json';
import { builtInRules } from '../../lib/rules';

/** What `safe-order fix` makes of the text of a `.tf.json` file. */
export function repair(text: string, rules = builtInRules): string {
  const file = new TerraformFile(new SourceFile('main.tf.json', text));
  return applyPlan(file, plan(new Inventory(readTerraformJson('main', file.documents())), rules));
}
