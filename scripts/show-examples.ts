// Synthesizes every example into cdktf.out, and prints what waits for what and why.
import { App, TerraformStack } from 'cdktf';
import { describeOrder, type Wait } from 'cdktf-safe-order';
import { buildExample, exampleNames } from './examples';

const app = new App();
const examples = exampleNames.map((name) => {
  const known = app.node.children.length;
  buildExample(name, app);
  return { name, stacks: app.node.children.slice(known).filter(TerraformStack.isStack) };
});
app.synth();

for (const { name, stacks } of examples) {
  console.log(`\nexamples/${name}.ts`);
  for (const stack of stacks) {
    const earlier = stack.dependencies.map(({ node }) => node.id).join(' and ');
    if (stacks.length > 1) console.log(` Stack ${stack.node.id}${earlier && `, after ${earlier}`}`);
    showOrder(stack);
  }
}
console.log(`\nThe Terraform JSON is in ${app.outdir}/stacks.`);

function showOrder(stack: TerraformStack): void {
  const byReason = new Map<string, Wait[]>();
  for (const wait of describeOrder(stack)) {
    // Parents of different kinds can have one name, so the rule tells their queues apart.
    const reason = `${wait.reason} [${wait.rule}]`;
    byReason.set(reason, [...(byReason.get(reason) ?? []), wait]);
  }
  for (const [reason, waits] of byReason) {
    console.log(`  ${reason}`);
    for (const { resource, waitsFor } of waits) {
      console.log(`    ${short(resource)} waits for ${short(waitsFor)}`);
    }
  }
}

/** Only its digest tells an anchor from that of a namesake, so anchors keep theirs. */
function short(address: string): string {
  return address
    .replace(/^azurerm_(kubernetes_(cluster_)?|kusto_cluster_)?/, '')
    .replace(/(?<!\.safe_order_.*)_[0-9A-F]{8}$/, '');
}
