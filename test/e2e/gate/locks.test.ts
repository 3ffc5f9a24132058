// Applies that share nothing but a lock store, through the built commands.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { loopbackCertificate } from '../../support/arm/server';
import { ArmStandIn } from '../../support/arm/stand-in';
import { temporaryWorkspace } from '../../support/e2e';
import { BUSY, keysOf, LABEL, recorded, TAKE_TURNS } from '../../support/gate/labels';
import {
  Link,
  LOCK_SERVERS,
  runAzurite,
  startAzurite,
  startPostgresLocks,
} from '../../support/gate/lock-stores';
import { nothingLeftOf, Running, until } from '../../support/gate/running';
import { runProcess } from '../../support/terraform/process';
import { REPOSITORY } from '../../support/terraform/toolchain';
import { APPLY, describeWithTools, hold, site } from './site';

const JOB = 'https://ci.example/jobs/7';

const status = ({ dir, env }, more = {}, ...args) =>
  runProcess(process.execPath, [join(REPOSITORY, 'dist/cli/main.js'), 'status', ...args], {
    cwd: dir,
    env: { ...env, ...more },
  });

/** An apply whose first write to the project `hidden` is open, and a second root module beside it. */
async function twoRunners(env, settings = {}) {
  const first = await site({ keys: keysOf(['hidden'], 3), env: { ...env, CI_JOB_URL: JOB } });
  const options = {
    keys: ['hidden/4', 'other/1'],
    env,
    settings: { rules: [TAKE_TURNS], ...settings },
  };
  const second = await site(options, first.service);
  const release = hold(first.service, ({ project }) => project === 'hidden');
  const run = new Running(first.workspace, APPLY);
  await until(
    () => first.service.writes.length === 1,
    () => run.output,
  );
  return { ...first, run, release, other: second.workspace };
}

for (const [name, start] of Object.entries(LOCK_SERVERS)) {
  describeWithTools(`locks in ${name}`, () => {
    let server;
    beforeAll(async () => (server = await start()));
    afterAll(() => server.stop());

    test('two runners take turns fairly, and see each other; without the store they collide', async () => {
      const env = { SAFE_ORDER_LOCKS: server.url };
      expect((await status(temporaryWorkspace({ env }))).stdout).toContain('No apply holds');
      const { service, workspace, run, release, other } = await twoRunners(env);
      expect((await other.tryApply({ env: { SAFE_ORDER_LOCKS: '' } })).flat).toContain(BUSY);
      service.requests.splice(1);

      const second = new Running(other, APPLY);
      const holder = `${workspace.dir} on ${hostname()}, ${JOB}`;
      await second.printed(`waits for another apply (${holder})`);
      const { stdout } = await status(other);
      expect(stdout).toMatch(
        new RegExp(`labels, parent \\S+\n  holding for .*${holder}\n  waiting for .*${other.dir}`),
      );
      const { queues } = JSON.parse((await status(other, {}, '--format=json')).stdout);
      expect(queues[0].changes).toMatchObject([
        { state: 'holding', job: JOB },
        { state: 'waiting' },
      ]);

      release();
      expect([(await run.ended).code, (await second.ended).code]).toEqual([0, 0]);
      expect([service.writes[1].name, service.labels.size, service.refused]).toEqual(['4', 5, []]);
      expect(run.output + second.output + stdout).not.toContain(server.secret);
      expect(await server.contents()).toEqual([]);
      await nothingLeftOf(workspace);
    });

    test('a lost turn fails the apply: what runs is recorded, and nothing more starts', async () => {
      const { service, workspace, run, release } = await twoRunners({
        SAFE_ORDER_LOCKS: server.url,
      });
      await server.revoke();
      release();
      expect([(await run.ended).code, service.writes.length]).toEqual([1, 1]);
      expect(run.output).toContain('has lost its turns');
      expect(recorded(workspace)).toEqual([...service.labels.keys()]);
    });

    test('a store that is out of reach, or that refuses us, stops the apply before it starts', async () => {
      const { service, workspace } = await site({ keys: ['a/1'] });
      const link = await Link.to(server.url);
      link.close();
      const wrong = server.url.replace(server.secret, `A${server.secret}`);
      for (const [url, cause] of [
        [link.url, 'ECONNREFUSED'],
        [wrong, /PGPASSWORD|SAS/],
      ]) {
        const { code, stdout, stderr } = await workspace.run(APPLY, { SAFE_ORDER_LOCKS: url });
        expect([code, stdout, service.requests]).toEqual([1, '', []]);
        expect(stderr).toMatch(/Cannot use the lock store .* Nothing was applied\.\n$/);
        expect(stderr).toMatch(cause);
        expect(stderr).not.toContain(server.secret);
      }
    });
  });
}

describeWithTools('locks', () => {
  test('changes that need no turn send the store nothing', async () => {
    const server = await startPostgresLocks();
    const link = await Link.to(server.url);
    try {
      const env = { SAFE_ORDER_LOCKS: link.url };
      const { service, workspace } = await site({ keys: ['a/1', 'b/1', 'c/1'], settings: {}, env });
      const sent = [];
      service.handle = () => void sent.push(link.sent);
      await workspace.apply({ parallelism: 1 });
      expect([service.labels.size, new Set(sent).size]).toEqual([3, 1]);
    } finally {
      link.close();
      await server.stop();
    }
  });

  test('a sensitive parent is kept from the store, and from applies with that store or none', async () => {
    const server = await startPostgresLocks();
    try {
      const env = { SAFE_ORDER_LOCKS: server.url };
      const more = `resource "${LABEL}" "a" {\nproject = sensitive("web")\nname = "a"\ncolor = "#336699"\n}`;
      const { service, workspace } = await site({ keys: [], more, env });
      const sameMachine = { SAFE_ORDER_RUN_DIR: workspace.env.SAFE_ORDER_RUN_DIR };
      const others = await Promise.all(
        [env, sameMachine].map((env, n) => site({ keys: [`web/${n}`], env }, service)),
      );
      const release = hold(service);
      const runs = [new Running(workspace, APPLY)];
      await until(() => service.writes.length === 1);
      for (const other of others) runs.push(new Running(other.workspace, APPLY));
      await Promise.all(runs.slice(1).map((run) => run.printed('waits for another apply')));

      // The second apply, for which the same name is not sensitive, is the control.
      expect((await status(workspace)).stdout).toMatch(
        /labels, any parent.*\n {2}holding.*\n\nlabels, parent \d\n {2}waiting/,
      );
      // The two that wait share nothing, so one of them has to go.
      runs[2].signal('gate', 'SIGINT');
      await runs[2].ended;
      release();
      expect([(await runs[0].ended).code, (await runs[1].ended).code]).toEqual([0, 0]);
      expect([service.labels.size, service.refused]).toEqual([2, []]);
    } finally {
      await server.stop();
    }
  });

  test('safe-order.json names the store and limits the wait', async () => {
    const server = await startPostgresLocks();
    try {
      const locks = server.url.replace(`:${server.secret}`, '');
      const { run, release, other } = await twoRunners(
        { SAFE_ORDER_LOCKS: server.url },
        { locks, lockTimeout: '1s' },
      );
      const unset = await status(other, { SAFE_ORDER_LOCKS: '' });
      expect([unset.code, unset.stderr]).toEqual([2, expect.stringContaining('PGPASSWORD')]);
      const { code, stderr } = await other.run(APPLY, {
        SAFE_ORDER_LOCKS: '',
        PGPASSWORD: server.secret,
      });
      expect([code, recorded(other)]).toEqual([1, ['other/1']]);
      expect(stderr).toMatch(new RegExp(`no turn within 1s.*${JOB}`));
      release();
      await run.ended;
    } finally {
      await server.stop();
    }
  });

  test('other blobs in the container are left alone, and a missing container is named', async () => {
    const { url, container, stop } = await startAzurite();
    try {
      await container.uploadBlockBlob('safe-order/prod.tfstate', 'state', 5);
      await container
        .getBlobClient('safe-order/prod.tfstate')
        .getBlobLeaseClient()
        .acquireLease(-1);
      await container.getBlobClient('safe-order/prod.tfstate').getBlobLeaseClient().breakLease(0);
      const { workspace } = await site({ keys: ['a/1'], env: { SAFE_ORDER_LOCKS: url } });
      await workspace.apply();
      expect(await container.getBlobClient('safe-order/prod.tfstate').exists()).toBe(true);
      await container.delete();
      expect((await workspace.tryApply()).stderr).toContain('Create the container');
    } finally {
      await stop();
    }
  });

  test('without a SAS, it signs in as the fallbacks do, for Azure Storage', async () => {
    const arm = await ArmStandIn.start();
    const { service, workspace } = await site({ keys: ['a/1'], env: arm.env });
    const { key, cert } = await loopbackCertificate('azurite');
    const file = (name, text) => {
      mkdirSync(join(workspace.root, 'tls'), { recursive: true });
      writeFileSync(join(workspace.root, 'tls', name), text);
      return join(workspace.root, 'tls', name);
    };
    const azurite = await runAzurite(
      '--oauth=basic',
      `--cert=${file('cert.pem', cert)}`,
      `--key=${file('key.pem', key)}`,
    );
    // Azurite checks a token's issuer, audience and time.
    const tokenFor = (aud) => {
      const now = Math.floor(Date.now() / 1_000);
      const claims = {
        iss: 'https://sts.windows.net/t/',
        aud,
        nbf: now - 9,
        iat: now,
        exp: now + 3_600,
      };
      const parts = [JSON.stringify({ alg: 'none' }), JSON.stringify(claims), 'unsigned'];
      return parts.map((part) => Buffer.from(part).toString('base64url')).join('.');
    };
    arm.signIn.issueToken = () =>
      tokenFor(
        /(\S+)\/\.default/.exec(new URLSearchParams(arm.requests.at(-1).text).get('scope'))[1],
      );
    try {
      const url = `https://127.0.0.1:${azurite.port}/team/locks`;
      const headers = { authorization: `Bearer ${tokenFor('https://storage.azure.com')}` };
      const [created] = await once(
        request(`${url}?restype=container`, { method: 'PUT', ca: cert, headers }).end(),
        'response',
      );
      expect(created.resume().statusCode).toBe(201);

      const env = {
        SAFE_ORDER_LOCKS: url,
        NODE_EXTRA_CA_CERTS: file('all.pem', `${cert}\n${arm.certificate}`),
      };
      const refused = await workspace.tryApply({
        env: { ...env, ARM_CLIENT_SECRET: 'a-wrong-secret' },
      });
      expect(refused.stderr).toMatch(/Sign-in failed.*AADSTS7000215/);
      expect(refused.stderr).not.toContain('a-wrong-secret');
      await workspace.apply({ env });
      expect(service.labels.size).toBe(1);
    } finally {
      await Promise.all([azurite.stop(), arm.close()]);
    }
  });
});
