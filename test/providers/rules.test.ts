import { builtInRules } from '../../lib/providers';
import { changed, documentOf, labelOf } from './case';
import { cases } from './cases';
import { only, repaired, review } from './review';

describe.each(cases)(
  '$rule: $title',
  ({ rule, stack, repair = [], onlyReports = [], nearMisses }) => {
    test('is reported, with exactly the edits that it needs', () => {
      const { findings, edits } = review(documentOf(stack), only(rule));
      const beyondRepair = findings.filter(({ repairable }) => !repairable);

      expect(findings).not.toEqual([]);
      expect(edits).toEqual([...repair].sort());
      expect(findings.some(({ repairable }) => repairable)).toBe(repair.length > 0);
      expect(beyondRepair.flatMap(({ resources }) => resources.map(labelOf))).toEqual(onlyReports);
    });

    test('leaves nothing to repair after one repair by all rules', () => {
      const document = repaired(documentOf(stack));
      const { findings, edits } = review(document);
      const own = review(document, only(rule)).findings;

      expect(own.flatMap(({ resources }) => resources.map(labelOf))).toEqual(onlyReports);
      expect(findings.filter(({ repairable }) => repairable)).toEqual([]);
      expect(edits).toEqual([]);
    });

    test.each(Object.entries(nearMisses))('is quiet for %s', (_, change) => {
      const document = documentOf(changed(stack, change));
      expect(review(document, only(rule))).toEqual({ findings: [], edits: [] });
    });
  },
);

test.each(cases.filter(({ noteUnless }) => noteUnless))(
  '$rule: $title is a note, and one change away from a finding',
  ({ rule, stack, noteUnless }) => {
    const findingsIn = (each) =>
      review(documentOf(each)).findings.filter((found) => found.rule === rule);
    expect(findingsIn(stack)).toEqual([]);
    expect(findingsIn(changed(stack, noteUnless))).toHaveLength(1);
  },
);

const alwaysReports = ({ precaution, checks }) => !precaution && !checks.some(({ note }) => note);

test('time covers no case but those that say so', () => {
  const covered = cases
    .filter(({ rule, noteUnless }) => !noteUnless && only(rule).every(alwaysReports))
    .filter(
      ({ rule, stack }) => !review(documentOf(stack)).findings.some((it) => it.rule === rule),
    );
  expect(covered.map(({ rule, title }) => `${rule}: ${title}`)).toEqual([]);
});

// A precaution on a queue repairs nothing outside the constructs, whose tests cover it.
const checked = builtInRules.filter(
  ({ checks, precaution }) =>
    checks.length > 0 && !(precaution && checks[0]?.shape === 'takes-turns'),
);

test('every rule has a case with a near miss', () => {
  const covered = cases.filter(({ nearMisses }) => Object.keys(nearMisses).length > 0);
  expect(new Set(covered.map(({ rule }) => rule))).toEqual(new Set(checked.map(({ id }) => id)));
});

test('every check of every rule fires in some case', () => {
  const idle = checked.flatMap((rule) => {
    const documents = cases
      .filter((each) => each.rule === rule.id)
      .map(({ stack }) => documentOf(stack));
    return rule.checks.flatMap((check, index) => {
      const alone = [{ ...rule, checks: [check] }];
      const fires = documents.some((document) => review(document, alone).findings.length > 0);
      // Only a plan tells of a replacement, so `replacements.test.ts` has that check.
      if (rule.id === 'replacement-must-create-first' && !check.note) return [];
      return fires ? [] : [`${rule.id} #${index + 1}`];
    });
  });
  expect(idle).toEqual([]);
});
