import type { Review } from '../review';

export function jsonReport({ findings, ignored, notes }: Review): string {
  return `${JSON.stringify({ findings, ignored, notes }, null, 2)}\n`;
}
