import { Inventory } from '../../lib/hazards/inventory';
import { plan } from '../../lib/repair/plan';
import { builtInRules, providers } from '../../lib/providers';
import { repair as repairSource } from '../../lib/repair/source/repair';
import { ModuleReader } from '../../lib/sources/module-reader';
import { parseFile } from '../../lib/sources/parse-file';
import { fileInput } from '../../lib/sources/read-input';
import { SourceFile } from '../../lib/terraform/syntax/source-file';

/** What `safe-order fix` makes of the text of a `.tf.json` file. */
export function repair(text: string, rules = builtInRules): string {
  const file = parseFile(new SourceFile('main.tf.json', text));
  const planned = (texts) => {
    const [{ estate }] = fileInput(file, { reader: new ModuleReader(texts), variables: [] }).stacks;
    return { plans: [{ estate, plan: plan(new Inventory(estate, providers), rules) }] };
  };
  const always = () => true;
  const options = {
    plan: planned,
    realPathOf: ({ source }) => source.path,
    otherCallers: () => [],
    addsAnchors: true,
    mayEdit: always,
    requiresProvider: always,
  };
  return repairSource(options).changes[0]?.text ?? text;
}
