// Finds the rules that an error is a case of, by its text and by the type of what failed.
import type { Catalogue } from '../../hazards/catalogue';
import { hazardOf } from '../../hazards/compile';
import { ErrorMatcher, wordsOf } from '../../hazards/errors';
import { structuralRules } from '../../hazards/structural-rules';
import type { Rule } from '../../hazards/rule';
import { kindsNamedIn, typeNamedIn, typeOfKind } from '../../providers/azure/azapi/errors';
import type { Failure } from './apply-log';
import { namesAnotherCause } from './symptoms';
import { parseAddress, providerNameOf } from '../../terraform/addresses';
import { sortedBy } from '../../terraform/collections';

export interface Diagnosis {
  /** Those that fit best; several if only the configuration could tell them apart. */
  readonly rules: readonly Rule[];
  /** False where other causes give the same error. */
  readonly isTelling: boolean;
}

/** How a rule's types relate to what failed, from the closest. */
const FITS = ['its type', 'any type', 'its service', 'type unknown'] as const;
type Fit = (typeof FITS)[number];

interface Subject {
  readonly message: string;
  readonly words: string;
  readonly type?: string;
  /** The kinds of Azure resource that the error names, and the azurerm types for those. */
  readonly kinds: readonly string[];
  readonly equivalents: readonly string[];
  readonly allowsVague: boolean;
}

interface Candidate {
  readonly rule: Rule;
  readonly fit: Fit;
  readonly isTelling: boolean;
  /** Of the longest text that matches. */
  readonly length: number;
}

const TIMEOUTS = new ErrorMatcher({ error: 'context deadline exceeded' });

/** Every rule that `check` can report, by ID. */
export function reportedIn({ rules }: Catalogue): Rule[] {
  return sortedBy([...rules, ...structuralRules], ({ id }) => id);
}

export function diagnose(failure: Failure, catalogue: Catalogue): Diagnosis {
  const subject = subjectOf(failure);
  const { type } = subject;
  const inScope = reportedIn(catalogue).filter(
    (rule) => type === undefined || catalogue.isInScope(hazardOf(rule), type),
  );
  const candidates = inScope.flatMap((rule) => candidateOf(rule, subject) ?? []);
  const byFit = ({ fit }: Candidate) => -FITS.indexOf(fit);
  const byLength = ({ length }: Candidate) => length;
  const best = [
    ({ isTelling }: Candidate) => Number(isTelling),
    // Without a type, the longer text is the surer sign.
    ...(type === undefined ? [byLength, byFit] : [byFit, byLength]),
    ({ rule }: Candidate) => Number(!rule.precaution),
  ].reduce(highest, candidates);

  // A rule for any type does not hide the one other that has the most of the error.
  const [first] = best;
  const open = highest(
    candidates.filter((each) => each.fit === 'type unknown'),
    byLength,
  );
  const particular = first?.fit === 'any type' && open.length === 1 ? open : [];
  return {
    rules: [...particular, ...best].map(({ rule }) => rule),
    isTelling: first?.isTelling ?? false,
  };
}

function subjectOf({ message, address }: Failure): Subject {
  const type = address === undefined ? undefined : parseAddress(address).type;
  // azapi names what failed first; elsewhere it may come after what stood in its way.
  const kinds = kindsNamedIn(message).slice(0, type === undefined ? undefined : 1);
  return {
    message,
    words: wordsOf(message),
    type: type ?? typeNamedIn(message),
    kinds,
    equivalents: kinds.flatMap((kind) => typeOfKind(kind) ?? []),
    allowsVague: !namesAnotherCause(message),
  };
}

function candidateOf(rule: Rule, subject: Subject): Candidate | undefined {
  const timeouts = canTimeOut(rule) ? TIMEOUTS.foundIn(subject.message) : [];
  const found = [...hazardOf(rule).errors.foundIn(subject.message), ...timeouts];
  const telling = found.filter(({ isVague }) => !isVague);
  const isTelling = telling.length > 0;
  const fit = found.length > 0 ? fitOf(rule, subject, isTelling) : undefined;
  if (fit === undefined || !(isTelling || (subject.allowsVague && fit === 'its type')))
    return undefined;
  const length = Math.max(...(isTelling ? telling : found).map(({ words }) => words.length));
  return { rule, fit, isTelling, length };
}

/** Whatever the service would say, a slow queue behind a lock ends in the provider's timeout. */
function canTimeOut(rule: Rule): boolean {
  return hazardOf(rule).queues.some(({ lock }) => lock?.minutesEach);
}

/** The rules by which changes of this type wait for a lock inside their provider. */
export function rulesWithSlowLock(type: string, { rules }: Catalogue): Rule[] {
  return rules.filter((rule) => canTimeOut(rule) && hazardOf(rule).types.includes(type));
}

/** The rules with an error of which these words are the whole or, failing that, a part. */
export function rulesWithError(text: string, catalogue: Catalogue): Rule[] {
  const words = wordsOf(text);
  const having = (test: (own: string) => boolean) =>
    reportedIn(catalogue).filter(
      (rule) => words !== '' && hazardOf(rule).errors.known.some((own) => test(own.words)),
    );
  const exactly = having((own) => own === words);
  return exactly.length > 0 ? exactly : having((own) => own.includes(words.trim()));
}

function fitOf(rule: Rule, subject: Subject, isTelling: boolean): Fit | undefined {
  const { type, equivalents, words } = subject;
  const hazard = hazardOf(rule);
  // A prerequisite's own 403 or timeout has nothing to do with what waits for it.
  const types = isTelling ? hazard.types : hazard.failingTypes;
  const isOwn = (own: string) => {
    if (type === undefined) return equivalents.includes(own) || isNamedIn(words, own);
    if (providerNameOf(type) !== 'azapi') return own === type;
    return equivalents.includes(own) || (own === type && (isTelling || isAbout(rule, subject)));
  };
  if (types.some(isOwn)) return 'its type';
  if (types.length === 0 || types.includes('*')) return 'any type';
  const particular = type?.startsWith('azapi_') ? equivalents[0] : type;
  if (particular === undefined) return 'type unknown';
  return types.some((own) => serviceOf(own) === serviceOf(particular)) ? 'its service' : undefined;
}

/** Providers put the words of a type into its errors: `Secret "x" (Key Vault …)`. */
function isNamedIn(words: string, type: string): boolean {
  const [, ...parts] = type.split('_');
  return (
    !type.startsWith('azapi_') &&
    parts.length > 0 &&
    parts.every((part) => words.includes(` ${part}`))
  );
}

/** An azapi type can be anything, so its rules say in their IDs what they are about. */
function isAbout({ id }: Rule, { kinds, equivalents }: Subject): boolean {
  return kinds.length === 0 || id.split('-').some((word) => equivalents[0]?.endsWith(`_${word}`));
}

function serviceOf(type: string): string {
  return type.split('_', 2).join('_');
}

function highest(all: Candidate[], markOf: (candidate: Candidate) => number): Candidate[] {
  const top = Math.max(...all.map(markOf));
  return all.filter((candidate) => markOf(candidate) === top);
}
