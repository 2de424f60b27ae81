export interface Listed {
  key: string;
  modified: Date;
}

/** Bytes under keys such as `results/3f9a….json`. A write appears whole or not at all. */
export interface Storage {
  get(key: string): Promise<Buffer | undefined>;
  has(key: string): Promise<boolean>;
  put(key: string, content: Uint8Array | string): Promise<void>;
  /** Stores a local file that may be too large for memory. */
  putFile(key: string, path: string): Promise<void>;
  /** Lends the content as a local file. */
  withFile<T>(key: string, use: (path: string) => Promise<T>): Promise<T>;
  /** The keys that start with `prefix`, in order. It lies in one folder, as in `results/` or `results/3f9a`. */
  list(prefix: string): AsyncIterable<Listed>;
  remove(key: string): Promise<void>;
  /** Removes a folder such as `batch-data/3f9a…`, with all that is below it. */
  removeFolder(folder: string): Promise<void>;
}

/** Whether a disk or a quota is full. It goes by the message, which is all that a recorded failure keeps. */
export function isOutOfSpace(error: unknown): boolean {
  return /^(?:ENOSPC|EDQUOT|EFBIG):/.test((error as { message?: string } | undefined)?.message ?? "");
}

export async function getJson<T>(storage: Storage, key: string): Promise<T | undefined> {
  const content = await storage.get(key);
  return content && (JSON.parse(content.toString()) as T);
}

export function putJson(storage: Storage, key: string, value: unknown): Promise<void> {
  return storage.put(key, JSON.stringify(value));
}
