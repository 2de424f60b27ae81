import type { Usage } from "@unchart/table";

/** What a server says that a call used. The costs are OpenRouter's. */
export interface StatedUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  cost?: number | null;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number | null } | null;
}

/** With the user's own provider key, `cost` is only OpenRouter's fee, and the provider bills the rest. */
function dollarsOf({ cost, is_byok, cost_details }: StatedUsage): number | undefined {
  const upstream = is_byok ? cost_details?.upstream_inference_cost : 0;
  return typeof cost === "number" && typeof upstream === "number" ? cost + upstream : undefined;
}

export function usageOf(stated: StatedUsage): Usage {
  const inputTokens = stated.prompt_tokens ?? 0;
  // Gemini counts thinking, which is billed as output, in the total alone.
  const outputTokens = Math.max(stated.completion_tokens ?? 0, (stated.total_tokens ?? 0) - inputTokens);
  const dollars = dollarsOf(stated);
  return { inputTokens, outputTokens, ...(dollars !== undefined && { dollars }) };
}
