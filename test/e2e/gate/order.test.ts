import { setTimeout as sleep } from 'node:timers/promises';
import { describeE2e } from '../../support/e2e';
import { Running } from '../../support/gate/running';
import { ownSite } from './own-site';

const ROUTERS = {
  id: 'our-routers',
  mustFollow: { dependents: { x_router: ['service'] }, prerequisites: { x_service: ['name'] } },
};

/** A router needs its service, which it names as text, for as long as it exists. */
async function site(hcl, { failing = '', ...options } = {}) {
  const services = new Set();
  const log = [];
  const note = (event, refusal) => {
    log.push(refusal ? `refused ${event}` : event);
    if (refusal) throw new Error(refusal);
    return { id: event };
  };
  const routed = new Map();
  const resources = {
    x_service: {
      attributes: { name: {}, size: { replaces: true } },
      async create({ name }) {
        await sleep(300);
        const made = note(`service ${name}`, name === failing && 'Quota exceeded');
        services.add(name);
        return made;
      },
      delete({ name }) {
        note(`no service ${name}`, routed.get(name) > 0 && 'It is in use');
        services.delete(name);
      },
    },
    x_router: {
      attributes: { service: {}, size: { replaces: true } },
      create({ service }) {
        const made = note(`router ${service}`, !services.has(service) && 'No such service');
        routed.set(service, (routed.get(service) ?? 0) + 1);
        return made;
      },
      async delete({ service }) {
        await sleep(300);
        routed.set(service, routed.get(service) - 1);
        note(`no router ${service}`);
      },
    },
  };
  // With a second try, a hold that is missing would not show.
  const settings = { rules: [ROUTERS], secondTry: false };
  return { log, workspace: await ownSite({ name: 'x', resources }, hcl, { settings, ...options }) };
}

const block = (type, ...lines) => `resource "${type}" "a" {\n${lines.join('\n')}\n}\n`;
const router = (...more) => block('x_router', 'service = "a"', ...more);
const service = (...more) => block('x_service', 'name = "a"', ...more);
const provisioned = (command) =>
  block('terraform_data', `provisioner "local-exec" { command = "${command}" }`);
const refusals = (log) => log.filter((event) => event.startsWith('refused'));

describeE2e('a change waits for its prerequisites', () => {
  test('across loops and modules, beyond -parallelism, and in reverse to replace and destroy', async () => {
    const modules = {
      router: `variable "service" {}\nvariable "size" {}\n${block('x_router', 'service = var.service', 'size = var.size')}`,
    };
    const main = (size) => `
      module "router" {
        source  = "./router"
        count   = 12
        service = "s\${count.index % 3}"
        size    = ${size}
      }
      ${block('x_service', 'count = 3', 'name = "s${count.index}"', `size = ${size}`)}`;
    const { log, workspace } = await site(main(1), { modules });
    await workspace.apply({ parallelism: 4 });

    workspace.declare(main(2));
    await workspace.run(['plan', '-out=saved']);
    expect((await workspace.run(['apply', '-parallelism=4', 'saved'])).code).toBe(0);
    await workspace.destroy({ parallelism: 4 });
    expect([log.length, refusals(log)]).toEqual([4 * 15, []]);

    workspace.gated = false;
    expect((await workspace.tryApply()).flat).toContain('No such service');
  });

  test('and for a provisioner on the way to them', async () => {
    const { log, workspace } = await site(
      router() + service('depends_on = [terraform_data.a]') + provisioned('sleep 7'),
    );
    await workspace.apply();
    expect(log).toEqual(['service a', 'router a']);
  });
});

describeE2e('a hold is released', () => {
  test("at once where the user's own order is the reverse", async () => {
    const { log, workspace } = await site(router() + service('depends_on = [x_router.a]'));
    expect((await workspace.tryApply()).stderr).not.toContain('waits for');
    expect(log).toEqual(['refused router a']);
  });

  test('when the prerequisite fails, or what that depends on', async () => {
    const other =
      service('depends_on = [x_service.b]') +
      block('x_service', 'name = "b"').replace('"a"', '"b"');
    const { log, workspace } = await site(router() + other, { failing: 'b' });
    expect((await workspace.tryApply()).stderr).not.toContain('goes ahead');
    expect(log).toEqual(['refused service b', 'refused router a']);
  });

  test('when the prerequisite never comes, for a reason that the gate cannot see', async () => {
    const { log, workspace } = await site(
      router('count = 3') + service('depends_on = [terraform_data.a]') + provisioned('false'),
    );
    const { stderr } = await workspace.tryApply();
    expect(stderr).toContain(
      'create x_router.a #3 goes ahead, since the engine does not start x_service.a.',
    );
    expect(log).toEqual(Array(3).fill('refused router a'));
  });

  test('by an interrupt, after which the change does not start', async () => {
    const { log, workspace } = await site(
      router() + service('depends_on = [terraform_data.a]') + provisioned('sleep 100'),
    );
    const run = new Running(workspace, ['apply', '-auto-approve']);
    await run.printed('must come first');
    run.signal('gate', 'SIGINT');
    expect([(await run.ended).code, log]).toEqual([1, []]);
  });
});

describeE2e('a 403', () => {
  test('is sent again only after a grant of this apply that the change depends on', async () => {
    const tries = {};
    const resources = {
      x_role_assignment: { attributes: {}, create: () => ({ id: 'role' }) },
      x_secret: {
        attributes: { name: {} },
        create({ name }) {
          if ((tries[name] = (tries[name] ?? 0) + 1) < 2)
            throw new Error('StatusCode=403 Forbidden');
          return { id: name };
        },
      },
    };
    const secret = (name, ...more) =>
      block('x_secret', `name = "${name}"`, ...more).replace('"a"', `"${name}"`);
    const granted =
      block('x_role_assignment') + secret('granted', 'depends_on = [x_role_assignment.a]');
    const workspace = await ownSite({ name: 'x', resources }, granted + secret('unrelated'));
    const { code, stderr } = await workspace.tryApply();
    expect(stderr).toContain(
      'create x_secret.granted was denied soon after create x_role_assignment.a. Retrying',
    );
    expect([code, tries]).toEqual([1, { granted: 2, unrelated: 1 }]);

    // By the next apply the grant is no longer new.
    workspace.declare(granted + secret('later', 'depends_on = [x_role_assignment.a]'));
    expect([(await workspace.tryApply()).code, tries.later]).toEqual([1, 1]);
  });

  test('on a data source is read again only after such a grant', async () => {
    const tries = { x_granted: 0, x_unrelated: 0 };
    const deniedOnce = (type) => () => {
      if (++tries[type] < 2) throw new Error('StatusCode=403 Forbidden');
    };
    const definition = {
      name: 'x',
      resources: {
        x_role_assignment: { attributes: {}, create: () => ({ id: 'role' }) },
        x_slow: { attributes: {}, create: () => sleep(300, { id: 'slow' }) },
      },
      dataSources: { x_granted: deniedOnce('x_granted'), x_unrelated: deniedOnce('x_unrelated') },
    };
    const hcl = `${block('x_role_assignment')}${block('x_slow')}
      data "x_granted" "a" { depends_on = [x_role_assignment.a] }
      data "x_unrelated" "a" { depends_on = [x_slow.a] }`;
    const { stderr } = await (await ownSite(definition, hcl)).tryApply();
    expect(stderr).toMatch(/data.x_granted was denied soon after create x_role_assignment/);
    expect(stderr.match(/with data\.\w+/g)).toEqual(['with data.x_unrelated']);
    expect(tries).toEqual({ x_granted: 2, x_unrelated: 1 });
  });

  test('on a data source, once cured, does not hide a lost write', async () => {
    let [tries, arrivals, bothAreThere] = [0, 0, undefined];
    const together = new Promise((done) => (bothAreThere = done));
    const create = () => (++arrivals === 2 && bothAreThere({ id: 'made' }), together);
    const x_granted = () => {
      if (++tries === 1) throw new Error('403 Forbidden');
    };
    const resources = {
      x_role_assignment: { attributes: {}, create },
      x_lost: { attributes: {}, create, read: () => null },
    };
    const hcl = `${block('x_role_assignment')}${block('x_lost')}
      data "x_granted" "a" { depends_on = [x_role_assignment.a] }`;
    const site = await ownSite({ name: 'x', resources, dataSources: { x_granted } }, hcl);
    expect(await site.tryApply()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/create x_lost.* its object is gone/),
    });
  });
});
