// A plan's account of the configuration, as modules. It keeps what each argument refers to, and no more.
import { parseAddress } from '../../terraform/addresses';
import { isObject, type Json, type JsonObject, objectsIn, textOf } from '../../terraform/json';
import type { Calls } from '../../terraform/modules/estate-builder';
import { type Module, moduleOf } from '../../terraform/modules/module';
import { syntaxOfDocument } from '../../terraform/syntax/documents';
import { callsFrom } from '../module-calls';
import { childOf, entriesOf, referenceTextsIn, stringsIn, valueAt } from './traversal';

export function configuredCalls(plan: JsonObject): Calls {
  const accounts = new Map<Module, Json | undefined>();
  const moduleFor = (account: Json | undefined) => {
    const module = moduleOf({
      files: [syntaxOfDocument('plan', documentsOf(account))],
      allowsRepeats: true,
    });
    accounts.set(module, account);
    return module;
  };
  return callsFrom(
    moduleFor(valueAt(plan, ['configuration', 'root_module'])),
    ({ name }, caller) => ({
      module: moduleFor(
        valueAt(accounts.get(caller.located.module), ['module_calls', name, 'module']),
      ),
      folder: '.',
    }),
  );
}

function documentsOf(module: Json | undefined): JsonObject[] {
  const named = (section: string, type: string) =>
    entriesOf(childOf(module, section)).map(([name, block]) => ({
      [type]: { [name]: bodyOf(block) },
    }));
  const resources = objectsIn(childOf(module, 'resources')).map((block) => {
    const { kind, type, name } = parseAddress(textOf(block.address) ?? '');
    return { [kind]: { [type]: { [name]: bodyOf(block) } } };
  });
  return [
    ...resources,
    ...named('module_calls', 'module'),
    ...named('outputs', 'output'),
    ...named('variables', 'variable'),
  ];
}

function bodyOf(block: Json | undefined): JsonObject {
  const { expressions, expression, count_expression, for_each_expression, depends_on } = isObject(
    block,
  )
    ? block
    : {};
  const given = { value: expression, count: count_expression, for_each: for_each_expression };
  const references = [...entriesOf(expressions), ...Object.entries(given)]
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, Json] => [
      name,
      referenceTextsIn(value).map((text) => `\${${text}}`),
    ]);
  return { ...Object.fromEntries(references), depends_on: stringsIn(depends_on) };
}
