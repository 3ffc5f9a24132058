// What `init` has left in a root module.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Lock, LOCK_FILE, locksIn } from '../../terraform/lock-file';
import { parseHcl } from '../../terraform/syntax/hcl';
import { SourceFile } from '../../terraform/syntax/source-file';
import type { Invocation } from './invocation';

export interface LockedProvider extends Lock {
  /** Where `init` unpacks or links it. */
  readonly folder: string;
  /** Absent if it is not installed. */
  readonly executable?: string;
}

const GO_NAMES: Readonly<Record<string, string>> = { x64: 'amd64', ia32: '386', sunos: 'solaris' };

export function lockedProviders({ folder, dataFolder }: Invocation): LockedProvider[] {
  const path = join(folder, LOCK_FILE);
  if (!existsSync(path)) return [];
  const text = readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  return locksIn(parseHcl(new SourceFile(path, text))).map((lock) => {
    const home = packageIn(join(dataFolder, 'providers', lock.address, lock.version));
    return { ...lock, folder: home, executable: executableIn(home, lock.name) };
  });
}

/** An engine under emulation installs providers for another processor than Node's. */
function packageIn(folder: string): string {
  const [system, processor] = [process.platform, process.arch].map((n) => GO_NAMES[n] ?? n);
  const native = `${system ?? ''}_${processor ?? ''}`;
  const usable = entriesOf(folder).filter((name) => /^([a-z]+)_\w+$/.exec(name)?.[1] === system);
  return join(folder, usable.includes(native) ? native : (usable[0] ?? native));
}

function executableIn(folder: string, name: string): string | undefined {
  const wanted = `terraform-provider-${name}`;
  return entriesOf(folder)
    .filter((file) => file.startsWith(wanted) && /^([_.]|$)/.test(file.slice(wanted.length)))
    .map((file) => join(folder, file))
    .find(isFile);
}

export async function matchesChecksums({ hashes, folder }: LockedProvider): Promise<boolean> {
  return hashes.length === 0 || hashes.includes(await hashOf(folder));
}

/** Go's `h1:` hash of a folder: that of a sorted list of its files' hashes. */
async function hashOf(folder: string): Promise<string> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => isFile(join(folder, name)))
    .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  const list = createHash('sha256');
  for (const name of names) {
    const file = createHash('sha256');
    await pipeline(createReadStream(join(folder, name), { highWaterMark: 2 ** 20 }), file);
    list.update(`${file.digest('hex')}  ${name}\n`);
  }
  return `h1:${list.digest('base64')}`;
}

/** Whether the backend is one that can run the apply on another machine. */
export function hasRemoteBackend({ dataFolder }: Invocation): boolean {
  const path = join(dataFolder, 'terraform.tfstate');
  const text = isFile(path) ? readFileSync(path, 'utf8') : '';
  return /"backend":\s*\{\s*"type":\s*"(cloud|remote)"/.test(text);
}

function entriesOf(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}
