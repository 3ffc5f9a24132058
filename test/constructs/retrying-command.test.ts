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

test.each([
  [
    (token) => ({ destroy: { program: 'b', environment: { A: token } } }),
    'destroy.environment holds',
  ],
  [(token) => ({ destroy: { program: 'b', environment: token } }), 'destroy.environment holds'],
  [(token) => ({ destroy: { program: 'b', workingDirectory: token } }), 'workingDirectory holds'],
  [
    (token) => ({ destroy: { program: 'b' }, timeouts: { delete: token } }),
    'timeouts.delete holds',
  ],
  [(token) => ({ retryOn: [token] }), 'An entry of retryOn is a token'],
])('a token is refused where none can work (%#)', (propsWith, message) => {
  const { stack } = newStack();
  const { value, stringValue } = variable(stack);
  for (const [id, token] of Object.entries({ a: value, b: stringValue })) {
    const props = { program: 'a', ...propsWith(token) };
    expect(() => new RetryingCommand(stack, id, props)).toThrow(message);
  }
});

test('a hand-written ${…} is evaluated in a timeout, and text everywhere else', () => {
  const { stack } = newStack();
  const text = '${var.value}';
  const { resource } = new RetryingCommand(stack, 'command', {
    program: 'a',
    workingDirectory: text,
    timeouts: { create: text },
  });
  expect(synthesize(stack).body(resource).provisioner[0]['local-exec'].environment).toMatchObject({
    SAFE_ORDER_TIMEOUT: text,
    SAFE_ORDER_WORKING_DIRECTORY: '${"$"}{var.value}',
  });
});

test.each([
  (secret: string) => ({ triggers: { secret } }),
  (secret: string) => ({ triggers: secret }),
  (secret: string) => ({ destroy: { program: secret } }),
  (secret: string) => ({ destroy: { program: 'b', args: secret } }),
  (secret: string) => ({ destroy: { program: 'b', args: [`--token=${secret}`] } }),
])('a sensitive variable that would reach the triggers fails the synthesis (%#)', (propsWith) => {
  const { stack } = newStack();
  const secret = new TerraformVariable(stack, 'secret', { sensitive: true }).value;
  new RetryingCommand(stack, 'command', { program: 'a', ...propsWith(secret) });
  expect(() => synthesize(stack)).toThrow('would store the sensitive variable test/secret');
});
