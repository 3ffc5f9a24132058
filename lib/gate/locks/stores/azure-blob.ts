// Each apply has a blob, and holds a lease on it. Azure lets anybody delete a blob whose lease has
// ended, and nobody one whose lease still runs.
import { randomUUID } from 'node:crypto';
import { text as textOf } from 'node:stream/consumers';
import {
  type BlobItem,
  type BlockBlobClient,
  ContainerClient,
  type RestError,
} from '@azure/storage-blob';
import { SignInError, storageCredential } from '../../../fallback/runner/azure/storage-credential';
import type { SharedStoreProps, Store, Stored } from '../store';

const PREFIX = 'safe-order/';
/** The container may hold other blobs, such as state. */
const ENTRY = /^safe-order\/apply-[0-9a-f-]{36}$/;
const NOT_OURS = /^(BlobNotFound|Lease)/;

const REMEDIES: Readonly<Record<string, string>> = {
  ContainerNotFound: 'Create the container, or correct its name.',
  AuthorizationPermissionMismatch:
    'Grant the role Storage Blob Data Contributor on the container, or give the SAS the permissions rwdl.',
  AuthorizationFailure:
    "Check that the account's firewall admits this machine, and the SAS if the URL has one.",
  AuthenticationFailed: 'If the URL has a SAS, check that it is whole and has not expired.',
};

class Failure extends Error {
  readonly code: string;

  constructor(cause: unknown) {
    super(describe(cause as RestError));
    this.code = (cause as RestError).code ?? '';
  }
}

/** The client's own message may quote the request, with its signature. */
function describe(error: RestError): string {
  const { statusCode, name, message, code = name } = error;
  if (error instanceof SignInError) return message;
  if (name === 'AbortError') return 'The server did not answer in time.';
  if (!statusCode) return `The connection failed with ${code}.`;
  return `The server answered ${statusCode} ${code}. ${REMEDIES[code] ?? ''}`.trim();
}

export class AzureBlobStore implements Store {
  readonly leaseMs: number;
  private readonly container: ContainerClient;
  /** `etag` is absent after a write whose outcome is unknown. */
  private ours?: { readonly blob: BlockBlobClient; readonly leaseId: string; etag?: string };
  private downloaded = new Map<string, string>();

  constructor(private readonly props: SharedStoreProps) {
    const { url, leaseMs, requestTimeoutMs } = props;
    this.leaseMs = leaseMs;
    const credential = url.searchParams.has('sig')
      ? undefined
      : storageCredential(requestTimeoutMs);
    this.container = new ContainerClient(url.href, credential, { retryOptions: { maxTries: 1 } });
  }

  async enter(): Promise<void> {
    const blob = this.container.getBlockBlobClient(`${PREFIX}apply-${randomUUID()}`);
    const lease = blob.getBlobLeaseClient();
    const { etag } = await this.send((options) => blob.upload('', 0, options));
    await this.send((options) => lease.acquireLease(this.leaseMs / 1_000, options));
    this.ours = { blob, leaseId: lease.leaseId, etag };
  }

  renew(): Promise<boolean> {
    return this.whileOurs(({ blob, leaseId }) =>
      this.send((options) => blob.getBlobLeaseClient(leaseId).renewLease(options)),
    );
  }

  write(text: string): Promise<boolean> {
    return this.whileOurs(async (ours) => {
      const { blob, leaseId } = ours;
      // The ETag keeps out an older write that a broken connection delivers late.
      const ifMatch = ours.etag ?? (await this.send((options) => blob.getProperties(options))).etag;
      ours.etag = undefined;
      const conditions = { leaseId, ifMatch };
      const written = await this.send((options) =>
        blob.upload(text, Buffer.byteLength(text), { ...options, conditions }),
      );
      ours.etag = written.etag;
    });
  }

  async readOthers(): Promise<Stored[]> {
    const { blobs, now } = await this.send((options) => this.list(options));
    const downloaded = new Map<string, string>();
    const entries = blobs.map(async ({ name, properties }) => {
      const { etag, contentLength, leaseState, lastModified } = properties;
      const version = `${name} ${etag}`;
      const text =
        contentLength === 0 ? '' : (this.downloaded.get(version) ?? (await this.download(name)));
      downloaded.set(version, text);
      // A new blob has no lease for a moment.
      const isNew = leaseState === 'available' && now - lastModified.getTime() < this.leaseMs;
      return {
        id: name,
        text,
        isAlive: leaseState === 'leased' || leaseState === 'breaking' || isNew,
      };
    });
    const stored = await Promise.all(entries);
    this.downloaded = downloaded;
    return stored;
  }

  async evict(name: string): Promise<boolean> {
    try {
      await this.send((options) => this.container.getBlobClient(name).deleteIfExists(options));
      return true;
    } catch (error) {
      if ((error as Failure).code === 'LeaseIdMissing') return false;
      throw error;
    }
  }

  async leave(): Promise<void> {
    if (!this.ours) return;
    const { blob, leaseId } = this.ours;
    const wasLeased = await this.whileOurs(() =>
      this.send((options) => blob.delete({ ...options, conditions: { leaseId } })),
    );
    if (!wasLeased) await this.evict(blob.name);
  }

  private async list(options: Options): Promise<{ blobs: BlobItem[]; now: number }> {
    const blobs: BlobItem[] = [];
    let now = 0;
    for await (const page of this.container
      .listBlobsFlat({ ...options, prefix: PREFIX })
      .byPage()) {
      blobs.push(...page.segment.blobItems);
      now = page.date?.getTime() ?? 0;
    }
    const isOthers = ({ name }: BlobItem) => ENTRY.test(name) && name !== this.ours?.blob.name;
    return { blobs: blobs.filter(isOthers), now };
  }

  private async download(name: string): Promise<string> {
    try {
      return await this.send(async (options) => {
        const blob = await this.container.getBlobClient(name).download(0, undefined, options);
        return blob.readableStreamBody ? textOf(blob.readableStreamBody) : '';
      });
    } catch (error) {
      if ((error as Failure).code === 'BlobNotFound') return '';
      throw error;
    }
  }

  /** Returns false if our blob or its lease is gone. */
  private async whileOurs(
    work: (ours: NonNullable<AzureBlobStore['ours']>) => Promise<unknown>,
  ): Promise<boolean> {
    if (!this.ours) return false;
    try {
      await work(this.ours);
      return true;
    } catch (error) {
      if (NOT_OURS.test((error as Failure).code)) return false;
      throw error;
    }
  }

  private async send<T>(request: (options: Options) => Promise<T>): Promise<T> {
    try {
      return await request({ abortSignal: AbortSignal.timeout(this.props.requestTimeoutMs) });
    } catch (error) {
      throw new Failure(error);
    }
  }
}

interface Options {
  readonly abortSignal: AbortSignal;
}
