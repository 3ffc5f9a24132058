import { AnnotationMetadataEntryType, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { listed } from '../analysis/findings';
import type { Finding } from '../analysis/assessment';
import type { Queue } from '../repair/edits';
import { withoutCiCommands } from '../terraform/log-text';
import { addToManifest } from './manifest';
import type { PassContext } from './pass';

/** State holds every transitive edge, so a chain of this length already costs about a megabyte. */
const LONG_CHAIN = 200;
/** The indentation, quotes and comma around one address in a state file. */
const BYTES_PER_ENTRY = 16;

const LEVELS = {
  info: AnnotationMetadataEntryType.INFO,
  warning: AnnotationMetadataEntryType.WARN,
};

const said = new WeakMap<IConstruct, Set<string>>();

/** Annotates once, however often the stack is synthesized. */
export function annotate(scope: IConstruct, kind: keyof typeof LEVELS, message: string): void {
  const messages = said.get(scope) ?? new Set();
  if (messages.has(message)) return;
  said.set(scope, messages.add(message));
  const level = LEVELS[kind];
  // `Annotations` would add a stack trace, which is slow to make and would show only our own code.
  scope.node.addMetadata(level, message);
  addToManifest(TerraformStack.of(scope), { constructPath: scope.node.path, level, message });
}

/** The construct paths of a finding, and the construct to annotate with it. */
export function locate(
  finding: Finding,
  context: PassContext,
): { scope: IConstruct; paths: string[] } {
  const constructs = context.survey.constructsIn(finding);
  const scope = context.betweenStacks
    ? context.survey.stackNamed(finding.stacks[0] ?? '')
    : constructs[0];
  return { scope: scope ?? context.stack, paths: constructs.map(({ node }) => node.path) };
}

export function describeFinding(finding: Finding, paths: readonly string[]): string {
  const place = paths.length > 0 ? ` At ${listed(paths)}.` : '';
  return withoutCiCommands(`[${finding.rule}] ${finding.message}${place} ${finding.remedy}`);
}

export function warnOfLongQueues(stack: IConstruct, queues: readonly Queue[]): void {
  for (const { parent, chains } of queues) {
    if (!chains.some((chain) => chain.length >= LONG_CHAIN)) continue;
    let bytes = 0;
    for (const chain of chains) {
      for (const [index, address] of chain.entries()) {
        bytes += (address.length + BYTES_PER_ENTRY) * (chain.length - 1 - index);
      }
    }
    annotate(
      stack,
      'warning',
      `The queue on ${parent} has ${chains.flat().length} members. Terraform records all that each ` +
        `one waits for, which adds about ${(bytes / 1e6).toFixed(1)} MB to the state file. Spread ` +
        'them over several stacks or parents, or raise the concurrency if the API allows it.',
    );
  }
}
