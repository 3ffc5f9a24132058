// Terraform deletes what it replaces before it points the users at the new object. Some objects
// cannot be deleted while they are in use.
import type { Resource } from '../../hazards/resource';
import { afterCreate, type Rule } from '../../hazards/rule';
import { providerNameOf } from '../../terraform/addresses';
import { lookup } from '../shared/lookup';
import { aws } from '../shared/reports';
import { byId, each } from '../shared/selectors';

/** By type, the types that hold on to it, and their arguments that do. */
export const USERS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  aws_acm_certificate: {
    ...each(['aws_alb_listener', 'aws_lb_listener'], 'certificate_arn'),
    aws_cloudfront_distribution: 'viewer_certificate.acm_certificate_arn',
  },
  aws_api_gateway_deployment: { aws_api_gateway_stage: 'deployment_id' },
  aws_db_parameter_group: { aws_db_instance: 'parameter_group_name' },
  aws_launch_configuration: { aws_autoscaling_group: 'launch_configuration' },
  ...each(['aws_alb_target_group', 'aws_lb_target_group'], {
    ...each(['aws_alb_listener', 'aws_lb_listener'], 'default_action.target_group_arn'),
    ...each(['aws_alb_listener_rule', 'aws_lb_listener_rule'], 'action.target_group_arn'),
  }),
  aws_rds_cluster_parameter_group: { aws_rds_cluster: 'db_cluster_parameter_group_name' },
  aws_security_group: {
    ...each(['aws_alb', 'aws_efs_mount_target', 'aws_elb', 'aws_lb'], 'security_groups'),
    ...each(['aws_db_instance', 'aws_instance', 'aws_rds_cluster'], 'vpc_security_group_ids'),
    ...each(['aws_elasticache_replication_group', 'aws_vpc_endpoint'], 'security_group_ids'),
    aws_ecs_service: 'network_configuration.security_groups',
    aws_lambda_function: 'vpc_config.security_group_ids',
  },
  azurerm_public_ip: {
    ...each(
      ['azurerm_application_gateway', 'azurerm_lb'],
      'frontend_ip_configuration.public_ip_address_id',
    ),
    azurerm_network_interface: 'ip_configuration.public_ip_address_id',
  },
  google_compute_instance_template: each(
    ['google_compute_instance_group_manager', 'google_compute_region_instance_group_manager'],
    'version.instance_template',
  ),
  ...each(['google_compute_managed_ssl_certificate', 'google_compute_ssl_certificate'], {
    google_compute_target_https_proxy: 'ssl_certificates',
  }),
};

/** An everyday edit replaces these, even one of a description. For the others, only a plan is judged. */
const OFTEN_REPLACED = [
  'aws_launch_configuration',
  'aws_security_group',
  'google_compute_instance_template',
  'google_compute_managed_ssl_certificate',
  'google_compute_ssl_certificate',
];

/** The attributes by which a user can give it. */
function spellingsOf({ type }: Resource): string[] {
  if (type === 'google_compute_instance_template') return ['id', 'self_link', 'self_link_unique'];
  return ['id', 'name', ...({ aws: ['arn'], google: ['self_link'] }[providerNameOf(type)] ?? [])];
}

const lookups = new Map(
  Object.entries(USERS).map(([type, users]) => [
    type,
    lookup(Object.fromEntries(Object.entries(users).map(([user, path]) => [user, byId(path)]))),
  ]),
);

/** A user that the plan replaces or deletes lets go in time. */
function usersOf(held: Resource): Resource[] {
  return spellingsOf(held)
    .flatMap((name) => lookups.get(held.type)?.(held, held.attribute(name)) ?? [])
    .filter(({ instance }) => instance.action === undefined || instance.action === 'update');
}

/** The setting spreads from a user to all that it depends on. */
function couldDeleteFirst(held: Resource): boolean {
  if (held.instance.action !== undefined || held.block.createsBeforeDestroy) return false;
  const users = usersOf(held);
  return users.length > 0 && !users.some(({ block }) => block.createsBeforeDestroy);
}

export const replacementMustCreateFirst: Rule = {
  id: 'replacement-must-create-first',
  severity: 'error',
  cause:
    'Terraform deletes the old object before it points the users at the new one, and the service refuses to delete what is in use.',
  error: 'has a dependent object',
  otherErrors: [
    'is currently in use by a listener or a rule',
    'Active stages pointing to this deployment',
    'Cannot delete launch configuration',
    'PublicIPAddressCannotBeDeleted',
    'resourceInUseByAnotherResource',
  ],
  remedy:
    'Set create_before_destroy on it, with a name that the old and the new one do not share, such as from name_prefix. A new name replaces it, so make both changes together.',
  reports: aws(27476, 265),
  checks: [
    afterCreate({
      resources: each(
        Object.keys(USERS),
        (held: Resource) => held.instance.deletesFirst === true && usersOf(held).length > 0,
      ),
      problem: 'is replaced, and would be deleted while it is used by',
      alongWith: usersOf,
    }),
    afterCreate({
      resources: each(OFTEN_REPLACED, couldDeleteFirst),
      problem: 'has no create_before_destroy, and is used by',
      alongWith: usersOf,
      note: 'This fails only when a change replaces it, which `check` on that plan reports as an error.',
    }),
  ],
};
