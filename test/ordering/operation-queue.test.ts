import { NullProvider } from '@cdktf/provider-null/lib/provider';
import { Aspects, TerraformDataSource } from 'cdktf';
import { describeOrder, OperationQueue } from 'cdktf-safe-order';
import { Construct } from 'constructs';
import { declareKustoCluster } from '../support';
import { annotationsIn, newApp, newStack, step, synthesize } from '../support/stacks';

function queued(names: string, options = {}) {
  const { stack } = newStack();
  const members = [...names].map((name) => step(stack, name));
  const queue = OperationQueue.of(stack, 'api', options).add(...members);
  return { stack, members, queue };
}

const edgesIn = (stack) =>
  describeOrder(stack)
    .filter(({ added, waitsFor }) => added && !waitsFor.includes('anchor'))
    .map(({ resource, waitsFor }) => `${resource} > ${waitsFor}`.replaceAll('terraform_data.', ''));

test('members are chained in sorted order behind an anchor that lists them', () => {
  const { stack } = queued('cab');
  const { anchors, body, json } = synthesize(stack);
  expect(edgesIn(stack)).toEqual(['b > a', 'c > b']);
  expect(body('terraform_data.a').depends_on).toEqual(anchors);
  expect(body(anchors[0]).triggers).toEqual({
    members: 'terraform_data.a,terraform_data.b,terraform_data.c',
  });
  expect(json.provider.null).toHaveLength(1);
});

test("the stack's own null provider is used", () => {
  const { stack } = queued('a');
  new NullProvider(stack, 'null');
  expect(synthesize(stack).json.provider.null).toHaveLength(1);
});

test("the chain yields to the user's edges, and repeats none", () => {
  const { stack, members } = queued('abc');
  members[0].addOverride('input', members[2].getStringAttribute('id'));
  expect(synthesize(stack).takeTurns(members)).toBe(true);
  expect(edgesIn(stack)).toHaveLength(1);
});

test('concurrency makes that many chains', () => {
  const { stack } = queued('abcde', { concurrency: 2 });
  synthesize(stack);
  expect(edgesIn(stack)).toEqual(['c > a', 'd > b', 'e > c']);
});

test.each([
  ['${"a"}', 'a'],
  ['%{ if true }a%{ endif }', 'a'],
  ['$${a}', '${a}'],
  ['${', '%{'],
])('the key %s is text, and names another queue than %s', (one, other) => {
  const { stack } = newStack();
  const [a, b, c] = [one, one, other].map((key, n) => {
    const member = step(stack, `m${n}`);
    OperationQueue.of(stack, key).add(member);
    return member;
  });
  const output = synthesize(stack);
  expect([output.takeTurns([a, b]), output.areIndependent(b, c)]).toEqual([true, true]);
});

test('two reads of one ID are one queue, and other keys are other queues', () => {
  const { stack } = newStack();
  const parent = declareKustoCluster(stack, 'east');
  const [a, b, c] = [parent.id, parent.id, 'other'].map((key, n) => {
    const member = step(stack, `m${n}`);
    OperationQueue.of(stack, key).add(member);
    return member;
  });
  const output = synthesize(stack);
  expect([output.takeTurns([a, b]), output.areIndependent(b, c)]).toEqual([true, true]);
});

test('a construct stands for what it holds at synthesis, even if an Aspect adds it', () => {
  const { stack, members, queue } = queued('a');
  const group = new Construct(stack, 'group');
  queue.add(group);
  Aspects.of(stack).add({ visit: (node) => node === group && members.push(step(group, 'late')) });
  expect(synthesize(stack).takeTurns(members)).toBe(true);
  expect(members).toHaveLength(2);
});

test('a later addition rewrites the chain, and leaves no old edge', () => {
  const { stack, queue } = queued('ac');
  synthesize(stack);
  queue.add(step(stack, 'b'));
  expect(synthesize(stack).text).toBe(synthesize(queued('abc').stack).text);
});

test('members in two stacks order the stacks', () => {
  const app = newApp();
  const [first, second] = ['first', 'second'].map((name) => newStack(app, name).stack);
  OperationQueue.of(second, 'api').add(step(first, 'a'), step(second, 'b'));
  app.synth();
  expect(app.manifest.stacks.second.dependencies).toEqual(['first']);
});

test.each([
  [199, 0],
  [200, 1],
])('a queue of %d gives %d warnings about the state file', (length, count) => {
  const { stack, queue } = queued('');
  for (let n = 0; n < length; n++) queue.add(step(stack, `m${n}`));
  synthesize(stack);
  expect(annotationsIn(stack, 'warn').filter((text) => text.includes('state file'))).toHaveLength(
    count,
  );
});

test('bad input', () => {
  const { stack, queue } = queued('a', { concurrency: 2 });
  const source = new TerraformDataSource(stack, 'source', { terraformResourceType: 'x_y' });
  expect(() => queue.add(source)).toThrow('cannot take test/source. Add managed resources only');
  expect(() => OperationQueue.of(stack, ' ')).toThrow('key is empty');
  expect(() => OperationQueue.of(stack, 'b', { concurrency: 0 })).toThrow('concurrency is 0');
  expect(() => OperationQueue.of(stack, 'api', { concurrency: 3 })).toThrow('concurrency 2 and 3');
});
