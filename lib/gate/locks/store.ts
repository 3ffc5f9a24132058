/** Another apply's entry, as the store has it. */
export interface Stored {
  readonly id: string;
  /** Empty until the apply first writes it. */
  readonly text: string;
  readonly isAlive: boolean;
}

/**
 * Where applies find each other. Each has one entry, which only it writes and which all others read.
 * A read must see every write that has finished. A call that throws may still take effect later,
 * but never after a newer write.
 */
export interface Store {
  /** An entry dies if it is not renewed within this time. Absent: it dies with its process. */
  readonly leaseMs?: number;
  /** Makes a new, empty entry ours. */
  enter(): Promise<void>;
  /** Returns false if our entry has been evicted. */
  renew(): Promise<boolean>;
  /** Returns false if our entry has been evicted. */
  write(text: string): Promise<boolean>;
  readOthers(): Promise<Stored[]>;
  /** Removes a dead entry for good. Returns false if it has come back to life. */
  evict(id: string): Promise<boolean>;
  /** Removes our entry, if we have one, and disconnects. */
  leave(): Promise<void>;
}

/** What a store on another machine is opened with. Its errors' messages hold no secret. */
export interface SharedStoreProps {
  readonly url: URL;
  readonly leaseMs: number;
  readonly requestTimeoutMs: number;
}
