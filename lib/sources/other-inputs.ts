// What a module would hold if its real inputs, which are not seen, differed from its defaults.
import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { Estate } from '../terraform/estate';
import { unlessRefused } from '../terraform/input-error';
import { memoized } from '../terraform/memoized';
import type { Context } from '../terraform/modules/context';
import { type Calls, estateOf } from '../terraform/modules/estate-builder';
import type { Module } from '../terraform/modules/module';
import { switchedOffIn, switchesOf } from '../terraform/modules/switches';
import type { OtherInputs } from './input';
import { readVariableFile } from './variables';

function configuresProvider({ declarations }: Module): boolean {
  return [...declarations.values()].some(({ kind }) => kind === 'provider');
}

/** It lacks a value that it needs, or is laid out as a module for others to call. */
export function awaitsInputs(
  module: Module,
  folder: string,
  given: ReadonlyMap<string, unknown>,
): boolean {
  const isForCallers =
    given.size === 0 &&
    !configuresProvider(module) &&
    (existsSync(join(folder, 'examples')) ||
      resolve(folder).split(sep).slice(-3).includes('modules'));
  return (
    isForCallers ||
    [...module.declarations.values()].some(
      ({ kind, name, body }) =>
        kind === 'variable' && !body.attributes.has('default') && !given.has(name),
    )
  );
}

/** @param unreadFiles may hold the real inputs */
export function readSwitchedOn(
  estate: Estate,
  calls: Calls,
  context: Context,
  unreadFiles: readonly string[] = [],
): OtherInputs | undefined {
  const off = switchedOffIn(estate);
  const switches = switchesOf(off, estate, calls);
  if (switches.size === 0) return undefined;

  const isForCallers = !configuresProvider(calls[0].located.module);
  const valuesIn = memoized((file: string) => unlessRefused(() => readVariableFile(file))?.values);
  const isSet = (name: string) => unreadFiles.some((file) => valuesIn(file)?.has(name));
  return {
    off,
    estate: estateOf(calls, { ...context, mayChange: (name) => switches.has(name) }),
    // A module's switches are there for its callers, but a root module often keeps one that nobody uses.
    isLikelyOn: memoized(
      (address) => isForCallers || [...switchesOf([address], estate, calls)].some(isSet),
    ),
  };
}
