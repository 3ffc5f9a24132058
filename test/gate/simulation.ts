// Applies an estate through the gate as an engine would, with a provider whose writes last until
// the simulation ends them.
import { setImmediate as tick } from 'node:timers/promises';
import { isMap, isTuple, spellingOf, Unknown } from '../../lib/terraform/values';
import { rig } from './rig';

/** In a request every value is known. What only an apply can tell becomes a text of its own. */
function known(value) {
  if (value instanceof Unknown) return spellingOf(value).replace(/[«»]/g, '');
  if (isTuple(value)) return value.map(known);
  if (isMap(value)) return Object.fromEntries([...value].map(([key, item]) => [key, known(item)]));
  return value ?? null;
}

const settle = async () => {
  for (let count = 0; count < 3; count++) await tick();
};

/**
 * Returns when each change has started and ended, by address, on a clock that counts events.
 * @param arrival ranks the changes that the engine could send, and `finish` those that run.
 */
export async function simulate(source, { action = 'create', arrival, finish, ...options }) {
  const planned = new Map(
    source
      .instances('*')
      .map((each) => [each.address, Object.create(each, { action: { value: action } })]),
  );
  const plan = {
    estate: {
      ...source,
      instances: (type) => source.instances(type).map((each) => planned.get(each.address) ?? each),
    },
    isReplaced: () => false,
    candidatesFor: ({ states }) => [planned.get(states[0].get('address'))],
    conceal: (text) => text,
    isPublic: () => true,
  };

  let clock = 0;
  const spans = new Map();
  const running = new Map();
  const write = async ({ address }) => {
    const start = clock++;
    await new Promise((end) => running.set(planned.get(address), end));
    spans.set(address, { start, end: clock++ });
    return {};
  };
  const types = [...planned.values()].map(({ type }) => [type, { create: write, delete: write }]);
  const gate = rig(Object.fromEntries(types), { plan, ...options });

  const unsent = new Set(planned.values());
  const answered = new Set();
  const isReady = (one) =>
    [...planned.values()].every(
      (other) =>
        other.node === one.node || answered.has(other) || !source.order.path(one.node, other.node),
    );
  const send = (instance) => {
    const values = Object.fromEntries(
      [...instance.names()].map((name) => [name, known(instance.argument(name))]),
    );
    const state = { ...values, address: instance.address };
    const via = {
      ...gate.instance,
      id: instance.provider,
      settings: { get: (name) => instance.setting(name) },
    };
    unsent.delete(instance);
    const [prior, config] = action === 'delete' ? [state, null] : [null, state];
    void gate.send(instance.type, prior, config, { via }).then(() => answered.add(instance));
  };
  const first = (instances, rank) => [...instances].sort((a, b) => rank(a) - rank(b)).at(0);

  while (answered.size < planned.size) {
    const next = first([...unsent].filter(isReady), arrival);
    const done = next ? undefined : first(running.keys(), finish);
    if (next) send(next);
    else if (!done) throw new Error(`The apply is stuck:\n${await gate.output()}`);
    running.get(done)?.();
    running.delete(done);
    await settle();
  }
  return spans;
}
