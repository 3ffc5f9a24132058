import { DependencyGraph } from '../../lib/graph/dependency-graph';

/** In `'ba cb'`, b waits for a and c for b. */
function graphOf(edges) {
  const graph = new DependencyGraph();
  for (const [node, dependency] of edges.split(' ')) graph.add(node, dependency);
  return graph;
}

test('a closure lists each node once, after what it waits for', () => {
  expect(graphOf('db dc ba ca xd').closure(['d'])).toEqual([...'abcd']);
});

test('a path is a shortest one, and follows edges one way', () => {
  const graph = graphOf('dc cb ba db');
  expect(graph.path('d', 'a')).toEqual([...'dba']);
  expect(graph.path('a', 'd')).toBeUndefined();
});

test('a cycle comes with its path, and a diamond is none', () => {
  expect(graphOf('xa ab bc ca').cycle()).toEqual([...'cabc']);
  expect(graphOf('aa').cycle()).toEqual([...'aa']);
  expect(graphOf('db dc ba ca').cycle()).toBeUndefined();
});

test('a target is unreached when no allowed path leads to it', () => {
  const graph = graphOf('cb ba');
  expect(graph.unreached(['c'], [...'acx'])).toEqual(new Set('cx'));
  expect(graph.unreached(['c'], [...'ab'], (node) => node !== 'b')).toEqual(new Set('a'));
});

test('waves see order that passes through other nodes', () => {
  const waves = graphOf('cx xa dc by').waves([...'abcd']);
  expect(waves).toEqual([['a', 'b'], ['c'], ['d']]);
});

test('an arrangement departs from the preferred order only where an edge demands it', () => {
  expect(graphOf('xy').arrange([...'abcd'])).toEqual([...'abcd']);
  expect(graphOf('bx xc').arrange([...'abcd'])).toEqual([...'acbd']);
});

test('a chain of 50,000 does not exhaust the stack', () => {
  const nodes = Array.from({ length: 50_000 }, (_, index) => String(index));
  const backwards = nodes.toReversed();
  const graph = new DependencyGraph();
  for (let index = nodes.length - 1; index > 0; index--) graph.add(nodes[index], nodes[index - 1]);

  expect(graph.cycle()).toBeUndefined();
  expect(graph.path(backwards[0], '0')).toHaveLength(nodes.length);
  expect(graph.waves(backwards)).toHaveLength(nodes.length);
  expect(graph.arrange(backwards).join()).toBe(nodes.join());
});
