import type { PlacedFinding } from '../../lib/review/review';
import { run } from '../../lib/cli/run';

export interface Report {
  /** Errors and warnings. */
  readonly alarms: readonly PlacedFinding[];
  readonly notes: readonly string[];
}

/** What `safe-order check` says, or why it could not read the folder. */
export function reportOn(folder: string): Report | Error {
  let [report, complaint] = ['', ''];
  run(['check', folder, '--format', 'json'], {
    out: (text) => (report += String(text)),
    error: (text) => (complaint += text),
  });
  if (report === '') return new Error(complaint.trim());
  const { findings, notes } = JSON.parse(report) as { findings: PlacedFinding[]; notes: string[] };
  return { alarms: findings.filter(({ severity }) => severity !== 'info'), notes };
}
