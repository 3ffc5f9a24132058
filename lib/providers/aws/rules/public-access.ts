import type { Resource } from '../../../planner/resource';
import { isObject, type Json, objectsIn } from '../../../terraform/json';
import { isMap, isTuple, type Value } from '../../../terraform/values';
import { lookup } from '../../shared/lookup';

const documentsAt = lookup({
  'data.aws_iam_policy_document': (document) =>
    ['json', 'minified_json'].map((name) => document.attribute(name)),
});

/** Whether a policy allows everybody something, with no condition. What cannot be read does not. */
export function grantsToEverybody(resource: Resource): boolean {
  const policy = resource.text('policy');
  const statements = documentsAt(resource, policy).flatMap((each) => each.values('statement'));
  return statements.some(isOpenBlock) || statementsIn(policy ?? '').some(isOpenStatement);
}

function isOpenBlock(statement: Value): boolean {
  const at = (value: Value, key: string): Value[] => {
    const inner = isMap(value) ? (value.get(key) ?? []) : [];
    return isTuple(inner) ? [...inner] : [inner];
  };
  return (
    !at(statement, 'effect').includes('Deny') &&
    at(statement, 'condition').length === 0 &&
    at(statement, 'principals').some((principals) => at(principals, 'identifiers').includes('*'))
  );
}

function statementsIn(policy: string) {
  try {
    return objectsIn(JSON.parse(policy) as Json).flatMap(({ Statement }) => objectsIn(Statement));
  } catch {
    return [];
  }
}

function isOpenStatement({ Effect, Principal, Condition }: Record<string, Json | undefined>) {
  const principals = [isObject(Principal) ? Principal.AWS : Principal].flat();
  return Effect === 'Allow' && Condition === undefined && principals.includes('*');
}
