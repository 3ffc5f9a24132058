import {
  type Check,
  mustFollow,
  type MustFollowProps,
  type ParentSources,
} from '../../hazards/rule';

/**
 * Resources that try an identity's rights as they are created. They refer to the identity, which does
 * not wait for its grants. A grant that itself waits for the resource serves some later use.
 */
export function needsGrant(
  dependents: ParentSources,
  prerequisites: ParentSources,
  more: Partial<MustFollowProps> = {},
): Check {
  return mustFollow({ dependents, prerequisites, reverseIsSafe: true, ...more });
}
