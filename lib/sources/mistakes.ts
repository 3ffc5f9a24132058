// What people pass instead of a plan or a configuration, and what to run instead. No message quotes
// the file, which may hold secrets.
import { isObject, type Json, textOf } from '../terraform/json';
import type { SourceFile } from '../terraform/syntax/source-file';

export const MAKE_A_PLAN =
  'Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`, and check plan.json.';
export const WHAT_TO_PASS =
  'Pass a Terraform folder, cdktf.out, or a plan from `terraform show -json PLAN`.';

const SAMPLE_LENGTH = 100_000;
const HCL_BLOCK =
  /^[ \t]*(terraform|locals|(resource|data|module|provider|variable)[ \t]+".*")[ \t]*\{/m;
const PLAN_FOR_PEOPLE = /(Terraform|OpenTofu) (will perform|used the selected)|No changes\./;

export function explainBinary(path: string, text: string): string {
  if (text.startsWith('PK')) {
    const file = path === 'stdin' ? 'PLAN' : path;
    return (
      `${path} is a binary plan or another ZIP archive. ` +
      `Run \`terraform show -json ${file} > plan.json\` (or \`tofu show\`), and check plan.json.`
    );
  }
  return `${path} is not text in UTF-8, nor in UTF-16 with a byte-order mark. Save it as UTF-8.`;
}

export function looksLikeHcl({ path, text }: SourceFile): boolean {
  const start = text.slice(0, SAMPLE_LENGTH).trimStart();
  if (/^[{[`]/.test(start) || /\.(hcl|tfvars)$/.test(path)) return false;
  return /\.(tf|tofu)$/.test(path) || (HCL_BLOCK.test(start) && !PLAN_FOR_PEOPLE.test(start));
}

/** Recognizes text that was never meant to be one JSON document. */
export function explainText({ path, text }: SourceFile): string | undefined {
  const start = text.trimStart().slice(0, SAMPLE_LENGTH);
  if (start === '') return `${path} is empty. Did the command that wrote it fail? ${WHAT_TO_PASS}`;
  if (/^\{\s*"@level"/.test(start)) {
    return `${path} is the progress log of \`terraform plan -json\`, not a plan. ${MAKE_A_PLAN}`;
  }
  if (start.startsWith('[command]')) {
    return (
      `${path} starts with the log of the setup-terraform wrapper. ` +
      'Set `terraform_wrapper: false` in that step, and run `terraform show -json` again.'
    );
  }
  if (start.startsWith('{')) return undefined;
  if (start.startsWith('```')) return `${path} is a Markdown code block. Remove its fences.`;
  if (PLAN_FOR_PEOPLE.test(start)) return `${path} is a plan as text for people. ${MAKE_A_PLAN}`;
  if (path.endsWith('.tfvars'))
    return `${path} holds variables. Pass its folder, and the file with --var-file.`;
  if (path.endsWith('.hcl')) return `${path} is no Terraform source. ${WHAT_TO_PASS}`;
  if (HCL_BLOCK.test(start)) return `${path} holds HCL. Give it a name that ends in .tf.`;
  if (/^\{"format_version"/m.test(start)) {
    return (
      `${path} has other text ahead of the plan, such as a warning. ` +
      'Run `terraform show -json PLAN > plan.json` without `2>&1`, and correct what it warns of.'
    );
  }
  return undefined;
}

/** Recognizes JSON from Terraform that is not a whole plan. */
export function explainDocument(path: string, document: Json): string | undefined {
  if (!isObject(document)) return undefined;
  const has = (key: string) => document[key] !== undefined;
  if (has('encrypted_data')) {
    return `${path} is encrypted by OpenTofu. Run \`tofu show -json PLAN > plan.json\`, and check plan.json.`;
  }
  if (has('lineage') || (has('version') && has('terraform_version'))) {
    return `${path} is a state file, which does not say what will change. ${MAKE_A_PLAN}`;
  }
  if (!isPlan(document)) {
    if (!has('format_version')) return undefined;
    return `${path} is not a plan: \`terraform show -json\` prints the state unless it is given a plan file. ${MAKE_A_PLAN}`;
  }
  if (document.errored === true) {
    return `${path} is what is left of a plan that failed. Correct the error that \`terraform plan\` reports, and plan again.`;
  }
  if (!isObject(document.configuration) || !isObject(document.configuration.root_module)) {
    return `${path} lacks the plan's configuration, which holds the order. Pass all that \`terraform show -json PLAN\` prints.`;
  }
  if (!/^[01](\.|$)/.test(textOf(document.format_version) ?? '1')) {
    return `${path} has a plan format later than 1.x. Upgrade safe-order.`;
  }
  return undefined;
}

export function isPlan(document: Json): boolean {
  return isObject(document) && ('planned_values' in document || 'resource_changes' in document);
}
