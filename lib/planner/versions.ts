/** The provider versions that have a hazard: `from` is included, `before` is not. */
export interface VersionRange {
  /** @default every earlier version */
  readonly from?: string;
  /** @default every later version */
  readonly before?: string;
}

/** What a configuration is taken to allow when it does not say. */
export const ASSUMED_VERSIONS: Readonly<Record<string, string>> = { azurerm: '>= 4.55.0, < 5.0.0' };

const CONSTRAINT = /^(>=|<=|~>|!=|=|>|<)?\s*v?(\d+(?:\.\d+){0,2})/;
const PLACES = [1e8, 1e4, 1];

function ordinal(version: string): number {
  return version.split('.').reduce((sum, part, at) => sum + Number(part) * (PLACES[at] ?? 0), 0);
}

/** Whether a Terraform version constraint admits any version in the range. */
export function admits(constraints: string | undefined, range: VersionRange): boolean {
  let from = range.from === undefined ? 0 : ordinal(range.from);
  let before = range.before === undefined ? Infinity : ordinal(range.before);
  for (const constraint of constraints?.split(',') ?? []) {
    const [, operator = '=', version] = CONSTRAINT.exec(constraint.trim()) ?? [];
    if (version === undefined || operator === '!=') continue;
    const value = ordinal(version);
    if (!operator.startsWith('<')) from = Math.max(from, operator === '>' ? value + 1 : value);
    if (operator === '~>') {
      const step = PLACES[Math.max(version.split('.').length - 2, 0)] ?? 1;
      before = Math.min(before, value - (value % step) + step);
    } else if (!operator.startsWith('>')) {
      before = Math.min(before, operator === '<' ? value : value + 1);
    }
  }
  return from < before;
}
