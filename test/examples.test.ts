import { join } from 'node:path';
import { TerraformStack } from 'cdktf';
import { buildExample, exampleNames } from '../scripts/examples';
import { describeEachEngine, inSyntax, SYNTAXES, temporaryWorkspace } from './support/e2e';
import { annotationsIn, newApp, synthesize } from './support/stacks';

function build(name: string) {
  const app = newApp();
  buildExample(name, app);
  return { app, stacks: app.node.children.filter(TerraformStack.isStack) };
}

test.each(exampleNames)('%s matches its snapshot, and has no warning', (name) => {
  const { app, stacks } = build(name);
  // A stack gains outputs as the others refer to it.
  app.synth();
  for (const stack of stacks) {
    // The paths of local state differ from one checkout to the next.
    const json = JSON.parse(synthesize(stack).text.replaceAll(/"[^"]*\.tfstate"/g, '"STATE"'));
    delete json.terraform.backend;
    expect(json).toMatchSnapshot();
  }
  expect(annotationsIn(app, 'warn')).toEqual([]);
});

// The MAAS provider cannot be installed: test/e2e/maas covers that example's constructs.
const installable = exampleNames.filter((name) => !name.startsWith('maas'));

describeEachEngine('examples', (engine) => {
  test.each(SYNTAXES)('validate as %s', async (syntax) => {
    const workspace = temporaryWorkspace({ engine });
    const errors: string[] = [];
    for (const name of installable) {
      const { app, stacks } = inSyntax(syntax, () => {
        const built = build(name);
        built.app.synth();
        return built;
      });
      for (const stack of stacks) {
        workspace.load(join(app.outdir, 'stacks', stack.node.id));
        const { code, stderr } = await workspace.run(['validate']);
        if (code !== 0) errors.push(`${stack.node.id}: ${stderr}`);
      }
    }
    expect(errors).toEqual([]);
  });
});
