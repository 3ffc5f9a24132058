import { Inventory } from '../../lib/hazards/inventory';
import { propose } from '../../lib/repair/propose';
import { builtInRules, providers } from '../../lib/providers';
import { repair as repairSource } from '../../lib/repair/source/repair';
import { ModuleReader } from '../../lib/sources/module-reader';
import { parseFile } from '../../lib/sources/parse-file';
import { fileInput } from '../../lib/sources/read-input';
import { SourceFile } from '../../lib/terraform/syntax/source-file';

/** What `safe-order fix` makes of the text of a `.tf.json` file. */
export function repair(text: string, rules = builtInRules): string {
  const file = parseFile(new SourceFile('main.tf.json', text));
  const proposed = (texts) => {
    const [{ estate }] = fileInput(file, { reader: new ModuleReader(texts), variables: [] }).stacks;
    return { proposals: [{ estate, proposal: propose(new Inventory(estate, providers), rules) }] };
  };
  const always = () => true;
  const options = {
    propose: proposed,
    realPathOf: ({ source }) => source.path,
    otherCallers: () => [],
    addsAnchors: true,
    mayEdit: always,
    requiresProvider: always,
  };
  return repairSource(options).changes[0]?.text ?? text;
}
