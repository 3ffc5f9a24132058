// How a test describes a resource type, and how the plugin protocol wants to hear of it.
import { encodeField } from '../../../../lib/gate/plugin/protobuf';

export type Values = Record<string, unknown>;

export interface Attribute {
  /** In Terraform's JSON notation, such as `['set', 'string']`. @default 'string' */
  readonly type?: unknown;
  /** @default 'optional' */
  readonly is?: 'required' | 'optional' | 'computed' | 'optional and computed';
  readonly sensitive?: boolean;
  /** A new value replaces the resource. */
  readonly replaces?: boolean;
  /** Makes it a nested block, which appears at most once. */
  readonly block?: Attributes;
}

export type Attributes = Readonly<Record<string, Attribute>>;

export const isComputed = ({ is }: Attribute) => is?.endsWith('computed') === true;

const NESTING = { single: 1, list: 2 };

/** A message, from its fields by number. */
export function message(fields: Record<number, number | string | Uint8Array | Buffer[]>): Buffer {
  return Buffer.concat(
    Object.entries(fields).flatMap(([number, value]) =>
      [value].flat().map((item) => encodeField(Number(number), item)),
    ),
  );
}

export const encodeSchema = (attributes: Attributes) => message({ 2: encodeBlock(attributes) });

function encodeBlock(attributes: Attributes): Buffer {
  const entries = Object.entries(attributes);
  return message({
    2: entries.flatMap(([name, each]) => (each.block ? [] : [encodeAttribute(name, each)])),
    3: entries.flatMap(([name, { block }]) => {
      // As in HashiCorp's SDK, `timeouts` is the one block that is not a list.
      const nesting = name === 'timeouts' ? NESTING.single : NESTING.list;
      return block ? [message({ 1: name, 2: encodeBlock(block), 3: nesting })] : [];
    }),
  });
}

function encodeAttribute(name: string, attribute: Attribute): Buffer {
  const { type = 'string', is = 'optional', sensitive = false } = attribute;
  return message({
    1: name,
    2: JSON.stringify(type),
    4: Number(is === 'required'),
    5: Number(is.startsWith('optional')),
    6: Number(isComputed(attribute)),
    7: Number(sensitive),
  });
}
