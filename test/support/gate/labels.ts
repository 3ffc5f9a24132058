// A small service for the real GitLab provider, on which a test can hold, refuse and watch each write.
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Workspace } from '../terraform/workspace';
import type { WorkspaceOptions } from '../terraform/workspace';
import { initialize, sourceOf } from './tools';

export const BUSY = 'ProjectIsBusy';
export const LABEL = 'gitlab_project_label';
export const TAKE_TURNS = { id: 'labels', takesTurns: { [LABEL]: ['project'] } };

export interface LabelRequest {
  readonly method: string;
  readonly project: string;
  readonly name: string;
  readonly token: string;
  readonly start: number;
  end: number;
  /** The error that it was answered with. */
  refusal?: string;
}

/** A project takes one write at a time, and refuses the rest. */
export class LabelService {
  readonly requests: LabelRequest[] = [];
  /** By `project/name`. */
  readonly labels = new Map<string, object>();
  /** Runs while a request is open. A text that it returns refuses the request. */
  handle: (request: LabelRequest) => unknown = ({ method }) => method === 'GET' || sleep(100);
  private readonly server = createServer((request, response) => {
    void this.receive(request).then(([status, body]) => {
      response.writeHead(status, { 'Content-Type': 'application/json' });
      response.end(JSON.stringify(body));
    });
  });

  static async start(): Promise<LabelService> {
    const service = new LabelService();
    await once(service.server.listen(0, '127.0.0.1'), 'listening');
    return service;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/api/v4/`;
  }

  get writes(): LabelRequest[] {
    return this.requests.filter(({ method }) => method !== 'GET');
  }

  get refused(): LabelRequest[] {
    return this.requests.filter(({ refusal }) => refusal);
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async receive(incoming: IncomingMessage): Promise<[number, object]> {
    const { method = '', headers } = incoming;
    const url = new URL(incoming.url ?? '', this.url);
    const [, project, named] = /projects\/([^/]+)\/labels\/?(.*)/.exec(url.pathname) ?? [];
    const body = JSON.parse((await text(incoming)) || '{}');
    if (!project) return [200, {}];

    const name = named || body.name || url.searchParams.get('name');
    const token = String(headers['private-token'] ?? headers.authorization?.split(' ')[1]);
    const isBusy = this.writes.some((write) => write.project === project && write.end === Infinity);
    const request: LabelRequest = { method, project, name, token, start: now(), end: Infinity };
    this.requests.push(request);
    const verdict = method !== 'GET' && isBusy ? BUSY : await this.handle(request);
    request.end = now();
    if (typeof verdict === 'string') return [409, { message: (request.refusal = verdict) }];

    const key = `${project}/${name}`;
    if (method === 'POST' && this.labels.has(key)) return [409, { message: 'Label exists' }];
    if (method !== 'POST' && !this.labels.has(key)) return [404, { message: '404 Not found' }];
    const label = { id: 1, description: '', ...this.labels.get(key), ...body, name };
    if (method === 'DELETE') this.labels.delete(key);
    else this.labels.set(key, label);
    return [200, label];
  }
}

const now = () => performance.now();

/** The provider, and a label for each `project/name`. */
export function labelsIn(service: LabelService, keys: readonly string[], more = ''): string {
  return `
terraform {
  required_providers {
    gitlab = { source = "${sourceOf('gitlab')}" }
  }
}

provider "gitlab" {
  base_url = "${service.url}"
  token    = "default"
}

resource "${LABEL}" "each" {
  for_each = toset(${JSON.stringify(keys)})
  project  = dirname(each.key)
  name     = basename(each.key)
  color    = "#336699"
}
${more}`;
}

/** `a/1` to `a/3` for `keysOf(['a'], 3)`. */
export function keysOf(projects: readonly string[], count: number): string[] {
  return projects.flatMap((project) =>
    Array.from({ length: count }, (_, index) => `${project}/${index + 1}`),
  );
}

export interface LabelOptions extends WorkspaceOptions {
  readonly keys: readonly string[];
  /** @default labels take turns on their project */
  readonly settings?: object;
  /** Further HCL. */
  readonly more?: string;
}

/** An initialized workspace that runs through the gate. */
export async function labelWorkspace(
  service: LabelService,
  { keys, settings = { rules: [TAKE_TURNS] }, more, ...options }: LabelOptions,
): Promise<Workspace> {
  const workspace = new Workspace({ gated: true, ...options });
  workspace.write({ 'main.tf': labelsIn(service, keys, more), 'safe-order.json': settings });
  await initialize(workspace);
  return workspace;
}

/** The `project/name` of each label in the state. */
export function recorded(workspace: Workspace): string[] {
  const isWritten = statSync(workspace.stateFile, { throwIfNoEntry: false })?.size;
  const { resources = [] } = isWritten ? workspace.state() : {};
  return resources
    .filter(({ type }: { type: string }) => type === LABEL)
    .flatMap(({ instances }: { instances: object[] }) => instances)
    .map(
      ({ attributes }: { attributes: LabelRequest }) => `${attributes.project}/${attributes.name}`,
    )
    .sort();
}
