import { readdirSync } from "node:fs";
import { join, relative } from "node:path";

/** The stored files, by their paths below the data folder. Probes come and go, and hold nothing. */
export function filesIn(data) {
  return readdirSync(data, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(data, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith("health"))
    .sort();
}

/** Every key and value, as one text. */
export async function textIn(redis) {
  const readers = {
    string: (key) => redis.get(key),
    hash: (key) => redis.hgetall(key),
    list: (key) => redis.lrange(key, 0, -1),
    set: (key) => redis.smembers(key),
    zset: (key) => redis.zrange(key, 0, -1),
    stream: (key) => redis.xrange(key, "-", "+"),
  };
  const read = async (key) => [key, await readers[await redis.type(key)]?.(key)];
  return JSON.stringify(await Promise.all((await redis.keys("*")).map(read)));
}
