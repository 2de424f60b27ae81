import { type ServingFlags, servingOf } from "../serve/flags.ts";
import { printable } from "../terminal.ts";
import type { Finding } from "./finding.ts";
import { checkReading } from "./reading.ts";
import { checkRedis } from "./redis.ts";
import { checkStorage } from "./storage.ts";

function describe({ subject, text, remedy }: Finding): string {
  const line = `${remedy ? "FAIL" : "ok  "}  ${subject}: ${printable(text)}\n`;
  return remedy ? `${line}      To mend it, ${remedy}.\n` : line;
}

/** Checks all that a server with these options would depend on. Gives the exit status. */
export async function doctor(flags: ServingFlags): Promise<number> {
  const { configuration, redis, data } = servingOf(flags);
  const checks = [checkRedis(redis, data), checkStorage(configuration.resources, data), checkReading(configuration)];
  let isSound = true;
  for (const check of checks) {
    for (const finding of await check) {
      process.stdout.write(describe(finding));
      isSound &&= !finding.remedy;
    }
  }
  return isSound ? 0 : 1;
}
