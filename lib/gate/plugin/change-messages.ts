// The further parts of a change and its reply, which the gate reads only for some changes.
import { decode, encode, ExtData } from '@msgpack/msgpack';
import { CHANGE, DYNAMIC_VALUE, FOUND, OUTCOME, READ } from './fields';
import { type Call, framed, messageOf, type Reply, success } from './grpc';
import { type Attributes, attributesOf, errorTextsIn, isNull } from './messages';
import { allBytesAt, bytesAt, encodeField } from './protobuf';

/** What the user has written. It is empty for a delete. */
export function configurationIn(change: Call): Attributes {
  return valuesAt(change, CHANGE.config) ?? new Map();
}

/** The state that a change or a read has returned. */
export function stateIn(reply: Reply): Attributes | undefined {
  return valuesAt(reply, OUTCOME.state);
}

/** The text of each error in the reply to a read, of a resource or of a data source. */
export function errorsInRead(reply: Reply): string[] {
  return errorTextsIn(reply, FOUND.diagnostics);
}

/** A request to read the object that a change has left, or with no reply the one that it found. */
export function readRequest(change: Call, outcome?: Reply): Call {
  const object = outcome
    ? [
        copy(outcome, OUTCOME.state, READ.state),
        copy(outcome, OUTCOME.private, READ.private),
        copy(outcome, OUTCOME.identity, READ.identity),
      ]
    : [
        copy(change, CHANGE.prior, READ.state),
        copy(change, CHANGE.private, READ.private),
        copy(change, CHANGE.identity, READ.identity),
      ];
  const rest = [copy(change, CHANGE.type, READ.type), copy(change, CHANGE.meta, READ.meta)];
  return {
    path: change.path.replace(/\w+$/, 'ReadResource'),
    body: framed(Buffer.concat([...rest, ...object])),
  };
}

/** The reply that a create would have had, if it had made an object with this ID and nothing computed. */
export function presumedOutcome(create: Call, id: string): Reply {
  const planned = decode(
    bytesAt(bytesAt(messageOf(create), CHANGE.planned), DYNAMIC_VALUE.msgpack),
  ) as object;
  const known = Object.entries(planned).map(([name, value]: [string, unknown]) => [
    name,
    value instanceof ExtData ? null : value,
  ]);
  const state = encodeField(DYNAMIC_VALUE.msgpack, encode({ ...Object.fromEntries(known), id }));
  const kept = copy(create, CHANGE.private, OUTCOME.private);
  return success(Buffer.concat([encodeField(OUTCOME.state, state), kept]));
}

/** The reply to a read, as a reply to the change that has made the object. */
export function asOutcome(found: Reply): Reply {
  const fields = (['state', 'private', 'identity'] as const).map((name) =>
    copy(found, FOUND[name], OUTCOME[name]),
  );
  return success(Buffer.concat(fields));
}

function valuesAt(message: Call | Reply, field: number): Attributes | undefined {
  const value = bytesAt(messageOf(message), field);
  return isNull(value) ? undefined : attributesOf(value);
}

function copy(source: Call | Reply, from: number, to: number): Buffer {
  return Buffer.concat(allBytesAt(messageOf(source), from).map((value) => encodeField(to, value)));
}
