import type { Listening } from "@unchart/api";
import type { Configuration, Options } from "@unchart/pipeline";
import { configurationOf } from "../configuration.ts";

interface Places {
  metricsPort?: number | undefined;
  redis?: string | undefined;
  data: string;
  logLevel: string;
}

export interface ServingFlags extends Options, Places {
  port: number;
  host: string;
}

export interface Serving extends Places {
  configuration: Configuration;
  listening: Listening;
}

/** Here `--api-key` is the key that callers must show, and so is kept from the model's options. */
export function servingOf({
  port,
  metricsPort,
  host,
  apiKey,
  redis,
  data,
  logLevel,
  ...options
}: ServingFlags): Serving {
  return {
    configuration: configurationOf(options),
    listening: { host, port, apiKey },
    metricsPort,
    redis: redis ?? (process.env.REDIS_URL || undefined),
    data,
    logLevel,
  };
}
