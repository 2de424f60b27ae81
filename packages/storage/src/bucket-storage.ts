import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import pMap from "p-map";
import type { Bucket } from "./bucket.ts";
import { withScratch } from "./folder.ts";
import type { Storage } from "./storage.ts";

const REMOVALS_AT_ONCE = 32;

/** `root` is empty or ends in a slash. */
export function bucketStorage(bucket: Bucket, root: string): Storage {
  return {
    async get(key) {
      const content = await bucket.read(root + key);
      return content && buffer(content);
    },
    has: (key) => bucket.has(root + key),
    put: (key, content) => bucket.write(root + key, content),
    putFile: (key, path) => bucket.write(root + key, createReadStream(path)),
    withFile: (key, use) =>
      withScratch(async (folder) => {
        const content = await bucket.read(root + key);
        if (!content) throw new Error(`${key} is not in storage`);
        const path = join(folder, "file");
        await pipeline(content, createWriteStream(path));
        return use(path);
      }),
    async *list(prefix) {
      for await (const { key, modified } of bucket.list(root + prefix)) yield { key: key.slice(root.length), modified };
    },
    remove: (key) => bucket.remove(root + key),
    async removeFolder(folder) {
      await pMap(bucket.list(`${root}${folder}/`), ({ key }) => bucket.remove(key), { concurrency: REMOVALS_AT_ONCE });
    },
  };
}
