// The test support for jest: everything in ./index, plus skipping and cleaning up.
import { ENGINE_NAMES } from './terraform/toolchain';
import type { EngineName } from './terraform/toolchain';
import { Workspace } from './terraform/workspace';
import type { WorkspaceOptions } from './terraform/workspace';
import { startTestbed, whyUnavailable } from './testbed';
import type { Testbed, TestbedOptions } from './testbed';

export * from './index';

// These tests mostly wait, and share the machine with many others that do.
jest.setTimeout(480_000);

const cleanups: (() => Promise<void>)[] = [];
afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())));

/** A stand-in and a workspace that are closed when the test file ends. */
export async function testbed(options?: TestbedOptions): Promise<Testbed> {
  const started = await startTestbed(options);
  cleanups.push(started.close);
  return started;
}

/** A workspace that is deleted when the test file ends. */
export function temporaryWorkspace(options?: WorkspaceOptions): Workspace {
  const workspace = new Workspace(options);
  cleanups.push(() => workspace.dispose());
  return workspace;
}

/** `describe`, for tests that need one engine, whichever it is. */
export function describeE2e(title: string, body: () => void): void {
  describeOn(undefined, title, body);
}

/** `describe`, once for Terraform and once for OpenTofu. */
export function describeEachEngine(title: string, body: (engine: EngineName) => void): void {
  for (const engine of ENGINE_NAMES) {
    describeOn(engine, `${title} (${engine})`, () => body(engine));
  }
}

/** Skips the tests when the engine is missing, or fails under `SAFE_ORDER_REQUIRE_E2E=1`. */
export function describeOn(
  engine: EngineName | undefined,
  title: string,
  body: () => void,
  whyElse?: () => string | undefined,
): void {
  if ('QUICK_TIER' in globalThis) return describe.skip(title, body);
  const problem = whyUnavailable(engine) ?? whyElse?.();
  if (!problem) {
    describe(title, body);
  } else if (process.env.SAFE_ORDER_REQUIRE_E2E === '1') {
    test(title, () =>
      Promise.reject(new Error(`SAFE_ORDER_REQUIRE_E2E forbids a skip: ${problem}`)),
    );
  } else {
    process.stderr.write(`Skipped "${title}": ${problem.split('\n')[0]}\n`);
    describe.skip(title, body);
  }
}
