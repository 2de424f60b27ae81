import got, { type Got } from "got";
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from "request-filtering-agent";
import { UnchartError } from "../failure.ts";

/**
 * An HTTP client that reaches no private address but those allowed. Its agents judge the very address that each
 * socket connects to, so neither a redirect nor a name's DNS can lead round them.
 */
export function guardedHttp(allowAddress: string[]): Got {
  const options = { allowIPAddressList: allowAddress };
  return got.extend({
    agent: { http: new RequestFilteringHttpAgent(options), https: new RequestFilteringHttpsAgent(options) },
    enableUnixSockets: false,
    decompress: false,
    retry: { limit: 0 },
    timeout: { lookup: 10_000, connect: 10_000, socket: 60_000, request: 3_600_000 },
    headers: { "user-agent": "unchart" },
  });
}

/** Says why a request failed without its URL, which may hold a token. */
export function webError({ message, response }: Error & { response?: { statusCode: number } }): UnchartError {
  if (/^DNS lookup .* is not allowed/.test(message)) {
    return new UnchartError("not-allowed", "the URL leads to a private address; see --allow-address");
  }
  const isRefusal = response !== undefined && response.statusCode >= 300;
  return new UnchartError("unreadable-file", isRefusal ? `the server answered ${response.statusCode}` : message);
}
