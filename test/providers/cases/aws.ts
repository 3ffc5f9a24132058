import { after, changed, chain, many, numbered } from '../case';
import type { Case } from '../case';

const bucket = (label: string) => ({ [`aws_s3_bucket.${label}`]: { bucket: label } });
const versioning = (label: string) => ({
  [`aws_s3_bucket_versioning.${label}_versions`]: { bucket: `@${label}` },
});
const policy = (statement: object) =>
  JSON.stringify({ Statement: [{ Effect: 'Allow', Action: 's3:GetObject', ...statement }] });
const site = {
  ...bucket('site'),
  'aws_s3_bucket_public_access_block.block': { bucket: '@site', block_public_policy: false },
};
const logs = { ...bucket('logs'), 'aws_s3_bucket_policy.policy': { bucket: '@logs' } };
const eks = { 'aws_eks_cluster.eks': { name: 'eks' } };
const lambda = { 'aws_lambda_function.lambda': { function_name: 'resize' } };
const method = { rest_api_id: '@api', resource_id: '@api.root_resource_id', http_method: 'GET' };
const api = { 'aws_api_gateway_rest_api.api': {}, 'aws_api_gateway_integration.get': method };
const service = {
  'aws_lb_target_group.group': {},
  'aws_ecs_service.service': { load_balancer: { target_group_arn: '@group.arn' } },
};
const transit = {
  'aws_ec2_transit_gateway.gateway': {},
  'aws_ec2_transit_gateway_vpc_attachment.attachment': {
    transit_gateway_id: '@gateway',
    vpc_id: 'vpc-1',
  },
};

const replicated = {
  ...bucket('source'),
  ...bucket('copy'),
  ...versioning('source'),
  ...versioning('copy'),
  'aws_s3_bucket_replication_configuration.replication': {
    bucket: '@source',
    rule: [{ destination: { bucket: '@copy.arn' } }],
  },
};

const s3: Case[] = [
  {
    rule: 'aws-s3-ownership-before-acl',
    title: 'an ACL beside the controls that allow it',
    stack: {
      ...bucket('logs'),
      'aws_s3_bucket_ownership_controls.controls': {
        bucket: '@logs',
        rule: { object_ownership: 'ObjectWriter' },
      },
      'aws_s3_bucket_acl.acl': { bucket: '@logs.bucket', acl: 'private' },
    },
    repair: ['acl -> controls'],
    nearMisses: {
      'a bucket taken from the controls': { acl: { bucket: '@controls.bucket' } },
      'controls that no order helps': {
        controls: { rule: { object_ownership: 'BucketOwnerEnforced' } },
      },
      'another bucket': { acl: { bucket: 'other' } },
    },
  },
  {
    rule: 'aws-s3-access-block-before-public-policy',
    title: 'a public policy as text',
    stack: {
      ...site,
      'aws_s3_bucket_policy.policy': { bucket: '@site', policy: policy({ Principal: '*' }) },
    },
    repair: ['policy -> block'],
    nearMisses: {
      'a policy for one account': { policy: { policy: policy({ Principal: { AWS: '1' } }) } },
      'a condition that names the network': {
        policy: {
          policy: policy({ Principal: '*', Condition: { StringEquals: { 'aws:SourceVpc': 'v' } } }),
        },
      },
      'a denial': { policy: { policy: policy({ Principal: '*', Effect: 'Deny' }) } },
      'a block that stays': { block: { block_public_policy: true } },
    },
  },
  {
    rule: 'aws-s3-access-block-before-public-policy',
    title: 'a public policy from a document',
    stack: {
      ...site,
      'data.aws_iam_policy_document.read': {
        statement: [{ principals: [{ type: '*', identifiers: ['*'] }] }],
      },
      'aws_s3_bucket_policy.policy': { bucket: '@site', policy: '@read.json' },
    },
    repair: ['policy -> block'],
    nearMisses: {
      'a document for a service': {
        read: { statement: [{ principals: [{ identifiers: ['cloudfront.amazonaws.com'] }] }] },
      },
    },
  },
  {
    rule: 'aws-s3-access-block-before-public-policy',
    title: 'a public ACL',
    stack: { ...site, 'aws_s3_bucket_acl.acl': { bucket: '@site', acl: 'public-read' } },
    repair: ['acl -> block'],
    nearMisses: { 'a private ACL': { acl: { acl: 'private' } } },
  },
  {
    rule: 'aws-s3-access-block-before-public-policy',
    title: 'a policy whose condition leaves it public',
    stack: {
      ...site,
      'aws_s3_bucket_policy.policy': {
        bucket: '@site',
        policy: policy({ Principal: '*', Condition: { StringLike: { 'aws:Referer': 'shop' } } }),
      },
    },
    repair: ['policy -> block'],
    nearMisses: { 'a block that stays': { block: { block_public_policy: true } } },
  },
  {
    rule: 'aws-s3-access-block-before-public-policy',
    title: 'a public object',
    stack: { ...site, 'aws_s3_object.page': { bucket: '@site', acl: 'public-read' } },
    repair: ['page -> block'],
    nearMisses: { 'a private object': { page: { acl: 'private' } } },
  },
  {
    rule: 'aws-bucket-policy-before-trail',
    title: "Config's delivery channel",
    stack: { ...logs, 'aws_config_delivery_channel.channel': { s3_bucket_name: '@logs' } },
    repair: ['channel -> policy'],
    nearMisses: { 'another bucket': { channel: { s3_bucket_name: 'other' } } },
  },
  {
    rule: 'aws-bucket-policy-before-trail',
    title: 'a balancer, which is slow to reach its bucket',
    stack: { ...logs, 'aws_lb.web': { access_logs: { bucket: '@logs', enabled: true } } },
    repair: ['web -> policy'],
    noteUnless: { 'aws_elb.classic': { access_logs: { bucket: '@logs' } } },
    nearMisses: { 'no logs': { web: { access_logs: { bucket: '@logs', enabled: false } } } },
  },
  {
    rule: 'aws-s3-versioning-before-replication',
    title: 'replication that waits for its source alone',
    stack: changed(replicated, { replication: after('source_versions') }),
    repair: ['replication -> copy_versions'],
    nearMisses: {
      'a destination with Object Lock': { copy: { object_lock_enabled: true } },
      'a destination that is managed elsewhere': {
        replication: { rule: [{ destination: { bucket: 'arn:aws:s3:::elsewhere' } }] },
      },
    },
  },
  {
    rule: 'aws-s3-versioning-before-replication',
    title: 'replication that waits for its destination alone',
    stack: changed(replicated, { replication: after('copy_versions') }),
    repair: ['replication -> source_versions'],
    noteUnless: { replication: after('source_versions') },
    nearMisses: { 'both edges': { replication: after('source_versions', 'copy_versions') } },
  },
  {
    rule: 'aws-bucket-policy-before-trail',
    title: 'a trail',
    stack: { ...logs, 'aws_cloudtrail.trail': { s3_bucket_name: '@logs' } },
    repair: ['trail -> policy'],
    nearMisses: { 'a name taken from the policy': { trail: { s3_bucket_name: '@policy' } } },
  },
  {
    rule: 'aws-bucket-policy-before-trail',
    title: 'a load balancer',
    stack: { ...logs, 'aws_lb.lb': { access_logs: { bucket: '@logs', enabled: true } } },
    repair: ['lb -> policy'],
    nearMisses: { 'logs that are off': { lb: { access_logs: { bucket: '@logs' } } } },
  },
  {
    rule: 'aws-s3-permission-before-notification',
    title: 'a function',
    stack: {
      ...bucket('uploads'),
      ...lambda,
      'aws_lambda_permission.allow': {
        function_name: '@lambda.function_name',
        principal: 's3.amazonaws.com',
        source_arn: '@uploads.arn',
      },
      'aws_s3_bucket_notification.notify': {
        bucket: '@uploads',
        lambda_function: [{ lambda_function_arn: '@lambda.arn' }],
      },
    },
    repair: ['notify -> allow'],
    nearMisses: {
      'a permission for another bucket': { allow: { source_arn: 'arn:aws:s3:::other' } },
      'a permission for another service': { allow: { principal: 'sns.amazonaws.com' } },
    },
  },
  {
    rule: 'aws-s3-permission-before-notification',
    title: 'a bucket and a function that are inputs',
    stack: {
      'variable.bucket': {},
      'variable.source': {},
      'variable.handler': {},
      'aws_lambda_permission.allow': {
        function_name: '${var.handler.function_name}',
        principal: 's3.amazonaws.com',
        source_arn: '${var.source}',
      },
      'aws_s3_bucket_notification.notify': {
        bucket: '${var.bucket}',
        lambda_function: [{ lambda_function_arn: '${var.handler.arn}' }],
      },
    },
    repair: ['notify -> allow'],
    nearMisses: { 'another function': { allow: { function_name: 'other' } } },
  },
  {
    rule: 'aws-s3-permission-before-notification',
    title: 'a queue and a topic',
    stack: {
      'aws_sqs_queue.queue': { name: 'events' },
      'aws_sns_topic.topic': { name_prefix: 'events' },
      'aws_sqs_queue_policy.send': { queue_url: '@queue.url' },
      'aws_sns_topic_policy.publish': { arn: '@topic.arn' },
      'aws_s3_bucket_notification.notify': {
        bucket: 'uploads',
        queue: [{ queue_arn: '@queue.arn' }],
        topic: [{ topic_arn: '@topic' }],
      },
    },
    repair: ['notify -> publish', 'notify -> send'],
    nearMisses: { 'EventBridge in their place': { notify: { queue: [], topic: [] } } },
  },
];

const containers: Case[] = [
  {
    rule: 'aws-ecs-listener-before-service',
    title: 'a listener',
    stack: {
      ...service,
      'aws_lb.balancer': {},
      'aws_lb_listener.http': {
        load_balancer_arn: '@balancer.arn',
        default_action: { target_group_arn: '@group' },
      },
    },
    repair: ['service -> http'],
    nearMisses: {
      'a service that waits for another listener of its group': {
        'aws_alb_listener.https': { default_action: { target_group_arn: '@group.arn' } },
        service: after('https'),
      },
    },
  },
  {
    rule: 'aws-ecs-listener-before-service',
    title: 'a listener that is up long before the retries end',
    stack: {
      ...service,
      'aws_lb.balancer': {},
      'aws_lb_listener.http': { default_action: { target_group_arn: '@group' } },
    },
    repair: ['service -> http'],
    noteUnless: { http: { load_balancer_arn: '@balancer.arn' } },
    nearMisses: { 'the edge': { service: after('http') } },
  },
  {
    rule: 'aws-ecs-listener-before-service',
    title: 'a rule with weights',
    stack: {
      ...service,
      'aws_lb.balancer': {},
      'aws_lb_listener_rule.rule': {
        ...after('balancer'),
        action: { forward: { target_group: [{ arn: '@group.arn' }] } },
      },
    },
    repair: ['service -> rule'],
    nearMisses: { 'a redirect': { rule: { action: { type: 'redirect' } } } },
  },
  {
    rule: 'aws-eks-nodes-before-addon',
    title: 'CoreDNS beside the nodes',
    stack: {
      ...eks,
      'aws_eks_node_group.nodes': { cluster_name: '@eks.name' },
      'aws_eks_addon.addon': { cluster_name: '@eks', addon_name: 'coredns' },
    },
    repair: ['addon -> nodes'],
    nearMisses: {
      'a DaemonSet': { addon: { addon_name: 'kube-proxy' } },
      'an add-on that waits for other nodes': {
        'aws_eks_fargate_profile.fargate': { cluster_name: 'eks' },
        addon: after('fargate'),
      },
    },
  },
  {
    rule: 'aws-eks-nodes-before-addon',
    title: 'a loop of add-ons that holds the network plugin',
    stack: {
      ...eks,
      'aws_eks_node_group.nodes': { cluster_name: '@eks.name' },
      'aws_eks_addon.addon': {
        for_each: { 'aws-ebs-csi-driver': 1, 'vpc-cni': 1 },
        cluster_name: '@eks',
        addon_name: '${each.key}',
      },
    },
    repair: ['addon -> nodes'],
    nearMisses: {
      'nodes that cannot join without it': { eks: { bootstrap_self_managed_addons: false } },
    },
  },
  {
    rule: 'aws-eks-cluster-update-and-fargate',
    title: 'an identity provider beside two profiles',
    stack: {
      ...eks,
      ...many(2, 'aws_eks_fargate_profile', { cluster_name: '@eks.name' }),
      'aws_eks_identity_provider_config.oidc': { cluster_name: '@eks.name' },
    },
    repair: ['oidc -> n01', 'oidc -> n02'],
    nearMisses: {
      'the other order': { n01: after('oidc'), n02: after('oidc') },
      'profiles alone, which have a lock': { oidc: null },
    },
  },
];

const certificate = {
  'aws_acm_certificate.certificate': {},
  'aws_route53_record.proof': after('certificate'),
  'aws_acm_certificate_validation.issued': {
    certificate_arn: '@certificate.arn',
    ...after('proof'),
  },
};

const networking: Case[] = [
  {
    rule: 'aws-certificate-validation-before-use',
    title: 'a listener',
    stack: { ...certificate, 'aws_lb_listener.https': { certificate_arn: '@certificate.arn' } },
    repair: ['https -> issued'],
    nearMisses: {
      'the ARN taken from the validation': {
        https: { certificate_arn: '@issued.certificate_arn' },
      },
      'another certificate': {
        https: { certificate_arn: 'arn:aws:acm:eu-west-1:1:certificate/a' },
      },
    },
  },
  {
    rule: 'aws-certificate-validation-before-use',
    title: 'a distribution, which is retried for a minute',
    stack: {
      ...certificate,
      'aws_cloudfront_distribution.site': {
        viewer_certificate: { acm_certificate_arn: '@certificate.arn' },
      },
    },
    repair: ['site -> issued'],
    noteUnless: { 'aws_route53_zone.zone': {}, proof: after('certificate', 'zone') },
    nearMisses: { 'no validation to wait for': { issued: null } },
  },
  {
    rule: 'aws-lambda-permission-before-target',
    title: 'a function behind a load balancer',
    stack: {
      ...lambda,
      'aws_lambda_permission.allow': {
        function_name: '@lambda.function_name',
        principal: 'elasticloadbalancing.amazonaws.com',
      },
      'aws_lb_target_group_attachment.target': { target_id: '@lambda.arn' },
    },
    repair: ['target -> allow'],
    nearMisses: {
      'a permission for another service': { allow: { principal: 'sns.amazonaws.com' } },
      'an instance': { target: { target_id: 'i-1' } },
    },
  },
  {
    rule: 'aws-api-integrations-before-deployment',
    title: 'a deployment that refers to the API alone',
    stack: { ...api, 'aws_api_gateway_deployment.deployment': { rest_api_id: '@api' } },
    repair: ['deployment -> get'],
    nearMisses: { 'a reference in triggers': { deployment: { triggers: { get: '@get' } } } },
  },
  {
    rule: 'aws-api-integrations-before-deployment',
    title: 'a deployment that waits for the integration but not its response',
    stack: {
      ...api,
      'aws_api_gateway_integration_response.ok': { ...method, ...after('get') },
      'aws_api_gateway_deployment.deployment': { rest_api_id: '@api', ...after('get') },
    },
    repair: ['deployment -> ok'],
    nearMisses: { 'a proxy to a function': { get: { type: 'AWS_PROXY' } } },
  },
  {
    rule: 'aws-api-method-before-integration',
    title: 'an integration that names its method as text',
    stack: { ...api, 'aws_api_gateway_method.declared': method },
    repair: ['get -> declared'],
    nearMisses: {
      'a reference to the method': { get: { http_method: '@declared.http_method' } },
      'another method': { declared: { http_method: 'POST' } },
    },
  },
  {
    rule: 'aws-api-integration-before-response',
    title: 'a response that names its method as text',
    stack: { ...api, 'aws_api_gateway_integration_response.ok': method },
    repair: ['ok -> get'],
    nearMisses: {
      'a method taken from the integration': { ok: { http_method: '@get.http_method' } },
      'another method': { ok: { http_method: 'POST' } },
    },
  },
  {
    rule: 'aws-transit-attachment-before-route',
    title: "a route in the attached VPC's table",
    stack: {
      ...transit,
      'aws_route_table.table': { vpc_id: 'vpc-1' },
      'aws_route.route': { route_table_id: '@table', transit_gateway_id: '@gateway' },
    },
    repair: ['route -> attachment'],
    nearMisses: {
      'a timeout that outlasts the attachment': { route: { timeouts: { create: '20m' } } },
      'a table of another VPC': { table: { vpc_id: 'vpc-2' } },
      'a gateway taken from the attachment': {
        route: { transit_gateway_id: '@attachment.transit_gateway_id' },
      },
    },
  },
  {
    rule: 'aws-transit-attachment-before-route',
    title: 'a route within its table',
    stack: {
      ...transit,
      'aws_route_table.table': { vpc_id: 'vpc-1', route: [{ transit_gateway_id: '@gateway' }] },
    },
    repair: ['table -> attachment'],
    nearMisses: { 'a table of another VPC': { table: { vpc_id: 'vpc-2' } } },
  },
  {
    rule: 'aws-transit-attachment-before-route',
    title: 'a route in a table that is managed elsewhere',
    stack: {
      ...transit,
      'aws_route.route': { route_table_id: 'rtb-1', transit_gateway_id: '@gateway' },
    },
    repair: ['route -> attachment'],
    nearMisses: { 'another gateway': { route: { transit_gateway_id: 'tgw-1' } } },
  },
];

const queues: Case[] = [
  {
    rule: 'aws-lambda-policy-writes',
    title: 'a public URL beside a permission',
    stack: {
      ...lambda,
      'aws_lambda_function_url.url': { function_name: '@lambda.arn', authorization_type: 'NONE' },
      'aws_lambda_permission.allow': { function_name: '@lambda.function_name' },
    },
    repair: ['allow -> url'],
    nearMisses: { 'a URL that writes no policy': { url: { authorization_type: 'AWS_IAM' } } },
  },
  {
    rule: 'aws-stack-set-instances',
    title: 'three instances of one set',
    stack: {
      'aws_cloudformation_stack_set.set': { name: 'baseline' },
      ...many(3, 'aws_cloudformation_stack_set_instance', { stack_set_name: '@set.name' }),
    },
    repair: chain(numbered(3)),
    nearMisses: { 'managed execution': { set: { managed_execution: { active: true } } } },
  },
  {
    rule: 'aws-elasticache-user-group-members',
    title: 'six members of one group',
    stack: many(6, 'aws_elasticache_user_group_association', { user_group_id: 'readers' }),
    repair: chain(numbered(6)),
    nearMisses: { 'a queue that is shorter by one': { n01: null } },
  },
  {
    rule: 'aws-lake-formation-locations',
    title: 'two locations of the service-linked role',
    stack: many(2, 'aws_lakeformation_resource', {}),
    repair: chain(numbered(2)),
    nearMisses: { 'a role of its own': { n01: { role_arn: 'arn:aws:iam::1:role/lake' } } },
  },
];

export const aws = [...s3, ...containers, ...networking, ...queues];
