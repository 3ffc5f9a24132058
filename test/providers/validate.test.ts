import { describeE2e, temporaryWorkspace } from '../support/e2e';
import { documentOf } from './case';
import { cases } from './cases';
import { completed, readSchema, REQUIRES_AZURERM } from './provider-schema';
import type { Schema } from './provider-schema';
import { repaired } from './review';

const UNKNOWN = '${var.unknown}';

const validated = cases.filter(({ repair, needs }) => repair && !needs);

/** One root module for all the documents, each under names of its own. */
function together(schema: Schema, documents: object[]) {
  const files = documents.map((document, index) => {
    const { resource, data } = JSON.parse(JSON.stringify(document));
    const addresses = new Set<string>();
    for (const [type, bodies] of Object.entries<object>({ ...resource, ...data })) {
      for (const [label, body] of Object.entries(bodies)) {
        addresses.add(`${type}.${label}`);
        bodies[`case${index}_${label}`] = completed(
          schema,
          data?.[type] ? `data.${type}` : type,
          body,
          UNKNOWN,
        );
        Reflect.deleteProperty(bodies, label);
      }
    }
    const text = JSON.stringify({ resource, data }).replace(/\b[a-z]+_\w+\.\w+/g, (address) =>
      addresses.has(address) ? address.replace('.', `.case${index}_`) : address,
    );
    return [`case${index}.tf.json`, text];
  });
  const provider = { azurerm: [{ features: {} }, { alias: 'other', features: {} }] };
  const main = { ...REQUIRES_AZURERM, provider, variable: { unknown: {} } };
  return { 'main.tf.json': main, ...Object.fromEntries(files) };
}

describeE2e('terraform validate', () => {
  let schema: Schema;
  beforeAll(async () => {
    schema = await readSchema();
  });

  async function errorsIn(documents: object[]): Promise<string[]> {
    const workspace = temporaryWorkspace();
    workspace.write(together(schema, documents));
    const { diagnostics } = JSON.parse((await workspace.run(['validate', '-json'])).stdout);
    return diagnostics
      .filter(({ severity }) => severity === 'error')
      .map(
        ({ address, range, summary, detail }) =>
          `${address ?? range?.filename}: ${summary} ${detail}`,
      );
  }

  test('accepts every repair', async () => {
    expect(await errorsIn(validated.map(({ stack }) => repaired(documentOf(stack))))).toEqual([]);
  });

  test('would refuse a timeout that the resource lacks', async () => {
    const stack = { 'azurerm_management_lock.lock': { timeouts: { update: '1h' } } };
    expect(await errorsIn([documentOf(stack)])).toEqual([expect.stringContaining('"update"')]);
  });

  test('would refuse a cycle', async () => {
    const stack = {
      'azurerm_subnet.a': { depends_on: ['b'] },
      'azurerm_subnet.b': { depends_on: ['a'] },
    };
    expect(await errorsIn([documentOf(stack)])).toEqual([expect.stringContaining('Cycle')]);
  });
});
