// What a CI service makes of the command's output.
import { endpoint, ENDPOINT, endpoints, file, folder, planOf, safeOrder } from './harness';

const OBEYED = /##\w*\[|^\s*::\w/m;

describe.each(['##[error]x', 'a ##vso[task.complete]', '###teamcity[x]', '::error::x'])(
  'the name %s gives no order to the runner',
  (name) => {
    const onCluster = endpoints({ a: endpoint('a', name), b: endpoint('b', name) });
    const keyed = planOf({ [name]: {}, z: {} });

    test.each([
      ['check'],
      ['check', '--format=json'],
      ['check', '--format=sarif'],
      ['graph', '--format=svg'],
      ['graph', '--format=dot'],
      ['graph', '--format=mermaid'],
    ])('in %s %s', (command, ...options) => {
      for (const input of [onCluster, keyed]) {
        const { code, stdout, stderr } = safeOrder(command, file(input), ...options);
        expect(code).toBeLessThan(2);
        expect(stdout + stderr).not.toMatch(OBEYED);
      }
    });

    test.each([
      () => ['check', name],
      () => ['check', folder({ [`${name}.tf`]: 'resource {' })],
      () => ['fix', folder({ [`${name}.tf.json`]: onCluster }), '--write'],
      () => ['explain', name],
      () => [name],
    ])('in a message (%#)', (argsOf) => {
      const { stdout, stderr } = safeOrder(...argsOf());
      expect(stdout + stderr).toMatch(/\w/);
      expect(stdout + stderr).not.toMatch(OBEYED);
    });

    test('and JSON keeps its meaning', () => {
      const { findings } = JSON.parse(safeOrder('check', file(keyed), '--format=json').stdout);
      expect(findings[0].resources).toContain(`${ENDPOINT}.this["${name}"]`);
    });
  },
);

test('each finding of a plan has its own identity in GitHub, whatever engine made the plan', () => {
  const on = (cluster: string) => ({ after: endpoint('name', cluster) });
  const hashesOf = (terraform_version: string) => {
    const plan = planOf({ a: on('x'), b: on('x'), c: on('y'), d: on('y') }, { terraform_version });
    const [run] = JSON.parse(
      safeOrder('check', file(plan, 'plan.json'), '--format=sarif').stdout,
    ).runs;
    return run.results.map(
      ({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash,
    );
  };
  expect(new Set(hashesOf('1.11.4')).size).toBe(2);
  expect(hashesOf('1.15.5')).toEqual(hashesOf('1.11.4'));
});
