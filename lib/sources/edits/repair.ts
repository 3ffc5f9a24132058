import type { Node } from 'jsonc-parser';
import { groupBy } from '../../terraform/collections';
import { addedEdges, anchorBody } from '../../planner/edits';
import type { Json, JsonObject } from '../../terraform/json';
import type { Plan } from '../../planner/plan';
import { objectNodesIn, type TerraformFile, valuesAt } from '../terraform-file';
import { JsonEditor } from './json-editor';

export interface RepairOptions {
  /** Another file has the module's one `required_providers` block, so this one must not gain one. */
  readonly providersRequiredElsewhere?: boolean;
}

const NULL_PROVIDER = { source: 'hashicorp/null' };

/** Writes a plan's edits into the text of the file that it was made for. */
export function applyPlan(file: TerraformFile, edits: Plan, options: RepairOptions = {}): string {
  const editor = new JsonEditor(file.source.text);
  const bodyOf = (address: string) => file.declarations.get(address)?.body;
  const edges = addedEdges(edits);

  for (const [address, dependencies] of edges) {
    const body = bodyOf(address);
    if (!body) continue;
    const [list] = valuesAt(body, 'depends_on');
    if (!list || list.type === 'null') editor.set(body, 'depends_on', dependencies);
    else if (list.type === 'array') for (const entry of dependencies) editor.push(list, entry);
    else throw file.invalid(list.offset, `The depends_on of ${address} must be a list.`);
  }

  for (const [address, timeouts] of groupBy(edits.timeouts, ({ resource }) => resource)) {
    const body = bodyOf(address);
    if (!body) continue;
    const durations = timeouts.map(({ operation, duration }) => [operation, duration] as const);
    const [block] = valuesAt(body, 'timeouts').flatMap(objectNodesIn);
    if (!block) editor.set(body, 'timeouts', Object.fromEntries(durations));
    else for (const [operation, duration] of durations) editor.set(block, operation, duration);
  }

  const added: Record<string, Record<string, Json>> = {};
  for (const anchor of edits.anchors) {
    const body = bodyOf(anchor.address);
    if (body) editor.set(body, anchor.argument, anchor.value);
    else
      (added[anchor.type] ??= {})[anchor.name] = {
        ...anchorBody(anchor),
        depends_on: edges.get(anchor.address),
      };
  }
  for (const [type, anchors] of Object.entries(added)) {
    addUnder(editor, file.root, ['resource', type], anchors);
  }
  if (added.null_resource) requireNullProvider(editor, file.root, options);
  return editor.toString();
}

function requireNullProvider(editor: JsonEditor, root: Node, options: RepairOptions): void {
  const path = ['terraform', 'required_providers'];
  if (valuesAt(root, ...path, 'null').length > 0) return;
  // Terraform infers this provider, so leaving the entry out is safe; a second block is an error.
  if (options.providersRequiredElsewhere && valuesAt(root, ...path).length === 0) return;
  addUnder(editor, root, path, { null: NULL_PROVIDER });
}

/** Adds new properties to the object at a path, and whatever part of the path is missing. */
function addUnder(editor: JsonEditor, root: Node, path: string[], properties: JsonObject): void {
  const object = valuesAt(root, ...path)
    .flatMap(objectNodesIn)
    .at(-1);
  const key = path.at(-1);
  if (object) {
    for (const [name, value] of Object.entries(properties)) editor.add(object, name, value ?? null);
  } else if (key !== undefined) {
    // A `null` or an empty list gives way to the object.
    const holder = valuesAt(root, ...path)[0]?.parent?.parent;
    if (holder) editor.set(holder, key, properties);
    else addUnder(editor, root, path.slice(0, -1), { [key]: properties });
  }
}
