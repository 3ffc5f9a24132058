// When two spellings are one parent, by each provider's own standard.
import { check, folder } from '../cli/harness';

const meet = (source: string) => check(folder({ 'main.tf': source })).findings.length > 0;
const lines = (...all: string[]) => all.join('\n');
const block = (header: string, body: string) => `${header} {\n${body}\n}\n`;
const resource = (type: string, ...body: string[]) =>
  block(`resource "${type}" "it"`, lines(...body));
const configurations = (name: string, one: string, other: string) =>
  block(`provider "${name}"`, one) + block(`provider "${name}"`, `alias = "other"\n${other}`);
const inAccount = (id: number) => block('assume_role', `role_arn = "arn:aws:iam::${id}:role/ci"`);
const EU = 'region = "eu-west-1"';
const US = 'region = "us-east-1"';

describe('AWS', () => {
  const lambda = (url: string, permission: string, more = '') =>
    resource('aws_lambda_function_url', 'authorization_type = "NONE"', `function_name = ${url}`) +
    resource('aws_lambda_permission', `function_name = ${permission}`, more);
  const aliased = (one: string, other: string) =>
    configurations('aws', one, other) + lambda('"f"', '"f"', 'provider = aws.other');
  const unread = block('module "m"', 'source = "acme/lambda/aws"');
  const trail = (name: string, bucket: string) =>
    resource('aws_cloudtrail', `s3_bucket_name = ${name}`) +
    resource('aws_s3_bucket_policy', `bucket = ${bucket}`, 'provider = aws.other') +
    configurations('aws', EU, US);
  const notification = (queue: string, url: string) =>
    resource('aws_s3_bucket_notification', block('queue', `queue_arn = ${queue}`)) +
    resource('aws_sqs_queue_policy', `queue_url = ${url}`);
  const QUEUE = '"arn:aws:sqs:eu-west-1:1:jobs"';

  test.each([
    ['a name and its ARN', lambda('"f"', '"arn:aws-cn:lambda:cn-north-1:1:function:f"')],
    ['one region through two aliases', aliased(EU, EU)],
    ['a region and one left to the environment', aliased(EU, '')],
    ['one account', aliased(inAccount(1), inAccount(1))],
    [
      'the name and ARN of an unread module',
      unread + lambda('module.m.fn_name', 'module.m.fn_arn'),
    ],
    ['a bucket from two regions', trail('"logs"', '"logs"')],
    [
      'the attributes of a bucket whose name only the apply knows',
      resource('aws_s3_bucket', 'bucket_prefix = "logs"') +
        trail('aws_s3_bucket.it.bucket', 'aws_s3_bucket.it.id'),
    ],
    ["a queue's ARN and URL", notification(QUEUE, '"https://sqs.eu-west-1.amazonaws.com/1/jobs"')],
    [
      'a URL put together from the ARN',
      block('data "aws_arn" "q"', `arn = ${QUEUE}`) +
        notification(QUEUE, '"https://sqs/${data.aws_arn.q.account}/${data.aws_arn.q.resource}"'),
    ],
  ])('%s are one parent', (_, source) => expect(meet(source)).toBe(true));

  test.each([
    ['names in different case', lambda('"Logs"', '"logs"')],
    ['two regions', aliased(EU, US)],
    [
      "a provider's region and a resource's own",
      block('provider "aws"', EU) + lambda('"f"', '"f"', US),
    ],
    ['two accounts', aliased(inAccount(1), inAccount(2))],
    ['two profiles', aliased('profile = "dev"', 'profile = "prod"')],
    ['two outputs of an unread module', unread + lambda('module.m.a_name', 'module.m.b_name')],
    [
      'names built on different outputs',
      unread + lambda('"${module.m.id}-f"', '"${module.m.name}-f"'),
    ],
  ])('%s are two', (_, source) => expect(meet(source)).toBe(false));
});

describe('Google', () => {
  const sql = (network: string, connected: string) =>
    block('provider "google"', 'project = "shop"') +
    resource('google_service_networking_connection', `network = "${connected}"`) +
    resource(
      'google_sql_database_instance',
      block('settings', block('ip_configuration', `private_network = "${network}"`)),
    );
  const NETWORK = 'projects/shop/global/networks/net';

  test.each([
    ['net', true],
    [`https://www.googleapis.com/compute/v1/${NETWORK}`, true],
    [`//compute.googleapis.com/${NETWORK}`, true],
    ['Net', false],
    ['projects/blog/global/networks/net', false],
  ])(`%s is ${NETWORK}: %s`, (name, expected) => expect(meet(sql(NETWORK, name))).toBe(expected));
});

test.each([
  ['owner = "Acme"', true],
  ['owner = "other"', false],
])('on GitHub, %s has the repositories of acme: %s', (owner, expected) => {
  const source =
    configurations('github', 'owner = "acme"', owner) +
    resource('github_repository', 'name = "Shop"') +
    resource('github_branch', 'repository = "shop"', 'provider = github.other');
  expect(meet(source)).toBe(expected);
});

test.each([
  ['host = "db"', true],
  ['host = "replica"', false],
])('in PostgreSQL, %s has the schemas of db: %s', (host, expected) => {
  const grant = (role: string, more = '') =>
    block(
      `resource "postgresql_grant" "${role}"`,
      lines(`role = "${role}"`, 'database = "shop"', 'schema = "public"', more),
    );
  const source =
    configurations('postgresql', 'host = "db"', host) +
    grant('reader') +
    grant('writer', 'provider = postgresql.other');
  expect(meet(source)).toBe(expected);
});
