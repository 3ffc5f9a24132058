import {
  callAddressOf,
  callsLeadingTo,
  parseAddress,
  startOf,
  withinModule,
} from '../../lib/terraform/addresses';
import {
  doubtfulSymbol,
  leadingSymbol,
  parseSymbol,
  renameSymbols,
  symbol,
  textBefore,
} from '../../lib/terraform/symbols';

describe('an address', () => {
  test.each([
    ['aws_vpc.main', { modules: [], kind: 'resource', type: 'aws_vpc', name: 'main' }],
    ['aws_vpc.main["a.b[\\"$${"]', { key: 'a.b["${', local: 'aws_vpc.main' }],
    ['aws_vpc.main[0] (deposed object 1a)', { name: 'main', key: 0 }],
    [
      'module.a["x.y"].module.b.data.aws_vpc.main',
      { modules: [{ name: 'a', key: 'x.y' }, { name: 'b' }], kind: 'data', type: 'aws_vpc' },
    ],
    ['module.a.module.b[1]', { modules: [{ name: 'a' }], kind: 'module', name: 'b', key: 1 }],
    [startOf('module.a'), { modules: [], kind: 'module-start', local: 'module.a' }],
    ['module.a.provider.aws.hub["x"]', { kind: 'provider', name: 'aws', alias: 'hub', key: 'x' }],
    ['provider.aws', { name: 'aws', alias: '' }],
    ['module.module.var.data', { modules: [{ name: 'module' }], kind: 'variable', name: 'data' }],
  ])('%s is taken apart', (text, parts) => expect(parseAddress(text)).toMatchObject(parts));

  test('tells the modules around it', () => {
    const address = 'module.a["module.z."].module.b.aws_vpc.c[0]';
    expect(callsLeadingTo(address)).toEqual(['module.a', 'module.a.module.b']);
    expect(withinModule(address)).toBe('aws_vpc.c[0]');
    expect(callAddressOf(startOf('module.a'))).toBe('module.a');
  });
});

describe('a symbol', () => {
  const arn = symbol('live/prod', 'aws_iam_role.app.arn');

  test('is taken apart only where it is the whole text', () => {
    const parts = { stack: 'live/prod', name: 'aws_iam_role.app.arn', isDoubtful: false };
    expect(parseSymbol(arn)).toEqual(parts);
    expect(leadingSymbol(`${arn}/x`)).toEqual(parts);
    for (const text of ['', 'x', `${arn}/x`, `x${arn}`, arn + arn])
      expect(parseSymbol(text)).toBeUndefined();
  });

  test('says whether it comes from an input', () => {
    const texts = [symbol('s', 'var.a'), symbol('s', 'var.a.id'), doubtfulSymbol('', 'x'), arn];
    expect(texts.map((text) => parseSymbol(text)?.input)).toEqual([
      'whole',
      'field',
      'whole',
      undefined,
    ]);
  });

  test('is renamed in view of the text around it', () => {
    const renamed = renameSymbols(`${arn}/${arn}`, (_, { before, after }) =>
      before === '/' && after === undefined ? 'last' : 'first',
    );
    expect(renamed).toBe(`${symbol('live/prod', 'first')}/${symbol('live/prod', 'last')}`);
  });

  test('hides its own dots from a search', () =>
    expect(textBefore('.', `${arn}-1.example.com`)).toBe(`${arn}-1`));
});
