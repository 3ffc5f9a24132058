import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { addressOf } from '../ordering/stack-reader';
import { blockAddressOf, isInModule } from '../terraform/addresses';
import { sortedBy } from '../terraform/collections';
import { fail, mainResourcesIn, synthesize } from './synthesis';

/** For each stack, the Terraform address of each resource by its construct path. */
export type Addresses = Readonly<Record<string, Readonly<Record<string, string>>>>;

/** The addresses in an app, a stack or a construct, without the library's own helpers. */
export function addressesOf(scope: IConstruct): Addresses {
  return addressesIn(scope, [...synthesize(scope).keys()]);
}

/**
 * Asserts that every resource in a snapshot still has its address, or a `moved` block that leads to
 * its new one. Terraform would delete any other. New resources pass.
 * @param snapshot what `addressesOf` gave earlier, or the path of a JSON file that holds it. The
 * file is written when it is missing and extended as resources are added, except in CI.
 */
export function assertAddressesKept(scope: IConstruct, snapshot: Addresses | string): void {
  const outputs = synthesize(scope);
  const isFile = typeof snapshot === 'string';
  const recorded = isFile ? readSnapshot(snapshot) : snapshot;
  const byPath = new Map([...outputs].map(([{ node }, json]) => [node.path, json]));
  const lost = Object.entries(recorded).flatMap(([stack, addresses]) => {
    const isKept = keeperOf(byPath.get(stack) ?? '{}');
    return Object.entries(addresses).filter(([, address]) => !isKept(address));
  });
  if (lost.length > 0) {
    fail(
      'Terraform would delete these resources. If one has a new ID, key or scope, give it ' +
        `renamedFrom or a moved block. If it is meant to go, take it out of ${isFile ? snapshot : 'the snapshot'}.`,
      lost.map(([path, address]) => `${path} (${address})`),
    );
  }
  if (!isFile || isCi()) return;
  const current = addressesIn(scope, [...outputs.keys()]);
  // An old address stays on record while it is only moved: some state may still have it.
  const all = Object.entries(current).map(([stack, own]) => [
    stack,
    { ...recorded[stack], ...own },
  ]);
  const text = `${JSON.stringify(Object.fromEntries(all), undefined, 2)}\n`;
  if (text === `${JSON.stringify(recorded, undefined, 2)}\n`) return;
  mkdirSync(dirname(snapshot), { recursive: true });
  writeFileSync(snapshot, text);
}

function addressesIn(scope: IConstruct, stacks: readonly TerraformStack[]): Addresses {
  const resources = sortedBy(mainResourcesIn(scope), ({ node }) => node.path);
  const within = (stack: TerraformStack) =>
    resources
      .filter(({ cdktfStack }) => cdktfStack === stack)
      .map((resource): [string, string] => [resource.node.path, addressOf(resource)]);
  return Object.fromEntries(
    stacks.map((stack) => [stack.node.path, Object.fromEntries(within(stack))]),
  );
}

/** Tells whether a stack's output declares an address, or moves it to one that it declares. */
function keeperOf(json: string): (address: string) => boolean {
  const { resource = {}, moved = [] } = JSON.parse(json) as {
    resource?: Record<string, object>;
    moved?: { from: string; to: string }[] | { from: string; to: string };
  };
  const declared = new Set(
    Object.entries(resource).flatMap(([type, named]) =>
      Object.keys(named).map((name) => `${type}.${name}`),
    ),
  );
  const moves = new Map(
    [moved].flat().map(({ from, to }) => [blockAddressOf(from), blockAddressOf(to)]),
  );
  return (address) => {
    const chain = new Set([address]);
    for (const each of chain) chain.add(moves.get(each) ?? each);
    // What a module holds cannot be seen here.
    return [...chain].some((each) => declared.has(each) || isInModule(each));
  };
}

function readSnapshot(file: string): Addresses {
  if (!existsSync(file))
    return isCi() ? fail(`${file} is missing. Run this test outside CI, and commit the file.`) : {};
  const isTable = (value: unknown): value is object =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  let parsed: unknown;
  try {
    parsed = JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, ''));
  } catch (error) {
    fail(`${file} cannot be read: ${String(error)}`);
  }
  return isTable(parsed) && Object.values(parsed).every(isTable)
    ? (parsed as Addresses)
    : fail(`${file} is no snapshot of addresses. Name another file, or delete it to start anew.`);
}

function isCi(): boolean {
  return !['', 'false', '0'].includes(process.env.CI ?? process.env.TF_BUILD ?? '');
}
