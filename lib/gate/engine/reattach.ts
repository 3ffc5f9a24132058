// The variable by which an engine is told to use providers that run already.
import { isObject, type JsonObject } from '../../terraform/json';
import { InputError } from '../../terraform/input-error';
import type { Engine } from './locate';

export const REATTACH = 'TF_REATTACH_PROVIDERS';
/** Marks our entries. The engines skip keys that they do not know. */
const OURS = 'SafeOrderGate';

export function reattachment(socket: string, protocol: number): JsonObject {
  return {
    Protocol: 'grpc',
    ProtocolVersion: protocol,
    // The engine cancels its calls when this process is gone, and may kill it if the socket is.
    Pid: process.pid,
    Test: true,
    Addr: { Network: 'unix', String: socket },
    [OURS]: true,
  };
}

/** The user's own entries. Those of a gate above us, whose provisioner has started us, are not. */
export function usersReattachments({ env }: Engine): JsonObject {
  let entries: unknown;
  try {
    entries = JSON.parse(env[REATTACH] || '{}');
  } catch {
    // Refused below.
  }
  if (!isObject(entries)) throw new InputError(`${REATTACH} is no JSON object. Unset it.`);
  return Object.fromEntries(
    Object.entries(entries).filter(([, entry]) => !(isObject(entry) && OURS in entry)),
  );
}

export function withReattachments(engine: Engine, entries: JsonObject): Engine {
  const value = Object.keys(entries).length > 0 ? JSON.stringify(entries) : undefined;
  return { ...engine, env: { ...engine.env, [REATTACH]: value } };
}
