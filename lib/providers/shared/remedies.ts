/** The cures for a queue: `inTurns('the grants of one schema')`. */
export function inTurns(members: string): string {
  return `Let ${members} take turns: \`safe-order fix\` orders separate blocks, and \`safe-terraform\` orders loops and modules too.`;
}
