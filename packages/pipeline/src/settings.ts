import { availableParallelism } from "node:os";
import type { Rule } from "@unchart/consensus";
import { isLocal } from "@unchart/vlm";
import { z } from "zod";
import { UnchartError } from "./failure.ts";
import { namedModels, settingsUnder } from "./money/budget.ts";

const OPENAI_URL = "https://api.openai.com/v1";

const name = z.string().trim().min(1);
const share = z.number().min(0).max(1);
const url = z
  .url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" })
  .transform((text) => text.replace(/^([^?]*?)\/(?:chat\/completions\/?)?(?=\?|$)/, "$1"));
const price = z.object({ input: z.number().min(0), output: z.number().min(0) });

const optionsSchema = z.strictObject({
  model: z.union([name, z.array(name)]).default([]),
  baseUrl: url.default(OPENAI_URL),
  apiKey: z.string().trim().optional(),
  escalate: name.optional(),
  escalateBaseUrl: url.optional(),
  escalateApiKey: z.string().trim().optional(),
  ask: z.enum(["always", "doubtful"]).default("always"),
  guide: z.enum(["decode", "snap", "off"]).optional(),
  measure: z.boolean().default(true),
  temperature: z.number().min(0).max(2).default(0.7),
  maxTokens: z.int().min(1).default(16_384),
  maxSamples: z.int().min(1).max(200).default(20),
  patience: z.int().min(0).default(2),
  coverage: share.default(0.95),
  tolerance: share.default(0.01),
  minSupport: share.default(1 / 3),
  lookahead: z.int().min(0).default(1),
  price: z.record(z.string(), price).default({}),
  concurrency: z.int().min(1).default(16),
  timeout: z.number().positive().max(86_400).default(600),
  maxCalls: z.int().min(0).optional(),
  maxDollars: z.number().min(0).optional(),
  requestsPerMinute: z.number().positive().optional(),
  password: z.string().optional(),
  processes: z.int().min(1).default(availableParallelism),
  pageTimeout: z.number().positive().max(86_400).default(120),
  pageMemory: z.number().positive().default(3072),
  storage: z
    .string()
    .regex(/^s3:\/\/[^/]+/, "must be like s3://bucket/prefix")
    .optional(),
  s3Endpoint: z.url({ protocol: /^https?$/ }).optional(),
  allowSource: z.array(name).default([]),
  allowAddress: z
    .array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], "must be an IP address or a CIDR range"))
    .default([]),
  webhookSecret: z
    .string()
    .regex(/^whsec_[A-Za-z0-9+/]{32,}={0,2}$/, "must be whsec_ and 24 bytes or more in base64")
    .optional(),
  retention: z.number().positive().optional(),
});

/** What callers may set. The command's options have the same names. */
export type Options = z.input<typeof optionsSchema>;

/** All that shapes a result. It travels with a chart through Redis, so it holds no secret. */
export interface Settings extends Rule {
  measure: boolean;
  /** How a reply is held to the printed text. Unset, a local model decodes under it and a server's reply is snapped. */
  guide?: Options["guide"];
  temperature: number;
  maxTokens: number;
  /** Dollars for a million tokens, by model. */
  price: Record<string, { input: number; output: number }>;
}

/** What one process needs to do its work, which other processes need not share. */
export type Resources = Omit<z.output<typeof optionsSchema>, keyof Settings | "model">;

export interface Configuration {
  settings: Settings;
  resources: Resources;
}

function refuse(message: string): never {
  throw new UnchartError("bad-usage", message);
}

/** Checks the options and fills in the defaults. `spell` gives an option's name as the caller wrote it. */
export function configure(options: Options, spell = (option: string): string => option): Configuration {
  const { data, error } = optionsSchema.safeParse({
    ...options,
    baseUrl: options.baseUrl ?? (process.env.OPENAI_BASE_URL || undefined),
    apiKey: options.apiKey ?? process.env.OPENAI_API_KEY,
  });
  if (error) {
    const describe = ({ path: [option], message }: z.core.$ZodIssue): string =>
      option === undefined ? message : `${spell(String(option))}: ${message}`;
    refuse(error.issues.map(describe).join("; "));
  }
  const { model, escalate, ask, guide, measure, temperature, maxTokens, price, ...rest } = data;
  const { maxSamples, patience, coverage, tolerance, minSupport, lookahead, ...resources } = rest;
  const models = [...new Set([model].flat())];
  if (!measure && models.length === 0) refuse(`with measuring off, nothing reads the chart: give ${spell("model")}`);
  if (escalate && models.length === 0) refuse(`${spell("escalate")} needs a first model: give ${spell("model")}`);
  if (escalate && models.includes(escalate))
    refuse(`${spell("escalate")} must name another model than ${spell("model")}`);
  const rule = { models, escalate, ask, maxSamples, patience, coverage, tolerance, minSupport, lookahead };
  return { settings: settingsUnder(resources, { ...rule, guide, measure, temperature, maxTokens, price }), resources };
}

/** Fails early in a process that would call OpenAI with no key. */
export function requireKey({ settings, resources }: Configuration): void {
  const sharingServer = resources.escalateBaseUrl ? settings.models : namedModels(settings);
  if (!sharingServer.every(isLocal) && resources.baseUrl === OPENAI_URL && !resources.apiKey) {
    refuse("set OPENAI_API_KEY, or give the base URL of the server that runs the model");
  }
}

/** A process that was given neither a model nor a server must not send anyone's chart to the default provider. */
export function requireServer({ settings, resources }: Configuration, model: string): void {
  if (settings.models.length === 0 && resources.baseUrl === OPENAI_URL && !isLocal(model)) {
    refuse(`the API asks for model "${model}", but this sampler was started with no --model or --base-url`);
  }
}
