import { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import {
  Aspects,
  type ITerraformDependable,
  type LocalExecProvisioner,
  type TerraformProvider,
  Token,
} from 'cdktf';
import type { Construct } from 'constructs';
import { warnOfSettingsOnlyInProvider } from './provider-settings';
import { runnerPath } from './runner-asset';
import { type TaskInputs, type TaskName, variableFor } from './runner/contract';
import { evaluated, exactText, expression, type Value } from './terraform-text';

/** What one run of a task is given. In place of a list or a map, it takes their JSON. */
export type Inputs<Task extends TaskName> = {
  readonly [Name in keyof TaskInputs[Task]]: TaskInputs[Task][Name] | string;
} & { readonly timeout: string };

export interface FallbackTaskProps<Task extends TaskName> {
  readonly task: Task;
  /** What the task acts on; a change reruns it. These are in users' state: never alter them. */
  readonly triggers: Readonly<Record<string, string>>;
  /** An expression for a map of further triggers, whose keys only Terraform knows. */
  readonly deferredTriggers?: string;
  readonly onCreate?: Inputs<Task>;
  /** Terraform allows only literals and `storedTrigger` here. */
  readonly onDestroy?: Inputs<Task>;
  /** A token for a boolean. Where it is false the runner is not started, so Node is not needed. */
  readonly onlyIf?: string;
  readonly dependsOn?: readonly ITerraformDependable[];
  /** The azurerm provider whose work the task continues. */
  readonly azurerm?: TerraformProvider;
  readonly createBeforeDestroy?: boolean;
}

/** A `null_resource` that starts the bundled runner, with its inputs in the environment. */
export class FallbackTask<Task extends TaskName> extends NullResource {
  constructor(scope: Construct, id: string, props: FallbackTaskProps<Task>) {
    const { task, triggers, deferredTriggers, onCreate, onDestroy, onlyIf, dependsOn } = props;
    const interpreter = ['node', runnerPath(scope)];
    const run = (inputs: Inputs<Task>): LocalExecProvisioner => ({
      type: 'local-exec',
      interpreter: onlyIf
        ? Token.asList(expression`${onlyIf} ? ${interpreter.map(evaluated)} : null`)
        : interpreter,
      command: onlyIf ? expression`${onlyIf} ? ${task} : "exit 0"` : task,
      environment: environmentFor(inputs),
    });
    super(scope, id, {
      triggers:
        deferredTriggers === undefined
          ? {
              task,
              ...Object.fromEntries(
                Object.entries(triggers).map(([key, text]) => [key, exactText(text)]),
              ),
            }
          : Token.asStringMap(expression`merge(${{ task, ...triggers }}, ${deferredTriggers})`),
      dependsOn: dependsOn?.length ? [...dependsOn] : undefined,
      lifecycle: props.createBeforeDestroy ? { createBeforeDestroy: true } : undefined,
      provisioners: [
        ...(onCreate ? [run(onCreate)] : []),
        ...(onDestroy ? [{ ...run(onDestroy), when: 'destroy' as const }] : []),
      ],
    });
    if (task === 'command') return;
    Aspects.of(this).add({
      visit: () => {
        warnOfSettingsOnlyInProvider(this, props.azurerm);
      },
    });
  }
}

/** A trigger as it was when the resource was created, for `onDestroy`. */
export function storedTrigger(name: string, fallback = ''): string {
  return expression`lookup(self.triggers, ${name}, ${fallback})`;
}

function environmentFor(inputs: Readonly<Record<string, Value>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(inputs).map(([name, value]) => [
      variableFor(name),
      typeof value === 'string' ? exactText(value) : expression`jsonencode(${value})`,
    ]),
  );
}
