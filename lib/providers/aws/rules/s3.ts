import type { Resource } from '../../../hazards/resource';
import { mustFollow, type Rule } from '../../../hazards/rule';
import { isFromInput } from '../../../terraform/symbols';
import { lookup } from '../../shared/lookup';
import { USUALLY_COVERED } from '../../shared/notes';
import { aws, reportsIn } from '../../shared/reports';
import { each, is, mayBeTrue, onlyIf, pair } from '../../shared/selectors';
import { named } from '../identity';
import { hasPublicAcl, hasPublicCannedAcl, hasPublicPolicy } from './public-access';

const bucket = named('bucket', 'bucket');

const publicObjects = each(
  ['aws_s3_bucket_object', 'aws_s3_object'],
  onlyIf(hasPublicCannedAcl, bucket),
);
const functions = named('function', 'lambda_function.lambda_function_arn');
const unless = (path: string) => (resource: Resource) => resource.flag(path) !== true;

const logBuckets = (balancer: Resource) =>
  ['access_logs', 'connection_logs']
    .filter((block) => mayBeTrue(`${block}.enabled`)(balancer))
    .flatMap((block) => named('bucket', `${block}.bucket`)(balancer));

const lockedBuckets = lookup({
  aws_s3_bucket: onlyIf(is('object_lock_enabled', 'true'), bucket),
});

/** A bucket with Object Lock has versioning from the start. */
const versionings = {
  aws_s3_bucket_versioning: (versioning: Resource) =>
    bucket(versioning).filter((name) => lockedBuckets(versioning, name).length === 0),
};

/** A permission that names a source bucket serves no other. One from an input may be any. */
function permitted(permission: Resource) {
  const [source] = named('bucket', 'source_arn')(permission);
  const isAny =
    source === undefined ||
    source.includes('*') ||
    permission.texts('source_arn').some(isFromInput);
  return named(
    'function',
    'function_name',
  )(permission).map((id) => (isAny ? id : pair(id, source)));
}

export const s3Rules: readonly Rule[] = [
  {
    id: 'aws-s3-ownership-before-acl',
    severity: 'error',
    cause: 'A new bucket refuses ACLs until its ownership controls allow them.',
    error: 'AccessControlListNotSupported',
    otherErrors: ['The bucket does not allow ACLs'],
    remedy: "Remove the ACL, or add the bucket's ownership controls to its depends_on.",
    reports: [
      ...aws(34079, 28353),
      'terraform-aws-modules/terraform-aws-s3-bucket#202',
      'cloudposse/terraform-aws-s3-bucket#175',
    ],
    checks: [
      mustFollow({
        dependents: { aws_s3_bucket_acl: bucket, ...publicObjects },
        prerequisites: {
          aws_s3_bucket_ownership_controls: onlyIf(
            (controls) => !is('rule.object_ownership', 'BucketOwnerEnforced')(controls),
            bucket,
          ),
        },
      }),
    ],
  },
  {
    id: 'aws-s3-access-block-before-public-policy',
    severity: 'error',
    cause: 'A new bucket refuses a public policy or ACL until its public access block is lifted.',
    error: 'AccessDenied',
    otherErrors: ['BlockPublicPolicy', 'BlockPublicAcls'],
    remedy: "Add the bucket's public access block to the depends_on of the policy or the ACL.",
    reports: [...aws(30951, 28353), 'terraform-aws-modules/terraform-aws-s3-bucket#242'],
    checks: [
      mustFollow({
        dependents: { aws_s3_bucket_policy: onlyIf(hasPublicPolicy, bucket) },
        prerequisites: {
          aws_s3_bucket_public_access_block: onlyIf(unless('block_public_policy'), bucket),
        },
      }),
      mustFollow({
        dependents: { aws_s3_bucket_acl: onlyIf(hasPublicAcl, bucket), ...publicObjects },
        prerequisites: {
          aws_s3_bucket_public_access_block: onlyIf(unless('block_public_acls'), bucket),
        },
      }),
    ],
  },
  {
    id: 'aws-s3-versioning-before-replication',
    severity: 'error',
    cause:
      'Replication needs versioning on its source and on every destination, and referring to a bucket does not wait for that.',
    error: 'Destination bucket must have versioning enabled',
    otherErrors: [
      "Versioning must be 'Enabled' on the bucket",
      'A replication configuration is present on this bucket',
    ],
    remedy: "Add the versioning of both buckets to the replication's depends_on.",
    reports: [
      ...aws(23578, 23582),
      ...reportsIn('terraform-aws-modules/terraform-aws-s3-bucket', 172, 350),
      'aws-ia/terraform-aws-control_tower_account_factory#550',
    ],
    checks: [
      mustFollow({
        dependents: {
          aws_s3_bucket_replication_configuration: named('bucket', 'rule.destination.bucket'),
        },
        prerequisites: versionings,
      }),
      // The provider retries while the source has no versioning, but not while a destination has none.
      mustFollow({
        dependents: { aws_s3_bucket_replication_configuration: bucket },
        prerequisites: versionings,
        retrySeconds: { aws_s3_bucket_replication_configuration: 120 },
      }),
    ],
  },
  {
    id: 'aws-bucket-policy-before-trail',
    severity: 'error',
    cause:
      'CloudTrail, Config, cost reports and load balancers test their log bucket at once, and referring to the bucket does not wait for its policy.',
    error: 'InsufficientS3BucketPolicyException',
    otherErrors: [
      'Access Denied for bucket',
      'InsufficientDeliveryPolicyException',
      'Failed to verify customer bucket permission',
    ],
    remedy: "Add the log bucket's policy to depends_on.",
    reports: [
      ...aws(27945, 820),
      'nozaq/terraform-aws-secure-baseline#98',
      'cloudposse/terraform-aws-cloudtrail-s3-bucket#90',
    ],
    checks: [
      mustFollow({
        dependents: {
          ...each(
            ['aws_cloudtrail', 'aws_config_delivery_channel'],
            named('bucket', 's3_bucket_name'),
          ),
          aws_cur_report_definition: named('bucket', 's3_bucket'),
          // The classic kind logs unless it is told not to.
          aws_elb: onlyIf(
            (balancer) => balancer.flag('access_logs.enabled') !== false,
            named('bucket', 'access_logs.bucket'),
          ),
        },
        prerequisites: { aws_s3_bucket_policy: bucket },
        retrySeconds: { aws_config_delivery_channel: 120 },
      }),
      // The provider sets the log bucket only once the new balancer is active, minutes later.
      mustFollow({
        dependents: each(['aws_lb', 'aws_alb'], logBuckets),
        prerequisites: { aws_s3_bucket_policy: bucket },
        note: USUALLY_COVERED,
      }),
    ],
  },
  {
    id: 'aws-s3-permission-before-notification',
    severity: 'error',
    cause:
      'S3 checks that it may call each destination of a notification, and referring to a destination does not wait for its permission.',
    error: 'Unable to validate the following destination configurations',
    remedy: "Add the destination's permission or policy to the notification's depends_on.",
    reports: ['hashicorp/terraform#19756', ...aws(11219), 'milliHQ/terraform-aws-next-js#348'],
    checks: [
      mustFollow({
        dependents: {
          aws_s3_bucket_notification: (notification) => [
            ...functions(notification).flatMap((id) => [id, pair(id, bucket(notification)[0])]),
            ...named('queue', 'queue.queue_arn')(notification),
            ...named('topic', 'topic.topic_arn')(notification),
          ],
        },
        prerequisites: {
          aws_lambda_permission: onlyIf(is('principal', 's3.amazonaws.com'), permitted),
          aws_sqs_queue_policy: named('queue', 'queue_url'),
          aws_sns_topic_policy: named('topic', 'arn'),
        },
      }),
    ],
  },
];
