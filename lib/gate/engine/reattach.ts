// The variable by which an engine is told to use providers that run already.
import { isObject, type JsonObject } from '../../terraform/json';
import { InputError } from '../../terraform/input-error';
import type { Environment } from './invocation';

export const REATTACH = 'TF_REATTACH_PROVIDERS';
/** Marks our entries. The engines skip keys that they do not know. */
export const OURS = 'SafeOrderGate';

/** @param pid is watched by the engine, which cancels its calls when that process is gone. */
export function reattachment(socket: string, protocol: number, pid = process.pid): JsonObject {
  return {
    Protocol: 'grpc',
    ProtocolVersion: protocol,
    Pid: pid,
    Test: true,
    Addr: { Network: 'unix', String: socket },
    [OURS]: true,
  };
}

/** The user's own entries. Those of a gate above us, whose provisioner has started us, are not. */
export function usersReattachments(env: Environment): JsonObject {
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

/** Sets our entries beside the user's. With none, it gives the environment as the user has set it. */
export function withReattachments(env: Environment, ours: JsonObject = {}): Environment {
  const entries = { ...usersReattachments(env), ...ours };
  const value = Object.keys(entries).length > 0 ? JSON.stringify(entries) : undefined;
  return { ...env, [REATTACH]: value };
}
