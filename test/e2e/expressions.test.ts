import { evaluate } from '../../lib/terraform/evaluation/evaluate';
import { summaryOf } from '../../lib/terraform/evaluation/unknowns';
import { parseExpression } from '../../lib/terraform/syntax/expressions';
import { describeEachEngine, temporaryWorkspace } from '../support/e2e';
import { runProcess } from '../support/terraform/process';
import { randomExpressions } from '../terraform/random-source';
import { TYPED_EXPRESSIONS } from '../terraform/typed-expressions';

const ERROR = 'error';
const SEED = Number(process.env.SEED ?? 1);

describeEachEngine('the evaluator', (engine) => {
  test('agrees with the console on types, and on random expressions', async () => {
    const texts = [...TYPED_EXPRESSIONS, ...randomExpressions(2000, SEED)].map(
      (text) => `try(jsonencode(${text}), "${ERROR}")`,
    );
    const workspace = temporaryWorkspace({ engine });
    workspace.write({ 'main.tf': `locals {\n  all = [\n${texts.join(',\n')}\n]\n}\n` });
    const {
      dir: cwd,
      env,
      engine: { executable },
    } = workspace;
    const script = 'echo "[for x in local.all : base64encode(x)]" | "$0" console';
    const { stdout, stderr } = await runProcess('sh', ['-c', script, executable], { cwd, env });
    expect(stderr).toBe('');
    const theirs = stdout
      .split('\n')
      .slice(1)
      .map((line) => (line.includes('"') ? Buffer.from(line, 'base64').toString() : undefined));

    const rows = texts.map((text, at) => ({
      text,
      theirs: theirs[at],
      ours: evaluate(parseExpression(text), { resolve: () => undefined }),
    }));
    const chosen = rows.slice(0, TYPED_EXPRESSIONS.length);
    expect(chosen.filter(({ ours, theirs }) => ours !== theirs)).toEqual([]);
    const decided = rows.filter(({ ours }) => summaryOf(ours).isKnown);
    // Terraform before 1.12 evaluates both sides of `&&` and `||`. The console has its unknowns too.
    const isComparable = ({ text, theirs }) =>
      theirs !== undefined && !(theirs === ERROR && /&&|\|\|/.test(text));
    expect(decided.filter((row) => isComparable(row) && row.ours !== row.theirs)).toEqual([]);
    expect(decided.filter(({ ours }) => ours !== ERROR).length).toBeGreaterThan(0.7 * texts.length);
  });
});
