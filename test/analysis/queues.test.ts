import { SUPPRESSIONS } from '../../lib/terraform/suppressions';
import { CREATE_FIRST, edgesOf, jobs, planOf, repairedBy, turns } from './stacks';

const chainOf = (blocks) => planOf(blocks).queues[0].chains.flat().join(' ');

describe('a queue', () => {
  test('is chained in sorted order behind its anchor', () => {
    const result = planOf(jobs('cab'));
    expect(edgesOf(result)).toEqual(['job.a -> anchor', 'job.b -> job.a', 'job.c -> job.b']);
    expect(result.findings).toMatchObject([
      { rule: 'turns', resources: ['job.a', 'job.b', 'job.c'], repairable: true },
    ]);
  });

  test('is sorted by code unit, which no locale changes', () => {
    expect(chainOf(jobs('äb_Ba'))).toBe('job.B job._ job.a job.b job.ä');
  });

  test('never waits for another parent', () => {
    const result = planOf({ ...jobs('ac'), ...jobs('bd', { parent: 'q' }) });
    expect(edgesOf(result).filter((edge) => !edge.includes('anchor'))).toEqual([
      'job.c -> job.a',
      'job.d -> job.b',
    ]);
  });

  test.each([
    ['depends_on', { depends_on: ['job.c'] }, {}],
    ['a reference', { note: '${job.c.id}' }, {}],
    ['a local', { note: '${local.x}' }, { 'local.x': '${job.c.id}' }],
    ['a data source', { note: '${data.d.x.id}' }, { 'data.d.x': { depends_on: ['job.c'] } }],
    ['a provider', { provider: 'job.x' }, { 'provider.job.x': { alias: 'x', k: '${job.c.id}' } }],
  ])('yields to an edge made through %s, and does not repeat it', (_, body, more) => {
    const result = planOf({ ...jobs('bc'), ...jobs('a', body), ...more });
    expect(edgesOf(result)).toEqual(['job.b -> anchor', 'job.c -> job.b']);
  });

  test('yields to a path through a module, but does not rely on it', () => {
    const result = planOf({
      ...jobs('a', { note: '${module.m.out}' }),
      ...jobs('b'),
      'module.m': { source: './m', in: '${job.b.id}' },
    });
    expect(edgesOf(result)).toEqual(['job.a -> job.b', 'job.b -> anchor']);
    expect(result.findings).toHaveLength(1);
  });

  test('leaves data sources out', () => {
    expect(chainOf({ ...jobs('a'), 'data.job.b': { parent: 'p' } })).toBe('job.a');
  });

  test('runs as many chains as the parent accepts operations', () => {
    const rules = [turns({ concurrency: 2 })];
    expect(planOf(jobs('abcde'), rules).queues[0].chains).toEqual([
      ['job.a', 'job.c', 'job.e'],
      ['job.b', 'job.d'],
    ]);
    expect(planOf(jobs('ab'), rules).findings).toEqual([]);
    expect(planOf(jobs('abc'), rules).findings).toHaveLength(1);
  });

  test('is not planned in a configuration that has a cycle', () => {
    const result = planOf({
      ...jobs('a', { depends_on: ['job.b'] }),
      ...jobs('b', { note: '${job.a.id}' }),
    });
    expect(result.waits).toEqual([]);
    expect(result.findings).toMatchObject([{ rule: 'dependency-cycle', repairable: false }]);
    expect(result.findings[0].message).toContain('job.b -> job.a -> job.b');
  });
});

describe('an anchor', () => {
  test('keeps the address and triggers that users have in state', () => {
    expect(planOf(jobs('ba', { parent: '/things/My Parent' })).anchors).toMatchObject([
      {
        address: 'null_resource.safe_order_anchor_my_parent_1477bcaa',
        argument: 'triggers',
        value: { members: 'job.a,job.b' },
        createBeforeDestroy: true,
      },
    ]);
  });

  test('leads a queue of one, and its absence is no finding', () => {
    const result = planOf(jobs('a'));
    expect(edgesOf(result)).toEqual(['job.a -> anchor']);
    expect(result.findings).toEqual([]);
  });

  test('keeps its address when the members change', () => {
    expect(planOf(jobs('a')).anchors[0].address).toBe(planOf(jobs('bc')).anchors[0].address);
  });

  test('is brought up to date when a member joins a repaired configuration', () => {
    const result = planOf({ ...repairedBy(jobs('b'), planOf(jobs('b'))), ...jobs('a') });
    expect(result.anchors).toEqual(planOf(jobs('ab')).anchors);
    expect(edgesOf(result)).toEqual(['job.a -> anchor', 'job.b -> job.a']);
  });
});

describe('a queue with create_before_destroy members', () => {
  test('puts them first, and has a second anchor at its end', () => {
    expect(edgesOf(planOf({ ...jobs('a'), ...jobs('bc', CREATE_FIRST) }))).toEqual([
      'end -> job.a',
      'job.a -> job.c',
      'job.b -> anchor',
      'job.c -> job.b',
    ]);
  });

  test('counts those among them that inherit the setting from a dependent', () => {
    const dependent = { 'other.x': { ...CREATE_FIRST, uses: '${job.b.id}' } };
    expect(chainOf({ ...jobs('ab'), ...dependent })).toBe('job.b job.a');
  });

  test('has the same leading anchor as it would without the setting', () => {
    expect(planOf(jobs('ab', CREATE_FIRST)).anchors[0]).toEqual(planOf(jobs('ab')).anchors[0]);
  });

  test('has an anchor at both ends of each chain', () => {
    expect(edgesOf(planOf(jobs('abc', CREATE_FIRST), [turns({ concurrency: 2 })]))).toEqual([
      'end -> job.b',
      'end -> job.c',
      'job.a -> anchor',
      'job.b -> anchor',
      'job.c -> job.a',
    ]);
  });
});

describe("a queue behind the provider's lock", () => {
  const lock = { minutesEach: 25, timeoutMinutes: 60 };
  const rules = [turns({ lock })];
  const aliased = { ...jobs('a'), ...jobs('b', { provider: 'job.other' }) };

  test('is left alone while every timeout suffices', () => {
    expect(planOf(jobs('ab'), rules)).toMatchObject({ findings: [], waits: [] });
    expect(planOf(jobs('abc', { timeouts: { create: '2h' } }), rules).waits).toEqual([]);
  });

  test('is chained, with no anchor, once the wait threatens a timeout', () => {
    const result = planOf(jobs('abc'), rules);
    expect(edgesOf(result)).toEqual(['job.b -> job.a', 'job.c -> job.b']);
    expect(result.findings[0].message).toContain('75 minutes of work against a timeout of 60');
  });

  test('is unprotected across aliases, unless the lock was the only obstacle', () => {
    expect(edgesOf(planOf(aliased, rules))).toEqual(['job.a -> anchor', 'job.b -> job.a']);
    expect(planOf(aliased, [turns({ lock: { ...lock, onlyObstacle: true } })]).waits).toEqual([]);
  });

  test('is always chained for a construct', () => {
    const result = planOf(jobs('ab'), rules, { isEnforced: () => true });
    expect(edgesOf(result)).toEqual(['job.b -> job.a']);
  });
});

describe('the instances of one block', () => {
  const findingsFor = (body) => planOf({ 'var.open': {}, ...jobs('a', body) }).findings;

  test.each([{ count: 2 }, { for_each: { x: 1, y: 2 } }, { for_each: '${var.open}' }])(
    'on one parent are reported as beyond repair: %j',
    (body) => {
      expect(findingsFor(body)).toMatchObject([{ severity: 'error', repairable: false }]);
    },
  );

  test.each([
    { count: 1 },
    { count: '${var.open ? 1 : 0}' },
    { count: 2, parent: 'p${count.index}' },
    { for_each: '${var.open}', parent: '${each.key}' },
  ])('that cannot meet are no finding: %j', (body) => expect(findingsFor(body)).toEqual([]));
});

describe('what a rule covers', () => {
  const suppressed = {
    ...jobs('a'),
    ...jobs('b', { '//': { [SUPPRESSIONS]: { turns: 'Why.' } } }),
  };

  test('excludes a resource that suppresses it, except for a construct', () => {
    expect(planOf(suppressed).findings).toEqual([]);
    const enforced = planOf(suppressed, [turns()], {
      isEnforced: () => true,
      overrulesSuppression: () => true,
    });
    expect(edgesOf(enforced)).toContain('job.b -> job.a');
  });

  test('is, for constructs, their own parents with every hand-written resource on them', () => {
    const result = planOf({ ...jobs('ab'), ...jobs('cd', { parent: 'q' }) }, [turns()], {
      isEnforced: ({ address }) => address === 'job.b',
    });
    expect(edgesOf(result)).toEqual(['job.a -> anchor', 'job.b -> job.a']);
  });

  test('depends on the provider versions that the stack allows', () => {
    const findingsAt = (version) =>
      planOf({ ...jobs('ab'), terraform: { required_providers: { job: { version } } } }, [
        turns({ versions: { before: '2.0.0' } }),
      ]).findings;
    expect(findingsAt('~> 1.4')).toHaveLength(1);
    expect(findingsAt('~> 2.0')).toEqual([]);
  });

  test('names the rule and the resource when a selector throws', () => {
    const broken = turns({ members: { job: () => JSON.parse('{') } });
    expect(() => planOf(jobs('a'), [broken])).toThrow('Rule turns failed on job.a');
  });
});
