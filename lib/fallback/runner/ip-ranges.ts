// Synthesis and the runner share these rules, so a token gets the same answer as a literal.

export const MOST_RANGES = 200;

/** AKS reads this range as "only the cluster's own load balancer". */
export const LOAD_BALANCER_ONLY = '0.0.0.0/32';

/** Private, shared, documentation, multicast and reserved IPv4 space. */
export const NON_PUBLIC_BLOCKS = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/3',
];

const OCTET = '(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])';
export const CIDR_PATTERN = `^${OCTET}([.]${OCTET}){3}/(3[0-2]|[12]?[0-9])$`;

/** Gives bare addresses their `/32`, drops repeats and sorts. */
export function normalizeRanges(ranges: readonly string[]): string[] {
  return [...new Set(ranges.map(withPrefix))].sort();
}

/** Why AKS, or prudence, refuses this one range. */
export function problemWithRange(range: string): string | undefined {
  const cidr = withPrefix(range);
  if (cidr === LOAD_BALANCER_ONLY) return undefined;
  if (!new RegExp(CIDR_PATTERN).test(cidr)) {
    return `"${range}" is not an IPv4 address or range. Write it like "20.50.0.4" or "20.50.0.0/24".`;
  }
  const { first, size, prefix } = parse(cidr);
  if (prefix === 0) {
    return `"${range}" admits every address. List the networks that need the API server.`;
  }
  if (first % size !== 0) {
    const network = `${dotted(first - (first % size))}/${prefix}`;
    return `"${range}" does not start at its network address. Write "${network}", or "${dotted(first)}/32" for the one address.`;
  }
  const block = NON_PUBLIC_BLOCKS.find((candidate) => {
    const other = parse(candidate);
    return first < other.first + other.size && other.first < first + size;
  });
  return (
    block &&
    `"${range}" overlaps ${block}, which is private or reserved. List the public address that the traffic leaves from.`
  );
}

/** Why the complete list is refused. */
export function problemWithRanges(ranges: readonly string[]): string | undefined {
  const distinct = normalizeRanges(ranges);
  if (distinct.length === 0) {
    return 'The list is empty, which would open the API server to every address. Give at least one range.';
  }
  if (distinct.length > MOST_RANGES) {
    return `There are ${distinct.length} ranges, and AKS takes at most ${MOST_RANGES}. Merge neighbouring ranges.`;
  }
  if (distinct.length > 1 && distinct.includes(LOAD_BALANCER_ONLY)) {
    return `"${LOAD_BALANCER_ONLY}" admits only the cluster's load balancer and must stand alone. Remove it, or the others.`;
  }
  return ranges.map(problemWithRange).find((problem) => problem !== undefined);
}

function withPrefix(range: string): string {
  return range.includes('/') ? range : `${range}/32`;
}

function parse(cidr: string): { first: number; size: number; prefix: number } {
  const [address = '', bits] = cidr.split('/');
  const first = address.split('.').reduce((total, octet) => total * 256 + Number(octet), 0);
  return { first, size: 2 ** (32 - Number(bits)), prefix: Number(bits) };
}

function dotted(address: number): string {
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');
}
