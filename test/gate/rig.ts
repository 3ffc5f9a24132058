// The gate's dispatcher between a test, which plays the engine, and a provider in the same process.
import { encode } from '@msgpack/msgpack';
import { Dispatcher } from '../../lib/gate/dispatcher';
import { Journal } from '../../lib/gate/journal';
import { stateIn } from '../../lib/gate/plugin/change-messages';
import { framed, messageOf, methodOf, success } from '../../lib/gate/plugin/grpc';
import { errorsIn } from '../../lib/gate/plugin/messages';
import { Rulebook } from '../../lib/gate/schedule/rulebook';
import { catalogue } from '../../lib/providers';
import { parseSettings } from '../../lib/sources/settings';
import { SourceFile } from '../../lib/terraform/syntax/source-file';
import { Plugin } from '../support/gate/own-provider/protocol';
import { message } from '../support/gate/own-provider/schema';
import { UNKNOWN } from './requests';

const noNeighbours = () => ({
  failed: new AbortController().signal,
  isCertain: true,
  request({ onTurn }) {
    queueMicrotask(onTurn);
    return () => undefined;
  },
});

const pack = (values) => message({ 1: encode(values) });

/** @param resources has the provider's functions by type, as for `OwnProvider`. */
export function rig(
  resources,
  { settings = {}, plan = undefined, provider = {}, env = {}, rules = catalogue, ...props } = {},
) {
  const own = parseSettings(new SourceFile('safe-order.json', JSON.stringify(settings)));
  const lines = [];
  const source = { known: plan, load: async () => plan };
  const say = (line, verbatim = []) => lines.push(line, ...verbatim);
  const journal = new Journal({ say, showsNames: false, plan: source, runFolder: '' });
  const dispatcher = new Dispatcher({
    ...own,
    retryForMs: own.retryForMs ?? 60_000,
    slots: 100,
    engineSlots: Infinity,
    rulebook: new Rulebook(rules.with(own.rules), plan?.estate.providerVersions ?? {}, 1),
    plan: source,
    source: () => undefined,
    neighbours: noNeighbours(),
    isEngineAtWork: () => false,
    journal,
    ...props,
  });

  const { methods } = new Plugin({ name: 'own', resources }, env);
  methods.Configure(message({ 2: pack(provider) }));
  const process = { call: async (call) => success(await methods[methodOf(call)](messageOf(call))) };
  const instance = {
    id: 'default',
    settings: new Map(Object.entries(provider)),
    pool: { env },
    withProcess: (_call, _lane, use) => use(process),
  };

  async function send(type, prior, config, { kept = '', via = instance } = {}) {
    const planned = config && { id: prior?.id ?? UNKNOWN, ...config };
    const body = framed(
      message({ 1: type, 2: pack(prior), 3: pack(planned), 4: pack(config), 5: kept }),
    );
    let reply;
    const caller = { answer: async (given) => void (reply = given) };
    await dispatcher.serve(via, { path: '/tfplugin5.Provider/ApplyResourceChange', body }, caller);
    const errors = errorsIn(reply).map(({ summary }) => summary);
    return { reply, errors, id: stateIn(reply)?.get('id') };
  }

  return {
    dispatcher,
    instance,
    send,
    create: (type, values) => send(type, null, values),
    update: (type, values) => send(type, { id: 'one', ...values }, { ...values, changed: 'yes' }),
    remove: (type, state) => send(type, state, null),
    /** All that the gate has printed, with its summary. */
    async output() {
      await journal.summarize();
      return lines.join('\n');
    },
  };
}

/** A resource type whose writes fail with these errors, in turn, and then pass. */
export function failing(...errors) {
  const type = {
    writes: 0,
    create() {
      const error = errors[type.writes++];
      if (error) throw typeof error === 'string' ? new Error(error) : error;
      return { id: `made-${type.writes}` };
    },
    update: () => type.create(),
    delete: () => type.create(),
  };
  return type;
}
