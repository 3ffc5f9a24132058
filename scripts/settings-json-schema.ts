import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import { settingsSchema } from '../lib/sources/settings-schema';

/** The text of safe-order.schema.json. */
export function settingsJsonSchema(): string {
  const { $schema, ...form } = toJsonSchema(settingsSchema(), {
    // Checks that are code have no counterpart. A test holds that both accept the same files.
    errorMode: 'ignore',
  });
  const title = 'safe-order.json';
  const description = 'Settings of safe-order, safe-terraform and safe-tofu.';
  const withComments = (_: string, value: JsonSchema | null) =>
    value?.type === 'object' ? allowComment(value) : value;
  return `${JSON.stringify({ $schema, title, description, ...form }, withComments, 2)}\n`;
}

function allowComment({ propertyNames, ...schema }: JsonSchema): JsonSchema {
  return {
    ...schema,
    properties: { ...schema.properties, '//': { description: 'A comment.' } },
    propertyNames: propertyNames && { anyOf: [propertyNames, { const: '//' }] },
  };
}
