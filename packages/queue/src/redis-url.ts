import { UnchartError } from "@unchart/pipeline";
import type { RedisOptions } from "ioredis";

const SENTINEL_PORT = 26379;
const SENTINEL_TIMEOUT_MS = 2000;
const SENTINEL_FORM = "redis+sentinel://[USER:PASSWORD@]HOST[:PORT][,HOST[:PORT]]/NAME[/DATABASE]";

/** ioredis reads every other address by itself. */
export function isSentinelUrl(url: string): boolean {
  return /^rediss?\+sentinel:/i.test(url);
}

export function sentinelOptions(url: string): RedisOptions {
  // A URL has one host, so the list of them is cut out first.
  const [, start, hosts = "", rest] = /^([^/]+\/\/(?:[^/]*@)?)([^/]+)(\/.+)$/.exec(url) ?? [];
  const addresses = hosts.split(",").map((host) => URL.parse(`${start}${host}${rest}`));
  const [, name, database = "0"] = /^\/([^/]+)(?:\/(\d+))?\/?$/.exec(addresses[0]?.pathname ?? "") ?? [];
  if (!name || !addresses.every((address) => address !== null))
    throw new UnchartError("bad-usage", `the address of a Sentinel is ${SENTINEL_FORM}`);
  const { protocol, username, password, searchParams } = addresses[0]!;
  return {
    sentinels: addresses.map(({ hostname, port }) => ({
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port || SENTINEL_PORT),
    })),
    name: decodeURIComponent(name),
    db: Number(database),
    username: decodeURIComponent(username),
    password: decodeURIComponent(password),
    sentinelUsername: searchParams.get("sentinelUsername") ?? undefined,
    sentinelPassword: searchParams.get("sentinelPassword") ?? undefined,
    sentinelCommandTimeout: SENTINEL_TIMEOUT_MS,
    // Leaves the old primary as soon as the Sentinels announce a new one.
    failoverDetector: true,
    ...(protocol.startsWith("rediss") && { tls: {}, sentinelTLS: {}, enableTLSForSentinelMode: true }),
  };
}
