// The further parts of a change and its reply, which the gate reads only for some changes.
import { encode, ExtData } from '@msgpack/msgpack';
import { CHANGE, DYNAMIC_VALUE, FOUND, OUTCOME, PLAN, PLANNED, READ } from './fields';
import { type Call, framed, messageOf, type Reply, success } from './grpc';
import { type Attributes, attributesOf, errorTextsIn, isNull, UNKNOWN, unpack } from './messages';
import { allBytesAt, bytesAt, encodeField } from './protobuf';

/** What the user has written. It is empty for a delete. */
export function configurationIn(change: Call): Attributes {
  return valuesAt(change, CHANGE.config) ?? new Map();
}

/** The state that a change is to leave. */
export function plannedIn(change: Call): Attributes {
  return attributesOf(bytesAt(messageOf(change), CHANGE.planned), UNKNOWN);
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
  return callLike(change, 'ReadResource', [...rest, ...object]);
}

/** A request to plan some attributes of a change again, against the object as it has been read. */
export function replanRequest(change: Call, found: Reply, names: readonly string[]): Call {
  const [config, planned] = [packedAt(change, CHANGE.config), packedAt(change, CHANGE.planned)];
  const proposed = packedAt(found, FOUND.state);
  for (const name of names) proposed[name] = config[name] ?? planned[name];
  const fields = [
    ...(['type', 'config', 'meta'] as const).map((name) => copy(change, CHANGE[name], PLAN[name])),
    ...(['private', 'identity'] as const).map((name) => copy(found, FOUND[name], PLAN[name])),
    copy(found, FOUND.state, PLAN.prior),
    encodeField(PLAN.planned, pack(proposed)),
  ];
  return callLike(change, 'PlanResourceChange', fields);
}

/** The state in the reply to that request, unless the provider has failed to plan it. */
export function replannedIn(reply: Reply): Attributes | undefined {
  const hasFailed = errorTextsIn(reply, PLANNED.diagnostics).length > 0;
  return hasFailed ? undefined : valuesAt(reply, PLANNED.state, UNKNOWN);
}

/** The reply that a create would have had, if it had made an object with this ID and nothing computed. */
export function presumedOutcome(create: Call, id: string): Reply {
  const planned = packedAt(create, CHANGE.planned);
  for (const name in planned) if (planned[name] instanceof ExtData) planned[name] = null;
  const state = pack({ ...planned, id });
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

/** In the same version of the protocol. */
function callLike({ path }: Call, method: string, fields: Buffer[]): Call {
  return { path: path.replace(/\w+$/, method), body: framed(Buffer.concat(fields)) };
}

function valuesAt(message: Call | Reply, field: number, unknown?: string): Attributes | undefined {
  const value = bytesAt(messageOf(message), field);
  return isNull(value) ? undefined : attributesOf(value, unknown);
}

function packedAt(message: Call | Reply, field: number): Record<string, unknown> {
  return unpack(bytesAt(messageOf(message), field)) as Record<string, unknown>;
}

const pack = (values: object) => encodeField(DYNAMIC_VALUE.msgpack, encode(values));

function copy(source: Call | Reply, from: number, to: number): Buffer {
  return Buffer.concat(allBytesAt(messageOf(source), from).map((value) => encodeField(to, value)));
}
