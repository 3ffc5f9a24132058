import { describeOn, ENGINE_NAMES } from '../../support/e2e';
import { Items } from '../../support/gate/items';
import { LabelService, labelWorkspace } from '../../support/gate/labels';
import { processesOf } from '../../support/gate/running';
import { whyNoGateTools } from '../../support/gate/tools';

/** `describeE2e`, for tests that need the gate's further programs too. */
export function describeWithTools(title, body, engine?) {
  describeOn(engine, title, () => body(engine), whyNoGateTools);
}

export function describeEachWithTools(title, body) {
  for (const engine of ENGINE_NAMES) describeWithTools(`${title} (${engine})`, body, engine);
}

const cleanups = [];
afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())));

/** A label service and a gated workspace on it, which last until the test file ends. */
export async function site(options, existing?) {
  const service = existing ?? (await LabelService.start());
  const workspace = await labelWorkspace(service, options);
  cleanups.push(async () => {
    service.close();
    // A control leaves its provider behind.
    for (const { pid, role } of processesOf(workspace)) {
      if (role === 'provider') process.kill(pid, 'SIGKILL');
    }
    await workspace.dispose();
  });
  return { service, workspace };
}

/** Keeps open the writes that meet a condition, until the function that it returns is called. */
export function hold(service, condition = (request) => Boolean(request)) {
  const { handle } = service;
  let release;
  const released = new Promise((resolve) => (release = resolve));
  service.handle = (request) =>
    request.method !== 'GET' && condition(request) ? released : handle(request);
  return () => {
    service.handle = handle;
    release();
  };
}

export const APPLY = ['apply', '-auto-approve'];

/** An item service with a gated workspace, which last until the test file ends. */
export async function itemSite(files, options = {}) {
  const items = await Items.start(options);
  cleanups.push(() => items.close());
  await items.declare(typeof files === 'function' ? files(items) : files);
  return { items, workspace: items.workspace };
}

/** Keeps open the writes to an item service that meet a condition, until the result is called. */
export function holdItems(items, condition = (call) => Boolean(call)) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  items.onCall = (call) => call.operation !== 'read' && condition(call) && released;
  return release;
}
