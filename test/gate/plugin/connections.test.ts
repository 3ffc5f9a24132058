import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { createConnection } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { Caller, framed, NOTHING, send, STATUS, success } from '../../../lib/gate/plugin/grpc';
import { dial, parseHandshake } from '../../../lib/gate/plugin/handshake';
import { ProviderInstance } from '../../../lib/gate/plugin/provider-instance';
import { PluginServer } from '../../../lib/gate/plugin/server';

const folder = mkdtempSync(join(tmpdir(), 'safe-order-'));
afterAll(() => rmSync(folder, { recursive: true }));
const callOf = (path) => ({ path, body: framed(NOTHING) });

test('the standing streams stay open, without which an engine drops an idle connection', async () => {
  const [server, path] = [new PluginServer(), join(folder, 'plain')];
  await server.listen(path, () => ({ receive: (_, caller) => caller.answer(success(NOTHING)) }));
  const session = connect('http://localhost', { createConnection: () => createConnection(path) });
  const ended = [];
  const calls = [
    '/plugin.GRPCBroker/StartStream',
    '/plugin.GRPCStdio/StreamStdio',
    '/tfplugin5.Provider/GetSchema',
  ].map((method) => send(session, callOf(method)).then(() => ended.push(method)));
  await calls[2];
  await new Promise((resolve) => session.ping(resolve));
  expect(ended).toEqual(['/tfplugin5.Provider/GetSchema']);
  session.destroy();
  server.close();
});

test.each([
  ['ApplyResourceChange', STATUS.unavailable],
  ['PlanResourceChange', STATUS.unavailable],
  ['ReadDataSource', STATUS.unavailable],
  ['ValidateResourceConfig', STATUS.ok],
])('%s on a connection that was never configured has the status %i', async (method, status) => {
  const instance = new ProviderInstance({ shared: () => ({}) } as never);
  const call = callOf(`/tfplugin6.Provider/${method}`);
  expect(await instance.withProcess(call, 0, async () => success(NOTHING))).toMatchObject({
    status,
  });
});

test.each(['unix', 'tcp'])(
  'a provider may serve TLS over %s, with the certificate that it names',
  async (network) => {
    const certificate = () =>
      generate([{ name: 'commonName', value: 'localhost' }], {
        keyType: 'ec',
        algorithm: 'sha256',
      });
    const [own, other] = [await certificate(), await certificate()];
    const server = createSecureServer({ key: own.private, cert: own.cert }).on('stream', (stream) =>
      new Caller(stream.resume()).answer(success(NOTHING)),
    );
    await once(
      server.listen(
        network === 'tcp' ? { host: '127.0.0.1', port: 0 } : { path: join(folder, 'tls') },
      ),
      'listening',
    );
    const bound = server.address();
    const address = typeof bound === 'string' ? bound : `127.0.0.1:${bound.port}`;

    const statusWith = async ({ cert }) => {
      const named = new X509Certificate(cert).raw.toString('base64').replace(/=+$/, '');
      const handshake = parseHandshake(`1|6|${network}|${address}|grpc|${named}`);
      const session = connect('http://localhost', { createConnection: () => dial(handshake) }).on(
        'error',
        () => undefined,
      );
      const { status } = await send(session, callOf('/tfplugin6.Provider/GetProviderSchema'));
      session.destroy();
      return status;
    };
    expect([await statusWith(own), await statusWith(other)]).toEqual([
      STATUS.ok,
      STATUS.unavailable,
    ]);
    server.close();
  },
);
