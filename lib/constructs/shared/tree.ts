import type { IConstruct } from 'constructs';

/** Whether neither a construct nor one of its scopes has been removed from the tree. */
export function isInTree(construct: IConstruct): boolean {
  const { scope, id } = construct.node;
  return !scope || (scope.node.tryFindChild(id) === construct && isInTree(scope));
}
