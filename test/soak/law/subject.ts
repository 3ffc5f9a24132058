import type { TerraformStack } from 'cdktf';
import type { MaasStandIn } from '../../e2e/maas/stand-in';
import type { ArmStandIn } from '../../support';

/** Where one walk lives. Its name is in each of its construct IDs and Azure names. */
export interface Site {
  readonly name: string;
  readonly arm: ArmStandIn;
  readonly maas: MaasStandIn;
  /** Deleted when the walks end. */
  readonly folder: string;
}

/** A construct, all the ways to edit it, and what no edit may do. */
export interface Subject<Code = object> {
  readonly title: string;
  /** Its resources are swapped for ones that report to the stand-in for MAAS. It walks with no other. */
  readonly isMaas?: boolean;
  /** The programs that a walk can start from. */
  readonly starts: Record<string, Code>;
  /** Each changes a copy of the code. `step` is a number that no earlier edit had. */
  readonly edits: Record<string, (code: Code, step: number) => void>;
  /** Takes out what the docs say to keep for one apply only. It runs before each edit. */
  settle?(code: Code): void;
  seed?(site: Site, code: Code): void;
  declare(stack: TerraformStack, site: Site, code: Code): void;
  /** Called before an edit is applied. */
  watch(site: Site, before: Code): Watch<Code>;
}

export interface Watch<Code> {
  /** Called whenever Azure has taken a write. */
  sample?(): void;
  /** How the law was broken. `after` is the old code again if the run stopped. */
  faults(after: Code): string[];
}

export interface Renamable {
  id: string;
  renamedFrom?: string;
}

export const renamings = {
  renamedFrom: (code: Renamable, step: number) =>
    Object.assign(code, { id: `renamed${step}`, renamedFrom: code.id }),
  'new ID': (code: Renamable, step: number) => (code.id = `other${step}`),
};

/** The faults whose condition holds. */
export const faultsAmong = (conditions: Record<string, boolean>) =>
  Object.keys(conditions).filter((fault) => conditions[fault]);
