import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { NullProvider } from '@cdktf/provider-null/lib/provider';
import { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import { Fn, Lazy, type TerraformStack, TerraformVariable } from 'cdktf';
import { OperationQueue, RetryingCommand } from 'cdktf-safe-order';
import {
  changesIn,
  describeE2e,
  describeEachEngine,
  inSyntax,
  QUICK_RETRIES,
  temporaryWorkspace,
  type Workspace,
} from '../support/e2e';
import { removeLifecycles } from '../support/unguarded';

const node = (script: string, ...args: string[]) => ({
  program: 'node',
  args: ['-e', script, '--', ...args],
});

/** Appends its arguments, and the variable TEXT, to a file. */
const record = (...args: string[]) =>
  node(
    "fs.appendFileSync('log', JSON.stringify([...process.argv.slice(1), process.env.TEXT ?? []].flat()) + '\\n')",
    ...args,
  );

function recorded({ dir }: Workspace): string[][] {
  const log = existsSync(join(dir, 'log')) ? readFileSync(join(dir, 'log'), 'utf8') : '';
  return log.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}

const AWKWARD = [
  '',
  '007',
  '[1]',
  '{"a": "b"}',
  'two words; $(id) `id` & | > %PATH%',
  '${var.name} $${escaped} %{ if true } }} $',
  'back\\slash \\" \\n "',
  'lines\nEOF\r\n\ttab\b',
  'größe 🙂',
];

describeEachEngine('RetryingCommand', (engine) => {
  test.each(['json', 'hcl'] as const)('hands over text unchanged, through %s', async (syntax) => {
    const workspace = temporaryWorkspace({ engine });
    const TEXT = AWKWARD.join('');
    inSyntax(syntax, () =>
      workspace.synthBare((stack) => {
        const variable = (name: string, value: unknown) =>
          new TerraformVariable(stack, name, { default: value });
        const word = variable('word', 'word').stringValue;
        const tokens = [
          `$${word}"\${${word}}`,
          `port ${variable('port', 80).numberValue}`,
          ...variable('list', ['a', 'b']).listValue,
          Lazy.stringValue({ produce: () => 'lazy "text"' }),
        ];
        const command = { ...record(...AWKWARD, ...tokens), environment: { TEXT } };
        new RetryingCommand(stack, 'step', { ...command, triggers: { TEXT }, destroy: command });
      }),
    );

    await workspace.apply();
    await workspace.destroy();
    const expected = [...AWKWARD, '$word"${word}', 'port 80', 'a', 'b', 'lazy "text"', TEXT];
    expect(recorded(workspace)).toEqual([expected, expected]);
  });
});

describeE2e('RetryingCommand', () => {
  test.each(['json', 'hcl'] as const)(
    'takes untyped tokens for literals, in %s',
    async (syntax) => {
      const workspace = temporaryWorkspace();
      const synth = (pass: (name: string, value: unknown, stack: TerraformStack) => unknown) =>
        inSyntax(syntax, () =>
          workspace.synthBare((stack) => {
            const given = (name: string, value: unknown) => pass(name, value, stack);
            new RetryingCommand(stack, 'whole', {
              program: given('program', 'node'),
              args: given('args', record('whole').args),
              environment: given('environment', { TEXT: 'a' }),
              workingDirectory: given('folder', '.'),
              triggers: given('triggers', { size: 'small' }),
              timeouts: { create: given('timeout', '1m') },
              destroy: {
                program: given('undo', 'node'),
                args: given('undo_args', record('undone').args),
              },
            });
            new RetryingCommand(stack, 'parts', {
              ...record(given('arg', 'parts')),
              environment: { TEXT: given('text', 'b') },
              triggers: { size: given('size', 'large') },
            });
            new RetryingCommand(stack, 'unset', {
              ...record('unset'),
              environment: given('no_environment', undefined),
              triggers: given('no_triggers', undefined),
            });
          }),
        );
      const untyped = (name: string, value: unknown, stack: TerraformStack) => {
        const json = btoa(JSON.stringify(value ?? null));
        const variable = new TerraformVariable(stack, name, { default: json });
        return Fn.jsondecode(Fn.base64decode(variable.value));
      };

      synth(untyped);
      await workspace.apply();
      expect(recorded(workspace).map(String).sort()).toEqual(['parts,b', 'unset', 'whole,a']);
      synth((_name, value) => value);
      expect(changesIn(await workspace.plan()).join()).not.toContain('null_resource');
      await workspace.destroy();
      expect(recorded(workspace).at(-1)).toEqual(['undone']);
    },
  );

  test('outlasts an error that fails a plain provisioner', async () => {
    const flaky = (file: string) =>
      `fs.appendFileSync('${file}', 'x'); if (fs.statSync('${file}').size < 3) throw 'Busy (try later)'`;
    const workspace = temporaryWorkspace({ env: QUICK_RETRIES });
    workspace.synthBare((stack) => {
      const step = new RetryingCommand(stack, 'step', {
        ...node(flaky('step')),
        retryOn: ['Busy (try later)'],
      });
      new RetryingCommand(stack, 'next', {
        ...node("console.log('attempts before me:', fs.statSync('step').size)"),
        dependsOn: [step],
      });
      new NullProvider(stack, 'null');
      new NullResource(stack, 'control', {
        provisioners: [
          { type: 'local-exec', interpreter: ['node', '-e'], command: flaky('plain') },
        ],
      });
    });

    const { code, flat } = await workspace.tryApply();
    expect(code).toBe(1);
    expect(flat.match(/provisioner error with [\w.]+/g)).toEqual([
      'provisioner error with null_resource.control',
    ]);
    expect(flat).toMatch(/Waiting for node to succeed \(attempt 2, \w+ left\)/);
    expect(flat).toContain('attempts before me: 3');
  });

  test.each([
    ['take turns in an OperationQueue', true],
    ['collide without one (control)', false],
  ])('commands %s', async (_title, queued) => {
    // Without the queue, the first holds the lock until another has tried it.
    const exclusive = `
      try { fs.mkdirSync('lock') } catch { fs.writeFileSync('tried', ''); throw 'locked' }
      const until = Date.now() + ${queued ? 300 : 120_000};
      while (Date.now() < until && !fs.existsSync('tried')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      fs.rmdirSync('lock')`;
    const workspace = temporaryWorkspace();
    workspace.synthBare((stack) => {
      const steps = ['a', 'b'].map((id) => new RetryingCommand(stack, id, node(exclusive)));
      if (queued) OperationQueue.of(stack, 'lock').add(...steps);
    });

    expect((await workspace.tryApply()).code).toBe(queued ? 0 : 1);
    expect(existsSync(join(workspace.dir, 'tried'))).toBe(!queued);
  });

  test('undoes what was done, after a change and from a fresh checkout', async () => {
    const step =
      (name: string, more = {}) =>
      (stack: TerraformStack) =>
        new RetryingCommand(stack, 'step', {
          ...record('create', name),
          destroy: record('delete', name),
          ...more,
        });
    const workspace = temporaryWorkspace();
    for (const define of [step('zero', { destroy: undefined }), step('one'), step('two')]) {
      workspace.synthBare(define);
      await workspace.apply();
    }
    expect(recorded(workspace).map(String)).toEqual([
      'create,zero',
      'create,one',
      'delete,one',
      'create,two',
    ]);

    const checkout = temporaryWorkspace();
    copyFileSync(workspace.stateFile, checkout.stateFile);
    await workspace.dispose();
    const tuning = {
      retryOn: [/busy/],
      timeouts: { create: '5m', delete: '5m' },
      environment: { TEXT: 'other' },
      workingDirectory: dirname(checkout.dir),
    };
    checkout.synthBare(step('two', tuning));
    expect(changesIn(await checkout.plan())).toEqual([]);
    await checkout.destroy();
    expect(recorded(checkout)).toEqual([['delete', 'two']]);
  });
});

describeE2e('a RetryingCommand under a new ID', () => {
  test('stops the plan, and with renamedFrom neither runs again nor forgets to undo', async () => {
    const workspace = temporaryWorkspace();
    const declare = (id: string, renamedFrom?: string) =>
      workspace.synthBare(
        (stack) =>
          new RetryingCommand(stack, id, { ...record('do'), destroy: record('undo'), renamedFrom }),
      );
    declare('old');
    await workspace.apply();

    declare('new');
    expect((await workspace.tryApply()).flat).toContain('without undoing the earlier run');
    removeLifecycles(workspace);
    expect(changesIn(await workspace.plan())).toContain('create null_resource.new');

    declare('new', 'old');
    await workspace.apply();
    await workspace.destroy();
    expect(recorded(workspace)).toEqual([['do'], ['undo']]);
  });
});
