// As much of Protocol Buffers as it takes to look into a message and to add to one.

const [VARINT, FIXED_64, BYTES, FIXED_32] = [0, 1, 2, 5];

/** The values of a field: numbers for a varint, bytes for a string or a nested message. */
function valuesOf(message: Buffer, field: number): (number | Buffer)[] {
  const values: (number | Buffer)[] = [];
  let at = 0;
  const varint = () => {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = message.readUInt8(at++);
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  };
  const bytes = (length: number) => message.subarray(at, (at += length));
  const value = (wireType: number) => {
    if (wireType === VARINT) return varint();
    if (wireType === BYTES) return bytes(varint());
    if (wireType === FIXED_64) return bytes(8);
    if (wireType === FIXED_32) return bytes(4);
    throw new Error(`A message has the unknown wire type ${wireType}.`);
  };
  while (at < message.length) {
    const tag = varint();
    const next = value(tag & 7);
    if (tag >>> 3 === field) values.push(next);
  }
  return values;
}

export function allBytesAt(message: Buffer, field: number): Buffer[] {
  return valuesOf(message, field).filter((value) => typeof value !== 'number');
}

/** An absent field reads as empty. */
export function bytesAt(message: Buffer, field: number): Buffer {
  return allBytesAt(message, field).at(-1) ?? Buffer.alloc(0);
}

export function numberAt(message: Buffer, field: number): number {
  return valuesOf(message, field).findLast((value) => typeof value === 'number') ?? 0;
}

/** A message is its fields, one after another. */
export function encodeField(field: number, value: number | string | Uint8Array): Buffer {
  if (typeof value === 'number') return Buffer.from([field * 8 + VARINT, value].flatMap(toVarint));
  const bytes = Buffer.from(value);
  return Buffer.concat([Buffer.from([field * 8 + BYTES, bytes.length].flatMap(toVarint)), bytes]);
}

function toVarint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...toVarint(Math.floor(value / 128))];
}
