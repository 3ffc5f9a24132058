// moto, behind a layer that makes it as slow and as strict as AWS where it is neither.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { emptyEnvironment } from '../support/terraform/process';
import { cloudTools } from './tools';

/** How long a prerequisite takes, so that whatever does not wait for it loses the race. */
const LATENCY_MILLISECONDS = 4000;
const PREREQUISITE =
  /^PUT .*(\?(ownershipControls|publicAccessBlock|versioning)=?|\/trail\?policy=?|\/integration)$/;
const NO_METADATA = { AWS_EC2_METADATA_DISABLED: 'true' };

interface Refusal {
  /** Matches the method, the URL, the operation and the body. It captures the bucket. */
  readonly request: RegExp;
  /** The request passes if this setting of the bucket, as moto has it, contains this text. */
  readonly unless: readonly [setting: string, text: string];
  readonly answer: readonly [status: number, code: string, message: string];
}

const REFUSALS: readonly Refusal[] = [
  {
    request: /^PUT \/([\w-]+)\?acl/,
    unless: ['ownershipControls', 'BucketOwnerPreferred'],
    answer: [400, 'AccessControlListNotSupported', 'The bucket does not allow ACLs'],
  },
  {
    request: /^PUT \/([\w-]+)\?policy.*"Principal":"\*"/s,
    unless: ['publicAccessBlock', '<BlockPublicPolicy>false'],
    answer: [403, 'AccessDenied', 'Public policies are blocked by the BlockPublicPolicy setting'],
  },
  {
    request: /^PUT \S+\?replication.*<Bucket>arn:aws:s3:::([\w-]+)/s,
    unless: ['versioning', 'Enabled'],
    answer: [400, 'InvalidRequest', 'Destination bucket must have versioning enabled.'],
  },
  {
    request: /CreateTrail .*"S3BucketName":"([\w-]+)"/s,
    unless: ['policy', 'cloudtrail.amazonaws.com'],
    answer: [400, 'InsufficientS3BucketPolicyException', 'Incorrect S3 bucket policy is detected'],
  },
];

export async function startStandIn() {
  const moto = await startMoto();
  const layer = createServer(async (request, response) => {
    const body = await text(request);
    const path = request.url?.replace(/^http:\/\/[^/]+/, '');
    const line = `${request.method} ${path}`;
    if (PREREQUISITE.test(line)) await sleep(LATENCY_MILLISECONDS);

    const target = request.headers['x-amz-target'];
    const refusal = await refusalOf(`${line} ${String(target)} ${body}`, request, moto.url);
    if (refusal) {
      const [status, code, message] = refusal.answer;
      const xml = `<Error><Code>${code}</Code><Message>${message}</Message></Error>`;
      response.writeHead(status).end(target ? JSON.stringify({ __type: code, message }) : xml);
      return;
    }
    const { method, headers } = request;
    send(`${moto.url}${path}`, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 500, answer.headers)),
    ).end(body);
  });
  await once(layer.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(layer.address() as AddressInfo).port}`;

  return {
    // As the proxy too, it gets the requests for which the provider makes up a host's name.
    env: {
      ...NO_METADATA,
      AWS_MAX_ATTEMPTS: '2',
      AWS_ENDPOINT_URL: url,
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
    },
    close() {
      layer.close().closeAllConnections();
      moto.server.kill('SIGKILL');
    },
  };
}

async function refusalOf(request: string, { headers }: IncomingMessage, moto: string) {
  const refusal = REFUSALS.find((each) => each.request.test(request));
  if (!refusal) return undefined;
  const [setting, wanted] = refusal.unless;
  // moto picks the service by the signature's scope.
  const authorization = headers.authorization?.replace('/cloudtrail/', '/s3/') ?? '';
  const bucket = refusal.request.exec(request)?.[1];
  const state = await fetch(`${moto}/${bucket}?${setting}`, { headers: { authorization } });
  return (await state.text()).includes(wanted) ? undefined : refusal;
}

async function startMoto() {
  const python = join(cloudTools(), 'bin/python');
  const server = spawn(python, ['-m', 'moto.server', '-H', '127.0.0.1', '-p', '0'], {
    env: { ...emptyEnvironment(tmpdir()), ...NO_METADATA },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const url = await new Promise<string>((resolve, reject) => {
    let log = '';
    server.on('exit', () => reject(new Error(`moto did not start:\n${log}`)));
    server.stderr.on('data', (chunk) => {
      log += chunk;
      const [, address] = /Running on (http:\S+)/.exec(log) ?? [];
      if (address) resolve(address);
    });
  });
  return { server, url };
}
