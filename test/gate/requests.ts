// Requests and replies as an engine and a provider encode them.
import { encode, ExtData } from '@msgpack/msgpack';
import { framed, success } from '../../lib/gate/plugin/grpc';
import { changeIn, withErrors } from '../../lib/gate/plugin/messages';
import { encodeField } from '../../lib/gate/plugin/protobuf';

export const UNKNOWN = new ExtData(0, Uint8Array.of(0));
/** The value of an attribute that takes any type. */
export const dynamic = (value) => [Buffer.from('["object",{}]'), value];

const state = (field, value) => encodeField(field, encodeField(1, encode(value)));

export function change(type, prior, planned) {
  const message = Buffer.concat([encodeField(1, type), state(2, prior), state(3, planned)]);
  return changeIn({ path: '/tfplugin5.Provider/ApplyResourceChange', body: framed(message) });
}

export function reply(newState, ...errors) {
  const diagnostics = errors.map((summary) => ({ summary, detail: '' }));
  return withErrors(success(state(1, newState)), diagnostics);
}
