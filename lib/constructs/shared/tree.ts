import type { IConstruct } from 'constructs';

/** False once the construct, or any of its scopes, has been taken out with `tryRemoveChild`. */
export function isInTree(construct: IConstruct): boolean {
  const { scope, id } = construct.node;
  return !scope || (scope.node.tryFindChild(id) === construct && isInTree(scope));
}
