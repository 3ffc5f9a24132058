import { remoteStateName } from '../../lib/hazards/inventory';
import { providers } from '../../lib/providers';
import { callsFrom } from '../../lib/sources/module-calls';
import { estateOf } from '../../lib/terraform/modules/estate-builder';
import { moduleOf } from '../../lib/terraform/modules/module';
import { syntaxOfDocument } from '../../lib/terraform/syntax/documents';

/** Terraform JSON as an estate, read as a synthesized stack is. Its modules stay unread. */
export function estateOfJson(document, name = 'main', stackNamed?) {
  const module = moduleOf({ files: [syntaxOfDocument(name, document)], allowsRepeats: true });
  const context = { name, computed: providers.computed, mayChange: () => true, stackNamed };
  return estateOf(
    callsFrom(module, () => undefined),
    context,
  );
}

/** Stacks that may read each other. */
export function estatesOfJson(documents: Record<string, unknown>) {
  const estates = new Map();
  for (const [name, document] of Object.entries(documents))
    estates.set(
      remoteStateName(name),
      estateOfJson(document, name, (other) => estates.get(other)),
    );
  return [...estates.values()];
}
