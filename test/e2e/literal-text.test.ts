import { NullProvider } from '@cdktf/provider-null/lib/provider';
import { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import { TerraformVariable } from 'cdktf';
import { literal } from '../../lib/constructs/shared/literal-text';
import { describeEachEngine, inSyntax, SYNTAXES, temporaryWorkspace } from '../support/e2e';

const TEXTS = [
  '${var.word} $${escaped} %{ if true } %%{ $',
  'say "hi" \\ \\" \\n',
  '["list"]',
  '{ a = 1 }',
  'lines\nEOF\r\n\ttab',
  'größe 🙂',
];

describeEachEngine('literal text', (engine) => {
  async function evaluated(syntax, protect: (text: string) => string, texts = TEXTS) {
    const workspace = temporaryWorkspace({ engine });
    inSyntax(syntax, () =>
      workspace.synthBare((stack) => {
        new NullProvider(stack, 'null');
        const word = new TerraformVariable(stack, 'word', { default: 'token' }).stringValue;
        const all = texts.flatMap((text) => [text, `${text}${word}${text}`]);
        new NullResource(stack, 'texts', {
          triggers: Object.fromEntries(all.map((text, n) => [`t${100 + n}`, protect(text)])),
        });
      }),
    );
    await workspace.apply();
    return Object.values(workspace.state().resources[0].instances[0].attributes.triggers);
  }

  test.each(SYNTAXES)('arrives unchanged through %s, with its tokens filled in', async (syntax) => {
    expect(await evaluated(syntax, literal)).toEqual(
      TEXTS.flatMap((text) => [text, `${text}token${text}`]),
    );
  });

  test('control: unprotected text is evaluated', async () => {
    expect((await evaluated('json', (text) => text, ['${var.word}']))[0]).toBe('token');
  });
});
