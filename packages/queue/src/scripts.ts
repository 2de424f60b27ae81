import { readFileSync } from "node:fs";
import type { Redis } from "ioredis";

export type Argument = string | number;

/** Redis has no `require`, so each module is written in where it is required, as a function that runs once. */
function sourceOf(name: string): string {
  return readFileSync(new URL(`./lua/${name}.lua`, import.meta.url), "utf8").replace(
    /\brequire\("([\w-]+)"\)/g,
    (_, module: string) => `(function()\n${sourceOf(`modules/${module}`)}end)()`,
  );
}

/** Runs `lua/NAME.lua` as one atomic step. ioredis sends its text once for each connection. */
export function runScript<T = void>(redis: Redis, name: string, keys: string[], ...values: Argument[]): Promise<T> {
  if (!Reflect.has(redis, name)) redis.defineCommand(name, { lua: sourceOf(name) });
  const command = Reflect.get(redis, name) as (...parts: Argument[]) => Promise<T>;
  return command.call(redis, keys.length, ...keys, ...values);
}
