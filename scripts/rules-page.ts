import {
  gateCureOf,
  repairOf,
  reportedRules,
  typesOf,
  urlOfReport,
  versionsOf,
} from '../lib/cli/catalogue';
import type { Rule } from '../lib/hazards/rule';

/** The Markdown of docs/rules.md. */
export function rulesPage(): string {
  const blocks = [
    '<!-- Generated from lib/providers by `npm run docs`. -->',
    '# Rules',
    '`SafeOrdering` and `safe-order check` report these hazards. Search this page for the ' +
      'error from a failed apply, or pass it to `safe-order explain`. The rules are model-labelled ' +
      'from the public reports that each one lists.',
    'An `error` is likely to fail an apply, and a `warning` can. Where a configuration does not show ' +
      'enough to decide, there is a note. An automatic repair is made by `fix: true` and by ' +
      '`safe-order fix`. [The gate](gate.md) needs no change to the source.',
    table(
      ['Rule', 'Severity', 'Error'],
      reportedRules.map(({ id, severity, error }) => [
        `[${id}](#${id})`,
        severity,
        error ? code(error) : '',
      ]),
    ),
    ...reportedRules.flatMap(section),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function section(rule: Rule): string[] {
  const facts = {
    Severity: rule.severity,
    Remedy: prose(rule.remedy),
    Repair: prose(repairOf(rule)),
    Gate: gateCureOf(rule),
    'Provider versions': versionsOf(rule),
    Resources: typesOf(rule).map(prose).join(', '),
    Reports: rule.reports?.map((report) => `[${report}](${urlOfReport(report)})`).join(', '),
  };
  return [
    `## ${rule.id}`,
    prose(rule.cause),
    ...(rule.error ? [`\`\`\`text\n${rule.error}\n\`\`\``] : []),
    Object.entries(facts)
      .flatMap(([label, value]) => (value ? [`- **${label}:** ${value}`] : []))
      .join('\n'),
  ];
}

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

function code(text: string): string {
  return text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``;
}

/** Sets Terraform's names as code, and keeps the rest from being read as markup. */
function prose(text: string): string {
  return text.replace(/`[^`]*`|\b[a-z0-9.]+_[\w.]*\w|[<*]/g, (match) => {
    if (match.startsWith('`')) return match;
    return match.length === 1 ? `\\${match}` : code(match);
  });
}
