/** What a question allows its reply. */
export interface OutputLimit {
  maxTokens: number;
  /** True when a budget may rest on `maxTokens`, so that no call may go without a cap. */
  needsCap?: boolean;
}

/** The optional parameters that one model accepts, learnt from its refusals. */
export interface Dialect {
  temperature: boolean;
  stream: boolean;
  streamOptions: boolean;
  outputCap: "max_tokens" | "max_completion_tokens" | undefined;
  /** The highest cap on output that the server has room for. */
  mostTokens: number;
}

export const FULL_DIALECT: Dialect = {
  temperature: true,
  stream: true,
  streamOptions: true,
  // Ollama knows only max_tokens, and ignores the other silently; those that want the other say so.
  outputCap: "max_tokens",
  mostTokens: Infinity,
};

// Servers state the room that is left in too many ways to parse, and a refusal is free, so the cap steps down to it.
const CAP_STEP = 3 / 4;
const LOWEST_CAP = 256;

const NAMES_CAP = /max_(?:completion_|output_|new_)?tokens/i;
const OUT_OF_RANGE = /too (?:large|big|high)|exceed|at most|less than|maximum|range|[<>]=? ?\d/i;
const NO_ROOM = /context (?:length|window|size|limit)|request too large.*tokens per/i;

export function capFor({ maxTokens }: OutputLimit, { mostTokens }: Dialect): number {
  return Math.min(maxTokens, mostTokens);
}

function withLowerCap(dialect: Dialect, limit: OutputLimit): Dialect | undefined {
  const mostTokens = Math.floor(capFor(limit, dialect) * CAP_STEP);
  return mostTokens >= LOWEST_CAP ? { ...dialect, mostTokens } : undefined;
}

function withOtherCap(dialect: Dialect, { needsCap }: OutputLimit): Dialect | undefined {
  if (dialect.outputCap === "max_tokens") return { ...dialect, outputCap: "max_completion_tokens" };
  return needsCap ? undefined : { ...dialect, outputCap: undefined };
}

/** The dialect that meets the server's complaint, or `undefined` if none would. */
export function narrowDialect(dialect: Dialect, limit: OutputLimit, complaint: string): Dialect | undefined {
  if (dialect.temperature && /temperature/i.test(complaint)) return { ...dialect, temperature: false };
  if (dialect.streamOptions && /stream_options|include_usage/.test(complaint))
    return { ...dialect, streamOptions: false };
  if (dialect.stream && /\bstream(?:ing)?\b/i.test(complaint))
    return { ...dialect, stream: false, streamOptions: false };
  if (!dialect.outputCap) return undefined;
  const namesCap = NAMES_CAP.test(complaint);
  if (NO_ROOM.test(complaint) || (namesCap && OUT_OF_RANGE.test(complaint))) return withLowerCap(dialect, limit);
  return namesCap ? withOtherCap(dialect, limit) : undefined;
}
