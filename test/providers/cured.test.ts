// Hazards that current releases of their providers lock or retry, so that an edge would only slow them.
import { documentOf, many } from './case';
import type { Stack } from './case';
import { review } from './review';

const several = (body: Stack[string], ...types: string[]): Stack =>
  Object.fromEntries(
    types.flatMap((type, at) =>
      Object.entries(many(6, type, body)).map(([address, each]) => [`${address}_${at}`, each]),
    ),
  );

const stacks: Record<string, Stack> = {
  "the parts of one API in AWS's gateway": {
    ...several({ rest_api_id: 'api', resource_id: 'root' }, 'aws_api_gateway_method_response'),
    ...several({ rest_api_id: 'api' }, 'aws_api_gateway_integration_response'),
    ...several({ api_id: 'api' }, 'aws_apigatewayv2_route', 'aws_apigatewayv2_integration'),
  },
  'the settings of one S3 bucket': {
    'aws_s3_bucket.logs': { bucket: 'logs' },
    'aws_s3_bucket_policy.policy': {
      bucket: '@logs',
      policy: JSON.stringify({ Statement: { Effect: 'Allow', Principal: { AWS: '1' } } }),
    },
    'aws_s3_bucket_public_access_block.block': { bucket: '@logs' },
    'aws_s3_bucket_ownership_controls.controls': { bucket: '@logs' },
  },
  'the policies of one AWS organization': several(
    { target_id: 'r-1', policy_id: 'p-1' },
    'aws_organizations_policy_attachment',
    'aws_organizations_policy',
  ),
  'the entries of one prefix list': several(
    { prefix_list_id: 'pl-1' },
    'aws_ec2_managed_prefix_list_entry',
  ),
  'the policies of one IAM role': several({ role: 'ci' }, 'aws_iam_role_policy_attachment'),
  'the databases, users and replicas of one Cloud SQL instance': {
    ...several({ instance: 'main' }, 'google_sql_database', 'google_sql_user'),
    ...several({ master_instance_name: 'main' }, 'google_sql_database_instance'),
  },
  'the pools of one GKE cluster': several({ cluster: 'main' }, 'google_container_node_pool'),
  "the members of one project's policy": several(
    { project: 'shop' },
    'google_project_iam_member',
    'google_project_iam_binding',
  ),
  'the indexes of one Firestore database': several({ database: 'main' }, 'google_firestore_index'),
  'the rules of one web proxy policy': several(
    { gateway_security_policy: 'main' },
    'google_network_security_gateway_security_policy_rule',
  ),
  'the parts of one Entra application': several(
    { application_id: '/applications/1' },
    'azuread_application_pre_authorized',
    'azuread_application_app_role',
    'azuread_application_password',
  ),
};

test.each(Object.entries(stacks))('nothing is reported or added for %s', (_, stack) => {
  expect(review(documentOf(stack))).toEqual({ findings: [], edits: [] });
});
