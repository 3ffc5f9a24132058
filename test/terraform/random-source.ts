// Random expressions in Terraform's native syntax. Most are well typed, and the rest test errors.
import fc from 'fast-check';

/** Each `<type>` stands for an expression of that type. Operators have no parentheses on purpose. */
const FORMS = {
  string: [
    '"a${<string>}b"',
    '"${<number>}-${<bool>}"',
    '"%{ if <bool> }y%{ else }n%{ endif }"',
    '"%{ for i, x in <list> ~} ${i}${x} %{~ endfor }."',
    '"a ${~ <string> ~} b"',
    '(<<-T\n    a ${<string>}\n      b\n    T\n)',
    '(<<T\n ${<number>} $${x} %%{y}\nT\n)',
    '(<bool> ? <string> : <string>)',
    '(<bool> ? <number> : <string>)',
    '<list>[<small>]',
    '<map>.a',
    '<map>["b"]',
    'lower(<string>)',
    'upper(<string>)',
    'title(<string>)',
    'trimspace(<string>)',
    'chomp(<string>)',
    'strrev(<string>)',
    'trim(<string>, <string>)',
    'trimprefix(<string>, <string>)',
    'trimsuffix(<string>, <string>)',
    'substr(<string>, <number>, <number>)',
    'indent(<small>, <string>)',
    'join(<string>, <list>)',
    'replace(<string>, <string>, <string>)',
    'replace(<string>, "/([a-c]+)|-/", "<$1>")',
    'replace(<string>, "/x*/", "-")',
    'regex("[a-z]+", <string>)',
    'format("%s-%03d|%-4s|%v|%q", <string>, <small>, <string>, <number>, <string>)',
    'format("%[2]s%[1]x %.2f", <small>, <string>, <small>)',
    'coalesce(<string>, <string>)',
    'element(<list>, <small>)',
    'lookup(<map>, <string>, <string>)',
    'try(<map>.z, <list>[7], <string>)',
    'tostring(<number>)',
    'one(<list>)',
    'jsonencode(<any>)',
    'base64encode(<string>)',
    'base64decode(base64encode(<string>))',
    'urlencode(<string>)',
    'md5(<string>)',
    'sha1(<string>)',
    'sha256(<string>)',
    'base64sha256(<string>)',
    'uuidv5("dns", <string>)',
    'basename(<string>)',
    'dirname(<string>)',
    'cidrsubnet("10.1.0.0/16", <small>, <small>)',
    'cidrhost("10.1.2.0/24", <number>)',
    'cidrnetmask("10.0.0.0/1${<small>}")',
    'timeadd("2024-02-28T23:00:00+01:00", "${<small>}h30m")',
    'formatdate("YYYY-MM-DD\'T\'hh:mm", "2024-02-28T23:05:00Z")',
  ],
  number: [
    '<number> + <number>',
    '<number> - <number> * <number>',
    '(<number>) % 3',
    '(<number>) / 4',
    '-7',
    '(<bool> ? 1 : <bool> ? 2 : 3)',
    'length(<list>)',
    'length(<map>)',
    'length(<string>)',
    'abs(<number>)',
    'ceil(<number>)',
    'floor(<number>)',
    'max(<number>, <number>)',
    'min([<number>, <number>]...)',
    'signum(<small>)',
    'pow(<small>, <small>)',
    'sum([<number>, <number>])',
    'index(<list>, <string>)',
    'tonumber(<string>)',
    'parseint(<string>, 16)',
  ],
  bool: [
    '!(<bool>)',
    '<bool> && <bool>',
    '<bool> || <bool> && <bool>',
    '<number> < <number>',
    '<number> >= <number>',
    '(<string> == <string>)',
    '(<number> != <string>)',
    '(<any> == null)',
    'can(<any>)',
    '(<list> == <list>)',
    '(<map> != <map>)',
    '(<typed> == <typed>)',
    'contains([<list>, <map>], <typed>)',
    'contains(<list>, <string>)',
    'startswith(<string>, <string>)',
    'endswith(<string>, <string>)',
    'strcontains(<string>, <string>)',
    'alltrue([<bool>, <bool>])',
    'anytrue([<bool>, <bool>])',
    'tobool(<string>)',
  ],
  list: [
    '[<string>, <string>,]',
    '[\n<string>, # c\n/* d */ <string>\n]',
    '[for x in <list> : "${x}!" if <bool>]',
    '[for k, v in <map> : "${k}=${v}"]',
    '[<map>, <map>][*].a',
    '[<map>, <map>].*.a',
    '<string>[*]',
    '(<bool> ? <list> : [])',
    'concat(<list>, <list>)',
    'compact(<list>)',
    'distinct(<list>)',
    'flatten([<list>, [<list>], <string>])',
    'reverse(<list>)',
    'sort(<list>)',
    'slice(<list>, <small>, <small>)',
    'keys(<map>)',
    'values(<map>)',
    'split(<string>, <string>)',
    'tolist(toset(<list>))',
    'tolist(setunion(<list>, <list>))',
    'tolist(setsubtract(<list>, <list>))',
    'tolist(setintersection(<list>, <list>))',
    'coalescelist(<list>, <list>)',
    'formatlist("%s.%s", <list>, <string>)',
    'regexall("[a-b]", <string>)',
    'cidrsubnets("10.0.0.0/8", 4, 8, 2)',
  ],
  map: [
    '{ a = <string>, "b" : <string> }',
    '{\n a = <string>\n (<string>) = <string>\n}',
    '{ for x in <list> : x => upper(x) }',
    '{ for k, v in <map> : "${k}" => v if k != <string> }',
    'merge(<map>, null, <map>)',
    'zipmap(<list>, <list>)',
    'tomap(<map>)',
    'jsondecode(jsonencode(<map>))',
    'yamldecode(jsonencode(<map>))',
  ],
  typed: [
    '<list>',
    '<map>',
    'tolist(<list>)',
    'toset(<list>)',
    'tolist([<number>, <string>])',
    'tolist([<list>, <list>])',
    'tomap({ a = <list>, b = <list> })',
    'tomap({ a = <number>, b = <string> })',
    'tolist([<map>, <map>])',
    '(<bool> ? <map> : <map>)',
    '(<bool> ? [<number>] : <list>)',
    'merge(<map>, <map>)',
    'coalesce(<list>, <list>)',
    'setintersection([<number>], <list>)',
  ],
  any: [
    '<typed>',
    '<string>',
    '<number>',
    '<bool>',
    '<list>',
    '<map>',
    '{ for i, x in <list> : x => i... }',
    'setproduct(<list>, <list>)',
    'chunklist(<list>, <small>)',
    'range(<small>, <number>)',
    'transpose({ p = <list>, q = <list> })',
    'csvdecode("a,b\\n1,\\"x,y\\"")',
    'regex("(?P<h>.)(?P<t>.*)", <string>)',
    'matchkeys(["x", "y"], ["a", "b"], <list>)',
  ],
};

const LEAVES = {
  string: [
    '""',
    '"a"',
    '"b"',
    '"ab c"',
    '"A-b/c"',
    '"12"',
    '"true"',
    '" é😀\\n"',
    '"\\u00e9\\"\\\\"',
    '"$${a}"',
    '"/x/y/"',
    '"e\\u0301"',
  ],
  number: ['0', '1', '2', '7', '2.5', '1e3'],
  small: ['0', '1', '2', '3'],
  bool: ['true', 'false'],
  list: ['[]', '["a"]', '["b", "a", "b"]', '["", "c"]'],
  map: ['{}', '{ a = "x" }', '{ b = "y", a = "" }'],
  typed: ['[]', 'tolist([])', 'compact([])', '{}', 'tomap({})'],
  any: ['null'],
};

function expressionOf(type: string, depth: number, pick: (count: number) => number): string {
  const choices = depth > 0 && FORMS[type] && pick(6) > 0 ? FORMS[type] : LEAVES[type];
  return choices[pick(choices.length)].replace(
    /<(string|number|small|bool|list|map|typed|any)>/g,
    (_, inner) => expressionOf(inner, depth - Number(type !== 'any'), pick),
  );
}

/** Whole numbers below a bound, the same for the same seed. */
export function picker(seed: number): (count: number) => number {
  const [numbers] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 });
  return (count) => numbers.next().value % count;
}

export function randomExpressions(count: number, seed: number): string[] {
  const pick = picker(seed);
  return Array.from({ length: count }, (_, at) => expressionOf('any', 1 + (at % 3), pick));
}

const DEBRIS = [
  ...'{}[]()"\\\n,.:=?*#$%~<-/ z1',
  '${',
  '%{',
  '<<T\n',
  '/*',
  '...',
  '=>',
  'for ',
  '\r\n',
];

/** Small files, each with up to two slips of the hand. */
export function randomFiles(count: number, seed: number): string[] {
  const pick = picker(seed);
  return randomExpressions(count, seed).map((expression) => {
    let text = `# c\nblock "l" m {\n  a = ${expression}\n  inner { b = 1 }\n}\n`;
    for (let slips = pick(3); slips > 0; slips--) {
      const characters = [...text];
      characters.splice(
        pick(characters.length),
        pick(2),
        ...(pick(3) > 0 ? [DEBRIS[pick(DEBRIS.length)]] : []),
      );
      text = characters.join('');
    }
    return text;
  });
}
