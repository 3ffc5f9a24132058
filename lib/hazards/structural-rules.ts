// Rules about the dependency graph itself, whatever the provider. Code finds them, so they have no checks.
import type { Rule } from './rule';

/** Reported when the configuration has a cycle of its own, which leaves nothing to plan. */
export const dependencyCycle: Rule = {
  id: 'dependency-cycle',
  severity: 'error',
  cause: 'Terraform refuses a configuration in which a resource waits for itself.',
  error: 'Error: Cycle',
  remedy:
    'Remove one of the references or depends_on entries on the path. If `terraform validate` passes and ' +
    'the path names "(destroy)", a queue was reordered while its members are replaced, and state still has ' +
    'the old order: apply the new or dropped reference alone, then the replacements. ' +
    'One apply with -refresh=false does it too, unless the new reader has create_before_destroy.',
  checks: [],
};

export const edgeIntoUnreadModule: Rule = {
  id: 'edge-reaches-unread-module',
  severity: 'warning',
  cause:
    'If a resource in that module has create_before_destroy, the setting spreads along the edge, and a replacement then fails on a name that is taken.',
  remedy:
    'Look for create_before_destroy in the module. If it is there, make the resource that it does not read depend on the one that it reads; if not, suppress this.',
  checks: [],
};

export const observedAnchor: Rule = {
  id: 'anchor-defers-read',
  severity: 'error',
  cause:
    'An anchor changes with every member of its queue. A data source that waits for it is then read late, and whatever its values force is replaced.',
  remedy: 'Delete the anchor, and the depends_on entries that name it.',
  checks: [],
};

export const spreadingAnchor: Rule = {
  id: 'anchor-spreads-create-before-destroy',
  severity: 'error',
  cause:
    'The anchor has create_before_destroy, which spreads to all that its module waits for. Their replacement then fails on a name that is taken.',
  remedy:
    'Run `safe-order fix --anchors`, which puts an anchor without that setting in its place, and apply that change on its own. ' +
    'If a replacement is pending already, that apply ends in `Cycle`: first take the old anchor out of the state with `terraform state rm`.',
  checks: [],
};

export const lateRead: Rule = {
  id: 'late-read-replaces',
  severity: 'error',
  cause:
    'A data source that waits for a pending change is read during the apply. Terraform replaces whatever its unknown values force, even if they turn out the same.',
  remedy:
    'Apply the change that the data source waits for first, with -target, and plan again. For a lasting cure, take the depends_on off the module or the data source, and pass the values in as inputs.',
  checks: [],
};

export const unmovedObject: Rule = {
  id: 'renamed-without-moved',
  severity: 'error',
  cause:
    'Terraform knows an object by its address alone. It loses whatever the old one holds, and runs the delete and the create at once, so the create can fail or be undone.',
  remedy:
    'Add a `moved` block from the old address to the new one. On a construct, set `renamedFrom`.',
  checks: [],
};

export const mistypedRule: Rule = {
  id: 'mistyped-rule',
  severity: 'error',
  cause:
    'A rule in safe-order.json names a type or an attribute that nothing below that file has, and one that is spelled almost the same is there. The rule does not protect those resources.',
  remedy: 'Correct the rule in safe-order.json. If both names are right, ignore this finding.',
  checks: [],
};

/** Anchors are named after this ID. */
export const operationQueue: Rule = {
  id: 'operation-queue',
  severity: 'warning',
  cause: 'They share an OperationQueue.',
  remedy: 'Make each depend on the one before it.',
  checks: [],
};

export const constructDependency: Rule = {
  id: 'construct-dependency',
  severity: 'warning',
  cause: 'The app asks for it with node.addDependency, which CDKTF ignores.',
  remedy: 'Use dependsOn, or let SafeOrdering add the edge with fix: true.',
  checks: [],
};

/** Their checks come from an app's constructs, so only a synthesis reports them. */
export const appRules: readonly Rule[] = [operationQueue, constructDependency];

export const structuralRules: readonly Rule[] = [
  dependencyCycle,
  edgeIntoUnreadModule,
  observedAnchor,
  spreadingAnchor,
  lateRead,
  unmovedObject,
  mistypedRule,
];
