// Each apply has a row, and holds an advisory lock on the row's ID for as long as it is connected.
// A closed connection may only be a fault of the network, so the row outlives it by half a lease.
import { randomBytes } from 'node:crypto';
import { Client, type QueryResult } from 'pg';
import type { SharedStoreProps, Store, Stored } from '../store';
import { connectionTo } from './postgres-tls';

const TABLE = 'safe_order_applies';
/** The lock keeps two first applies from creating the table at once. */
const CREATE_TABLE = `
  select pg_advisory_xact_lock(hashtext('${TABLE}'), 0);
  create table if not exists ${TABLE} (
    id bigint primary key,
    entry text not null default '',
    version bigint not null default 0,
    renewed_at timestamptz not null default now()
  )`;
/** $1 is the lease. Behind a proxy the session of a vanished machine stays open, hence the first case. */
const IS_ALIVE = `case
  when renewed_at < now() - $1::interval then false
  when renewed_at < now() - $1::interval / 2 then not pg_try_advisory_xact_lock(id)
  else true end`;

const UNDEFINED_TABLE = '42P01';
const REMEDIES: Readonly<Record<string, string>> = {
  '28P01': 'Check the password in PGPASSWORD or in the URL.',
  '28000': 'Check the user, the database and sslmode.',
  '42501': `The role must be able to create the table ${TABLE}, or to read and write it.`,
  '25006': 'Name the primary server, not a replica.',
};
const UNTRUSTED = /SELF_SIGNED_CERT|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/;
const NAME_THE_AUTHORITY =
  "Name the certificate of the server's authority in sslrootcert or PGSSLROOTCERT.";
/** The client gives this error no code. */
const NO_TLS = 'The server does not support SSL connections';

class Failure extends Error {
  readonly code: string;

  constructor(cause: unknown) {
    const { message, code = '' } = cause as NodeJS.ErrnoException;
    // The client's words for a server that asks for a password when there is none.
    const isUnset = message.includes('client password must be');
    const problem = isUnset ? 'The server asks for a password' : message || code;
    const remedy = UNTRUSTED.test(code) ? NAME_THE_AUTHORITY : REMEDIES[isUnset ? '28P01' : code];
    super(`${problem}. ${remedy ?? ''}`.trim());
    this.code = code;
  }
}

export class PostgresStore implements Store {
  readonly leaseMs: number;
  private id?: string;
  private version = 0;
  private lacksTls = false;
  private session?: { client: Client; isReady: Promise<unknown> };

  constructor(private readonly props: SharedStoreProps) {
    this.leaseMs = props.leaseMs;
  }

  async enter(): Promise<void> {
    this.disconnect();
    this.id = (randomBytes(8).readBigUInt64BE() >> 1n).toString();
    const insert = () => this.query(`insert into ${TABLE} (id) values ($1)`, [this.id]);
    await insert().catch(async (error: unknown) => {
      if ((error as Failure).code !== UNDEFINED_TABLE) throw error;
      await this.query(CREATE_TABLE);
      await insert();
    });
  }

  async renew(): Promise<boolean> {
    const sql = `update ${TABLE} set renewed_at = now() where id = $1`;
    return (await this.query(sql, [this.id])).rowCount === 1;
  }

  async write(text: string): Promise<boolean> {
    // The version keeps out an older write that a broken connection delivers late.
    const sql = `update ${TABLE} set entry = $2, version = $3 where id = $1 and version < $3`;
    return (await this.query(sql, [this.id, text, ++this.version])).rowCount === 1;
  }

  async readOthers(): Promise<Stored[]> {
    const sql = `select id::text, entry as text, ${IS_ALIVE} as "isAlive"
      from ${TABLE} where id is distinct from $2`;
    try {
      return (await this.query(sql, [this.lease, this.id])).rows as Stored[];
    } catch (error) {
      // `status` may come before the first apply.
      if (!this.id && (error as Failure).code === UNDEFINED_TABLE) return [];
      throw error;
    }
  }

  async evict(id: string): Promise<boolean> {
    const sql = `delete from ${TABLE} where id = $2 and not ${IS_ALIVE}`;
    return (await this.query(sql, [this.lease, id])).rowCount === 1;
  }

  async leave(): Promise<void> {
    try {
      if (this.id && this.session)
        await this.query(`delete from ${TABLE} where id = $1`, [this.id]);
    } finally {
      this.disconnect();
    }
  }

  private get lease(): string {
    return `${this.leaseMs} milliseconds`;
  }

  private async query(sql: string, values?: unknown[]): Promise<QueryResult> {
    try {
      const session = (this.session ??= this.connect());
      // A connection takes one query at a time.
      const result = session.isReady.then(() => session.client.query(sql, values));
      session.isReady = result;
      return await result;
    } catch (error) {
      this.disconnect();
      const isFirstRefusal = (error as Error).message === NO_TLS && !this.lacksTls;
      this.lacksTls ||= isFirstRefusal;
      if (isFirstRefusal) return this.query(sql, values);
      throw new Failure(error);
    }
  }

  private connect(): NonNullable<PostgresStore['session']> {
    const { url, plainUrl = url } = connectionTo(this.props.url, process.env);
    const client = new Client({
      connectionString: this.lacksTls ? plainUrl : url,
      fallback_application_name: 'safe-order',
      connectionTimeoutMillis: this.props.requestTimeoutMs,
      query_timeout: this.props.requestTimeoutMs,
    });
    client.on('error', () => {
      if (this.session?.client === client) this.disconnect();
    });
    // Shared, since our own earlier session may still have it.
    const lock = () => client.query('select pg_advisory_lock_shared($1::bigint)', [this.id]);
    return { client, isReady: client.connect().then(lock) };
  }

  private disconnect(): void {
    void this.session?.client.end();
    this.session = undefined;
  }
}
