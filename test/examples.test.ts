import { join } from 'node:path';
import { TerraformStack } from 'cdktf';
import { buildExample, exampleNames } from '../scripts/examples';
import { describeEachEngine, inSyntax, SYNTAXES, temporaryWorkspace } from './support/e2e';
import { annotationsIn, newApp, synthesize } from './support/stacks';

function build(name: string) {
  const app = newApp();
  buildExample(name, app);
  const [stack] = app.node.children.filter(TerraformStack.isStack);
  return { app, stack };
}

test.each(exampleNames)('%s matches its snapshot, and has no warning', (name) => {
  const { stack } = build(name);
  const { json } = synthesize(stack);
  delete json.terraform.backend;
  expect(json).toMatchSnapshot();
  expect(annotationsIn(stack, 'warn')).toEqual([]);
});

// The MAAS provider cannot be installed: test/e2e/maas covers that example's constructs.
const installable = exampleNames.filter((name) => !name.startsWith('maas'));

describeEachEngine('examples', (engine) => {
  test.each(SYNTAXES)('validate as %s', async (syntax) => {
    const workspace = temporaryWorkspace({ engine });
    const errors: string[] = [];
    for (const name of installable) {
      const { app, stack } = inSyntax(syntax, () => {
        const built = build(name);
        built.app.synth();
        return built;
      });
      workspace.load(join(app.outdir, 'stacks', stack.node.id));
      const { code, stderr } = await workspace.run(['validate']);
      if (code !== 0) errors.push(`${name}: ${stderr}`);
    }
    expect(errors).toEqual([]);
  });
});
