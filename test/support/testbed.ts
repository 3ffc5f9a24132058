import { ArmStandIn } from './arm/stand-in';
import type { StandInOptions } from './arm/stand-in';
import { toolchain } from './terraform/toolchain';
import type { EngineName } from './terraform/toolchain';
import { Workspace } from './terraform/workspace';
import type { WorkspaceOptions } from './terraform/workspace';

export type TestbedOptions = StandInOptions & WorkspaceOptions;

/** A stand-in, and a workspace that talks to it. */
export interface Testbed {
  readonly arm: ArmStandIn;
  readonly workspace: Workspace;
  close(): Promise<void>;
}

export async function startTestbed(options: TestbedOptions = {}): Promise<Testbed> {
  const problem = whyUnavailable(options.engine);
  if (problem) throw new Error(problem);
  const arm = await ArmStandIn.start(options);
  const workspace = new Workspace({ ...options, env: { ...arm.env, ...options.env } });
  const close = async () => {
    await workspace.dispose();
    await arm.close();
  };
  return { arm, workspace, close };
}

/** Why the engine, or with no name either engine, cannot run here, and what to do about it. */
export function whyUnavailable(engine?: EngineName): string | undefined {
  if (process.platform !== 'linux') {
    return 'The provider takes the certificate of the stand-in from SSL_CERT_FILE on Linux only. Use a Linux container.';
  }
  const { engines, missing } = toolchain();
  if (engine) return missing[engine];
  return engines.length > 0 ? undefined : missing.terraform;
}
