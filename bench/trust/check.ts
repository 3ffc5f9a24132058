import type { PlacedFinding } from '../../lib/review/review';
import { run } from '../../lib/cli/run';

/** The errors and warnings of `safe-order check`, or why it could not read the folder. */
export function alarmsIn(folder: string): PlacedFinding[] | Error {
  let [report, complaint] = ['', ''];
  run(['check', folder, '--format', 'json'], {
    out: (text) => (report += String(text)),
    error: (text) => (complaint += text),
  });
  if (report === '') return new Error(complaint.trim());
  const { findings } = JSON.parse(report) as { findings: PlacedFinding[] };
  return findings.filter(({ severity }) => severity !== 'info');
}
