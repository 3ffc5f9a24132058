import { afterCreate, mustBeUnique, needsTimeout } from '../../lib/hazards/rule';
import { CREATE_FIRST, edgesOf, follows, jobs, parentOf, planOf, ruleOf, turns } from './stacks';

const report = (body = {}) => ({ 'report.r': { parent: 'p', ...body } });

describe('a resource that must follow others', () => {
  test('waits for each one on its parent, and no other', () => {
    const result = planOf({ ...report(), ...jobs('ab'), ...jobs('c', { parent: 'q' }) }, [
      follows(),
    ]);
    expect(edgesOf(result)).toEqual(['report.r -> job.a', 'report.r -> job.b']);
    expect(result.findings).toMatchObject([
      { resources: ['report.r', 'job.a', 'job.b'], repairable: true },
    ]);
  });

  test('waits only for the end of their chain', () => {
    const edges = edgesOf(planOf({ ...report(), ...jobs('abc') }, [turns(), follows()]));
    expect(edges.filter((edge) => edge.startsWith('report'))).toEqual(['report.r -> job.c']);
  });

  test('needs nothing when it already refers to them', () => {
    const result = planOf({ ...report({ of: '${job.a.id}' }), ...jobs('a') }, [follows()]);
    expect(result).toMatchObject({ findings: [], waits: [{ waitsFor: 'job.a', added: false }] });
  });

  test('has one finding for all that the same obstacle keeps from it', () => {
    const blocks = { ...report(CREATE_FIRST), ...jobs('abc'), ...jobs('d', CREATE_FIRST) };
    const { findings } = planOf(blocks, [follows({ remedyIfCreatesFirst: 'Use triggers.' })]);
    expect(findings).toMatchObject([
      {
        resources: ['report.r', 'job.a', 'job.b', 'job.c'],
        message: expect.stringContaining('create_before_destroy to each of them.'),
        remedy: expect.stringMatching(/^Use triggers\. Or apply with/),
        repairable: false,
      },
      { resources: ['report.r', 'job.d'], remedy: 'Mend it.', repairable: true },
    ]);
  });

  test('shares a finding with those that lack the same edges, if its rule says so', () => {
    const blocks = {
      ...jobs('ab'),
      ...report(),
      'report.s': { parent: 'p' },
      'report.t': { parent: 'p', depends_on: ['job.a'] },
    };
    const subjects = (sharesFinding: boolean) =>
      planOf(blocks, [follows({ sharesFinding })]).findings.map(({ resources }) =>
        resources.join(),
      );
    expect(subjects(true)).toEqual(['report.r,report.s,job.a,job.b', 'report.t,job.b']);
    expect(subjects(false)).toHaveLength(3);
  });

  test('is told of every edge to add by hand', () => {
    const { findings } = planOf({ ...report(), ...jobs('ab') }, [follows()], {
      canEdit: () => false,
    });
    expect(findings).toMatchObject([
      { remedy: expect.stringContaining('depends_on = [job.a, job.b]') },
    ]);
  });

  test('gets advice and no finding from a precaution, even where an edge would do harm', () => {
    const rules = [{ ...follows(), precaution: true }];
    for (const body of [{}, CREATE_FIRST]) {
      expect(planOf({ ...report(body), ...jobs('a') }, rules)).toMatchObject({
        findings: [],
        advice: [{ severity: 'info', resources: ['report.r', 'job.a'] }],
      });
    }
  });

  describe('but comes first', () => {
    const reversed = {
      ...report(),
      'local.x': '${report.r.id}',
      ...jobs('a', { x: '${local.x}' }),
    };

    test('is reported with the cycle that the edge would close', () => {
      const { waits, findings } = planOf(reversed, [follows()]);
      expect(waits).toEqual([]);
      expect(findings).toMatchObject([{ severity: 'error', repairable: false }]);
      expect(findings[0].message).toContain('report.r -> job.a -> local.x -> report.r');
    });

    test('is fine where either order is safe', () => {
      const result = planOf(reversed, [follows({ reverseIsSafe: true })]);
      expect(result).toMatchObject({ waits: [], findings: [] });
    });
  });

  test('bends a chain that would otherwise close a cycle with it', () => {
    const blocks = { ...report(), ...jobs('b', { parent: ['p', 'q'] }) };
    const early = jobs('a', { parent: 'q', depends_on: ['report.r'] });
    const { queues, findings } = planOf({ ...blocks, ...early }, [turns(), follows()]);
    expect(queues.find(({ parent }) => parent === 'q').chains).toEqual([['job.b', 'job.a']]);
    expect(findings.every(({ repairable }) => repairable)).toBe(true);
  });

  test('is reported, and not ordered, where the edge would spread create_before_destroy', () => {
    const { waits, findings } = planOf({ ...report(CREATE_FIRST), ...jobs('a') }, [follows()]);
    expect(waits).toEqual([]);
    expect(findings).toMatchObject([{ severity: 'warning', repairable: false }]);
    expect(findings[0].message).toContain('spread create_before_destroy');
  });
});

describe('a resource that needs longer timeouts', () => {
  const timeouts = { create: '1h', delete: '90m' };
  const rules = [ruleOf('slow', needsTimeout({ resources: { job: true }, timeouts }))];

  test('gets those that are unset', () => {
    expect(planOf(jobs('a', { timeouts: { create: '60m' } }), rules)).toMatchObject({
      timeouts: [{ resource: 'job.a', operation: 'delete', duration: '90m' }],
      findings: [{ repairable: true }],
    });
  });

  test('keeps a shorter one that the user chose, which is reported', () => {
    const result = planOf(jobs('a', { timeouts: { create: '59m', delete: '2h' } }), rules);
    expect(result).toMatchObject({ timeouts: [], findings: [{ repairable: false }] });
    expect(result.findings[0].message).toContain('59m to create where it needs 1h');
  });

  test.each(['${var.open}', { create: '${var.open}', delete: '${var.open}' }])(
    'keeps computed ones: %j',
    (own) => {
      const result = planOf({ 'var.open': {}, ...jobs('a', { timeouts: own }) }, rules);
      expect(result).toMatchObject({ timeouts: [], findings: [] });
    },
  );
});

test('a setting that only works after creation is reported where it is set', () => {
  const rule = ruleOf('late', afterCreate({ resources: { job: (job) => job.has('late') } }));
  expect(planOf({ ...jobs('a'), ...jobs('b', { late: 1 }) }, [rule]).findings).toMatchObject([
    { resources: ['job.b'], repairable: false },
  ]);
});

describe('a name that must be unique', () => {
  const findingsWith = (body) =>
    planOf({ ...jobs('a'), ...jobs('b', body) }, [
      ruleOf('unique', mustBeUnique({ names: { job: parentOf } })),
    ]).findings;

  test('is reported when it is taken twice, in any letter case', () => {
    expect(findingsWith({ parent: 'P' })).toMatchObject([{ resources: ['job.a', 'job.b'] }]);
  });

  test.each([{ parent: 'q' }, { count: '${var.on ? 1 : 0}' }, { provider: 'job.other' }])(
    'is not reported for %j',
    (body) => expect(findingsWith(body)).toEqual([]),
  );
});
