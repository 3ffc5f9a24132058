import { TerraformVariable } from 'cdktf';
import { OperationQueue, RetryingCommand } from 'cdktf-safe-order';
import { newStack, step, synthesize, variable } from '../support/stacks';

test('it joins a queue, and keeps its environment out of the triggers', () => {
  const { stack } = newStack();
  const command = new RetryingCommand(stack, 'command', {
    program: 'deploy',
    environment: { TOKEN: 'hunter2' },
  });
  const other = step(stack, 'other');
  OperationQueue.of(stack, 'api').add(command, other);
  const output = synthesize(stack);
  expect(output.takeTurns([command.resource, other])).toBe(true);
  expect(JSON.stringify(output.body(command.resource).triggers)).not.toContain('hunter2');
});

test.each([
  [{ program: '' }, 'test/command: program is "". Name what to run.'],
  [{ args: 'a b' }, 'args must be a list of strings'],
  [{ environment: { 'A=B': 'c' } }, 'Leave out "="'],
  [{ retryOn: [''] }, 'An entry of retryOn is ""'],
  [{ timeouts: { update: '1m' } }, 'Only these can be set: create, delete'],
])('%j is refused', (props, message) => {
  const { stack } = newStack();
  expect(() => new RetryingCommand(stack, 'command', { program: 'a', ...props })).toThrow(message);
});

test('a token in the environment of a destroy command is refused', () => {
  const { stack } = newStack();
  const destroy = { program: 'b', environment: { A: variable(stack).stringValue } };
  expect(() => new RetryingCommand(stack, 'command', { program: 'a', destroy })).toThrow(
    'destroy.environment holds a token',
  );
});

test.each([
  (secret: string) => ({ triggers: { secret } }),
  (secret: string) => ({ destroy: { program: 'b', args: [`--token=${secret}`] } }),
])('a sensitive variable that would reach the triggers fails the synthesis (%#)', (propsWith) => {
  const { stack } = newStack();
  const secret = new TerraformVariable(stack, 'secret', { sensitive: true }).stringValue;
  new RetryingCommand(stack, 'command', { program: 'a', ...propsWith(secret) });
  expect(() => synthesize(stack)).toThrow('would store the sensitive variable test/secret');
});
