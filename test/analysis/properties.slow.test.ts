import fc from 'fast-check';
import { isAnchor } from '../../lib/hazards/anchor-shapes';
import { CREATE_FIRST, follows, planOf, repairedBy, turns } from './stacks';

const PARENTS = ['p', 'q', 'r'];
const SPELLINGS = [(p) => p, (p) => p.toUpperCase(), (p) => `\${local.${p}}`];

/** Resources that may wait for earlier ones only, under names that sort in any order. */
function stacks({ edges = 2, parents = 2, createFirst = true } = {}) {
  const resource = fc.record({
    type: fc.constantFrom('job', 'job', 'job', 'other', 'report'),
    name: fc.stringMatching(/^[a-zA-Z][a-z0-9]?$/),
    parents: fc.subarray(PARENTS, { minLength: 1, maxLength: parents }),
    spell: fc.constantFrom(...SPELLINGS),
    edges: fc.array(fc.tuple(fc.nat(30), fc.boolean()), { maxLength: edges }),
    createFirst: fc.constantFrom(false, false, false, false, createFirst),
  });
  return fc
    .uniqueArray(resource, { selector: ({ name }) => name, maxLength: 12, size: 'max' })
    .map((all) => {
      const addresses = all.map(({ type, name }) => `${type}.${name}`);
      return all.map((each, index) => ({
        ...each,
        address: addresses[index],
        edges: each.edges
          .filter(([target]) => target < 2 * index)
          .map(([target, explicit]) => ({ target: addresses[target % index], explicit })),
      }));
    });
}

function blocksOf(resources) {
  const targets = (edges, wanted) =>
    edges.filter(({ explicit }) => explicit === wanted).map(({ target }) => target);
  return Object.fromEntries([
    ...PARENTS.map((parent) => [`local.${parent}`, parent]),
    ...resources.map(({ address, parents, spell, edges, createFirst }) => [
      address,
      {
        parent: parents.map(spell),
        depends_on: targets(edges, true),
        uses: targets(edges, false).map((target) => `\${${target}.id}`),
        ...(createFirst && CREATE_FIRST),
      },
    ]),
  ]);
}

// The judge of these properties shares no code with the analysis's own graph.
const givenEdges = (resources) =>
  resources.flatMap(({ address, edges }) => edges.map(({ target }) => [address, target]));
const addedEdges = ({ waits }) =>
  waits.filter(({ added }) => added).map(({ resource, waitsFor }) => [resource, waitsFor]);

function waitedFor(edges, node) {
  const found = new Set(edges.filter(([from]) => from === node).map(([, to]) => to));
  for (const each of found) for (const [from, to] of edges) if (from === each) found.add(to);
  return found;
}

const areOrdered = (edges, a, b) => waitedFor(edges, a).has(b) || waitedFor(edges, b).has(a);
const pairsOf = (items) => items.flatMap((a, index) => items.slice(index + 1).map((b) => [a, b]));
const shareAParent = (a, b) => a.parents.some((parent) => b.parents.includes(parent));
const ofType = (resources, wanted) => resources.filter(({ type }) => type === wanted);

function unorderedRivals(resources, edges) {
  return pairsOf(ofType(resources, 'job'))
    .filter(([a, b]) => shareAParent(a, b) && !areOrdered(edges, a.address, b.address))
    .map(([a, b]) => `${a.address} ${b.address}`);
}

/** The most members of which no two are ordered. */
function width(edges, [first, ...rest]) {
  if (first === undefined) return 0;
  const free = rest.filter((other) => !areOrdered(edges, first, other));
  return Math.max(1 + width(edges, free), width(edges, rest));
}

const RULES = [turns(), follows()];
const SETTINGS = { seed: 18501, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };

function forAll(arbitrary, check, rules = RULES) {
  const property = fc.property(arbitrary, (resources) => {
    const result = planOf(blocksOf(resources), rules);
    check({ resources, result, edges: [...givenEdges(resources), ...addedEdges(result)] });
  });
  fc.assert(property, SETTINGS);
}

describe('for any stack', () => {
  test('no two contending resources are unordered', () => {
    let contended = 0;
    forAll(stacks(), ({ resources, edges }) => {
      expect(unorderedRivals(resources, edges)).toEqual([]);
      if (unorderedRivals(resources, givenEdges(resources)).length > 0) contended++;
    });
    expect(contended).toBeGreaterThan(SETTINGS.numRuns / 2);
  });

  test('a queue is a finding exactly when two of its members are unordered', () => {
    forAll(stacks(), ({ resources, result }) => {
      const contended = unorderedRivals(resources, givenEdges(resources)).length > 0;
      expect(result.findings.some(({ rule }) => rule === 'turns')).toBe(contended);
    });
  });

  test('a dependent follows each prerequisite, or the pair is reported as beyond repair', () => {
    forAll(stacks(), ({ resources, result, edges }) => {
      const reported = result.findings
        .filter(({ repairable }) => !repairable)
        .flatMap(({ resources: all }) =>
          all.flatMap((late) => all.map((each) => `${late},${each}`)),
        );
      for (const report of ofType(resources, 'report')) {
        for (const job of ofType(resources, 'job').filter((job) => shareAParent(job, report))) {
          if (waitedFor(edges, report.address).has(job.address)) continue;
          expect(reported).toContain(`${report.address},${job.address}`);
        }
      }
    });
  });

  test('no independent resources are ordered', () => {
    forAll(stacks({ edges: 0, parents: 1 }), ({ resources, edges }) => {
      for (const [a, b] of pairsOf(resources)) {
        if (shareAParent(a, b) && a.type !== 'other' && b.type !== 'other') continue;
        expect(areOrdered(edges, a.address, b.address)).toBe(false);
      }
    });
  });

  test('every added edge joins two resources of one parent, or an anchor', () => {
    forAll(stacks(), ({ resources, result }) => {
      for (const edge of addedEdges(result).filter((ends) => !ends.some(isAnchor))) {
        const [a, b] = edge.map((end) => resources.find(({ address }) => address === end));
        expect(shareAParent(a, b) && b.type === 'job').toBe(true);
      }
    });
  });

  test('the findings are the same when no queue is chained', () => {
    forAll(stacks(), ({ resources, result }) => {
      const { findings } = planOf(blocksOf(resources), RULES, { findingsOnly: true });
      expect(findings).toEqual(result.findings);
    });
  });

  test('no cycle appears', () => {
    forAll(stacks(), ({ edges }) => {
      expect(edges.filter(([node]) => waitedFor(edges, node).has(node))).toEqual([]);
    });
  });

  test('no added edge is implied by the others', () => {
    forAll(stacks(), ({ resources, result }) => {
      const added = addedEdges(result);
      const isImplied = ([from, to], index) =>
        waitedFor([...givenEdges(resources), ...added.toSpliced(index, 1)], from).has(to);
      expect(added.filter(isImplied)).toEqual([]);
    });
  });

  test('create_before_destroy never spreads through an added edge', () => {
    forAll(stacks(), ({ resources, result, edges }) => {
      const declared = resources.filter((each) => each.createFirst).map(({ address }) => address);
      const anchors = result.anchors.filter((a) => a.createBeforeDestroy).map((a) => a.address);
      const spread = (graph, roots) =>
        new Set(roots.flatMap((root) => [root, ...waitedFor(graph, root)]));
      expect(spread(edges, [...declared, ...anchors])).toEqual(
        new Set([...spread(givenEdges(resources), declared), ...anchors]),
      );
    });
  });

  test('shuffling the declarations changes nothing', () => {
    const shuffled = stacks().chain((resources) =>
      fc.tuple(
        fc.constant(resources),
        fc.shuffledSubarray(resources, { minLength: resources.length }),
      ),
    );
    const property = fc.property(shuffled, ([one, other]) => {
      expect(planOf(blocksOf(other), RULES.toReversed())).toEqual(planOf(blocksOf(one), RULES));
    });
    fc.assert(property, SETTINGS);
  });

  test.each([1, 2, 3])('planning it again once repaired adds nothing (concurrency %d)', (n) => {
    const rules = [turns({ concurrency: n }), follows()];
    forAll(
      stacks(),
      ({ resources, result }) => {
        const again = planOf(repairedBy(blocksOf(resources), result), rules);
        expect([...addedEdges(again), ...again.anchors]).toEqual([]);
        expect(again.findings.filter(({ repairable }) => repairable)).toEqual([]);
      },
      rules,
    );
  });

  test('adding a member keeps the others in their order', () => {
    forAll(stacks({ edges: 0 }), ({ resources, edges }) => {
      const before = planOf(blocksOf(resources.slice(0, -1)), RULES);
      const kept = addedEdges(before).filter((ends) => !ends.some(isAnchor));
      expect(kept.filter(([from, to]) => waitedFor(edges, to).has(from))).toEqual([]);
    });
  });

  describe.each([2, 3])('with a concurrency of %d', (concurrency) => {
    const widths = (resources, edges) =>
      PARENTS.map((parent) => {
        const members = ofType(resources, 'job').filter(({ parents }) => parents.includes(parent));
        const addresses = members.map(({ address }) => address);
        return { members: members.length, atOnce: width(edges, addresses) };
      });

    test('no more members than that can run at once', () => {
      forAll(
        stacks(),
        ({ resources, edges }) => {
          for (const { atOnce } of widths(resources, edges)) {
            expect(atOnce).toBeLessThanOrEqual(concurrency);
          }
        },
        [turns({ concurrency })],
      );
    });

    test('that many can, where nothing else orders them', () => {
      forAll(
        stacks({ edges: 0, parents: 1, createFirst: false }),
        ({ resources, edges }) => {
          for (const { members, atOnce } of widths(resources, edges)) {
            expect(atOnce).toBe(Math.min(members, concurrency));
          }
        },
        [turns({ concurrency })],
      );
    });
  });
});
