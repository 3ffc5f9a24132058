import { Conflict, provesAbsence, Refusal } from '../azure/refusals';
import { API_VERSIONS, parseResourceId, pathOf } from '../azure/resource-id';
import { type Resource, ResourceManager } from '../azure/resource-manager';
import { formatDuration } from '../../../terraform/durations';
import { Transient } from '../errors';
import { durationInput, textInput } from '../inputs';
import { print } from '../output';
import { Deadline, retry } from '../retry';

/** Deletes an extension in the normal way for a while, and then by force. */
export async function run(): Promise<void> {
  const extension = parseResourceId(textInput('extension_id'));
  const graceMs = durationInput('force_after');
  const deadline = new Deadline(graceMs + durationInput('timeout'));
  const arm = new ResourceManager(extension.subscription, deadline);
  const removal = new Removal(arm, pathOf(extension.id, API_VERSIONS.extensions), graceMs);
  const goal = {
    deadline,
    waitingFor: `extension ${extension.name} to be deleted`,
    remedy: "Look for the cause in the cluster's activity log, then run Terraform again.",
  };
  await retry(goal, () => removal.advance());
  print(`Extension ${extension.name} is deleted.`);
}

class Removal {
  /** Starts once the normal delete has reached the extension, so that an outage never forces. */
  private grace?: Deadline;
  private forced = false;

  constructor(
    private readonly arm: ResourceManager,
    private readonly path: string,
    private readonly graceMs: number,
  ) {}

  /** Takes the next step, and throws until the extension is gone. */
  async advance(): Promise<void> {
    try {
      const { properties } = await this.arm.read<Resource>(this.path);
      if (this.forced) await this.followForcedDelete();
      else if (this.grace?.leftMs === 0) await this.force();
      else await this.deleteNormally(properties?.provisioningState === 'Deleting');
    } catch (error) {
      if (!provesAbsence(error)) throw error;
    }
  }

  private async deleteNormally(underWay: boolean): Promise<never> {
    if (underWay) this.startGrace();
    let retryAfterMs = 0;
    try {
      await this.arm.checkLastWrite();
      if (!underWay) retryAfterMs = await this.arm.write(this.path, { method: 'DELETE' });
    } catch (error) {
      if (error instanceof Conflict) this.startGrace();
      // An uninstall that fails inside the cluster is the very case that force is for.
      const failedInside = error instanceof Refusal && error.status === undefined;
      throw failedInside ? new Transient(error.message) : error;
    }
    const left = formatDuration(this.startGrace().leftMs);
    throw new Transient(`Azure is deleting it; force follows in ${left}.`, retryAfterMs);
  }

  private async force(): Promise<never> {
    print(`The normal delete has had its ${formatDuration(this.graceMs)}. Forcing it.`);
    const retryAfterMs = await this.arm.write(`${this.path}&forceDelete=true`, {
      method: 'DELETE',
    });
    this.forced = true;
    throw new Transient('Azure accepted the forced delete.', retryAfterMs);
  }

  private async followForcedDelete(): Promise<never> {
    await this.arm.checkLastWrite().catch((error: unknown) => {
      if (!this.arm.isWriting) this.forced = false;
      throw error;
    });
    throw new Transient('Azure still lists it after the forced delete.');
  }

  private startGrace(): Deadline {
    return (this.grace ??= new Deadline(this.graceMs));
  }
}
