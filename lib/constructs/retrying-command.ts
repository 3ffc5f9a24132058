import type { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import { TerraformStack, TerraformVariable, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { FallbackTask, type Inputs, storedTrigger } from '../fallback/fallback-task';
import { evaluated, expression } from '../fallback/terraform-text';
import { holdsToken } from '../ordering/token-markers';
import { TokenResolver } from '../ordering/token-resolver';
import { guardAddress } from './shared/address-guard';
import { asText, asTexts } from './shared/tokens';
import { OrderedConstruct, type OrderedConstructProps } from './shared/ordered-construct';

/** A program to run. No shell is involved, and all text arrives as written, `${` included. */
export interface Command {
  /** A name on the `PATH`, or a path. */
  readonly program: string;
  /**
   * Keep secrets out of these: other processes can read them.
   * @default none
   */
  readonly args?: readonly string[];
  /**
   * Added to Terraform's own environment. Values of eight characters or more are masked in the log.
   * @default nothing is added
   */
  readonly environment?: Readonly<Record<string, string>>;
  /**
   * Where the program starts. It is no trigger, so it may differ from one checkout to the next.
   * @default the folder of the synthesized stack
   */
  readonly workingDirectory?: string;
  /**
   * A failure is tried again when its output contains one of these strings, or matches one of these
   * regular expressions. Any other failure ends the step.
   * @default no failure is tried again; for `destroy`, the patterns of the main command
   */
  readonly retryOn?: readonly (string | RegExp)[];
}

/** Props of `RetryingCommand`. */
export interface RetryingCommandProps extends Command, OrderedConstructProps {
  /**
   * A change to one of these values runs the command again. They are stored in Terraform's state.
   * @default only a change to a program or its arguments does
   */
  readonly triggers?: Readonly<Record<string, string>>;
  /**
   * Undoes the command, on destroy and before it runs again. Its program and arguments are stored in
   * Terraform's state, so that it undoes what was done. The rest of it must be free of tokens.
   * @default nothing is undone
   */
  readonly destroy?: Command;
}

const DEFAULT_TIMEOUT = '30m';
const VARIABLE_NAME = /^[^=\0]+$/;
const TRIGGER_NAME = /^[\w.-]+$/;

/**
 * Runs a program during the apply, and again for as long as it fails with a passing error.
 *
 * `timeouts.create` and `timeouts.delete` are the deadlines for all attempts together: 30m each.
 */
export class RetryingCommand extends OrderedConstruct {
  /** The `null_resource` that runs the command. */
  readonly resource: NullResource;

  constructor(scope: Construct, id: string, props: RetryingCommandProps) {
    super(scope, id, props);
    const { destroy, provider } = props;
    if (provider && provider.terraformResourceType !== 'null') {
      const remedy = 'Give a null provider, or none: a command inherits only the environment.';
      this.checks.fail('provider', provider, remedy);
    }
    const timeouts = this.checks.timeouts(props.timeouts, {}, ['create', 'delete']);
    const onCreate = this.inputsOf(props, '', timeouts.create);
    const onDestroy =
      destroy && this.inputsOf({ retryOn: props.retryOn, ...destroy }, 'destroy.', timeouts.delete);
    if (onDestroy) this.requireLiterals(onDestroy);
    this.refuseSensitive('triggers', props.triggers);
    const destroyCommand = onDestroy && expression`jsonencode(${onDestroy.command_line})`;
    this.refuseSensitive('destroy.program or destroy.args', destroyCommand);
    const { triggers = {} } = props;
    const isDeferredMap = Token.isUnresolved(triggers);

    this.resource = this.track(
      new FallbackTask(this, 'Default', {
        task: 'command',
        dependsOn: this.meta.dependsOn,
        triggers: {
          command: expression`sha256(jsonencode(${onCreate.command_line}))`,
          ...(destroyCommand && { destroy_command: destroyCommand }),
          ...(isDeferredMap ? {} : this.triggersOf(triggers)),
        },
        // The same keys as for a literal map, so that a move to a variable reruns nothing.
        deferredTriggers: isDeferredMap
          ? expression`{for name, text in merge({}, ${triggers}) : format("trigger_%s", name) => text}`
          : undefined,
        onCreate,
        onDestroy: onDestroy && {
          ...onDestroy,
          command_line: storedTrigger('destroy_command', '[]'),
        },
      }),
    );
    this.resource.provider = provider;
    this.resource.lifecycle = this.meta.lifecycle;
    if (!onDestroy) return;
    // Terraform forgets a destroy provisioner along with the old address.
    guardAddress(this.resource, {
      identity: [expression`${onCreate.command_line}`, destroyCommand],
      loss: 'run the command again without undoing the earlier run',
    });
  }

  /** What `dependsOn` reads. */
  override get fqn(): string {
    return this.resource.fqn;
  }

  private inputsOf(command: Command, prefix: string, timeout = DEFAULT_TIMEOUT): Inputs<'command'> {
    const { workingDirectory = '.', retryOn = [] } = command;
    const program = this.checks.required(`${prefix}program`, command.program, 'Name what to run.');
    const given = asTexts(command.args ?? []);
    const args = Array.isArray(given) ? given.map(textOf) : [undefined];
    // The message leaves out the value, which may be a secret.
    if (!args.every(isString)) {
      throw new Error(`${this.node.path}: ${prefix}args must be a list of strings.`);
    }
    if (!Array.isArray(retryOn))
      this.checks.fail(`${prefix}retryOn`, String(retryOn), 'Give a list.');
    return {
      command_line: [asText(program), ...args],
      environment: this.environmentOf(command, prefix),
      working_directory: asText(workingDirectory),
      retry_on: retryOn.map((pattern: string | RegExp) => this.patternOf(pattern, prefix)),
      timeout: evaluated(timeout),
    };
  }

  private environmentOf({ environment = {} }: Command, prefix: string) {
    // `merge` takes a variable that is null for an empty map.
    if (Token.isUnresolved(environment)) return expression`jsonencode(merge({}, ${environment}))`;
    return Object.fromEntries(
      Object.entries(environment).map(([name, value]) => {
        this.checks.matches(
          `A name in ${prefix}environment`,
          name,
          VARIABLE_NAME,
          'Leave out "=".',
        );
        const text = textOf(value);
        if (text !== undefined) return [name, text];
        throw new Error(`${this.node.path}: ${prefix}environment.${name} must be a string.`);
      }),
    );
  }

  private patternOf(pattern: string | RegExp, prefix: string): string {
    if (!pattern || Token.isUnresolved(pattern)) {
      const remedy = 'Give a literal part of the error message, or a regular expression.';
      this.checks.fail(`An entry of ${prefix}retryOn`, pattern, remedy);
    }
    if (typeof pattern === 'object') return String(pattern);
    return String(new RegExp(pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')));
  }

  private triggersOf(triggers: Readonly<Record<string, string>>): Record<string, string> {
    const remedy = 'Use letters, digits, ".", "-" and "_".';
    return Object.fromEntries(
      Object.entries(triggers).map(([name, value]) => {
        if (!TRIGGER_NAME.test(name)) this.checks.fail('A name in triggers', name, remedy);
        const text = textOf(value) ?? this.checks.fail(`triggers.${name}`, value, 'Give a string.');
        return [`trigger_${name}`, text];
      }),
    );
  }

  private requireLiterals(inputs: Inputs<'command'>): void {
    const values = {
      'destroy.environment': JSON.stringify(inputs.environment),
      'destroy.workingDirectory': inputs.working_directory,
      'timeouts.delete': inputs.timeout,
    };
    for (const [prop, value] of Object.entries(values)) {
      if (!Token.isUnresolved(value) && !holdsToken(value)) continue;
      throw new Error(
        `${this.node.path}: ${prop} holds a token, and Terraform allows none in a destroy provisioner. ` +
          'Pass the value in destroy.args, or export it where Terraform runs.',
      );
    }
  }

  private refuseSensitive(prop: string, value: unknown): void {
    const validate = () => {
      const stack = TerraformStack.of(this);
      const text = JSON.stringify(new TokenResolver(stack).resolve(value) ?? '');
      const used = new Set(text.match(/(?<=\bvar\.)[\w-]+/g));
      return (used.size > 0 ? stack.node.findAll() : [])
        .filter((node) => node instanceof TerraformVariable)
        .filter(({ sensitive, friendlyUniqueId }) => sensitive && used.has(friendlyUniqueId))
        .map(
          ({ node }) =>
            `${prop} would store the sensitive variable ${node.path} in Terraform's state. ` +
            'Export it where Terraform runs, and have the program read it there.',
        );
    };
    this.node.addValidation({ validate });
  }
}

/** A string, or a token of any type as a string. */
function textOf(value: unknown): string | undefined {
  return isString(value) || Token.isUnresolved(value) ? Token.asString(value) : undefined;
}

function isString(value: unknown): value is string {
  return typeof value === 'string';
}
