import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

const direct = new Agent();
let proxied: Dispatcher | undefined;

/** Follows HTTPS_PROXY, HTTP_PROXY and NO_PROXY, but for a server on this machine, which no proxy could reach. */
function dispatcherFor(url: string): Dispatcher {
  if (LOOPBACK.test(new URL(url).hostname)) return direct;
  try {
    // Proxies commonly allow tunnels to port 443 alone, so plain HTTP is forwarded instead.
    proxied ??= new EnvHttpProxyAgent({ proxyTunnel: false });
    return proxied;
  } catch {
    throw new Error("HTTPS_PROXY and HTTP_PROXY must be URLs such as http://proxy:3128");
  }
}

/** Gemini wraps its errors in an array, and others use a bare message; the SDK would lose both. */
function errorBody(text: string): string {
  try {
    const [body] = [JSON.parse(text)].flat();
    const error = body.error ?? body;
    return JSON.stringify({ error: typeof error === "string" ? { message: error } : error });
  } catch {
    return text;
  }
}

/** The SDK's `fetch`. It costs less CPU than the built-in one, and never follows a redirect with the key. */
export async function send(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const { statusCode, headers, body } = await request(url as string, {
    dispatcher: dispatcherFor(url as string),
    // By default a request is given up after five minutes, which a queue on a local server can exceed.
    headersTimeout: 0,
    bodyTimeout: 0,
    method: init.method as Dispatcher.HttpMethod,
    headers: Object.fromEntries(init.headers as Headers),
    body: init.body as Buffer,
    signal: init.signal,
  });
  const kept = ["content-type", "retry-after"].map((name): [string, string] => [name, String(headers[name] ?? "")]);
  // Iterated, the body reports errors to its reader. `Readable.toWeb` would crash the process when cancelled.
  const content = statusCode < 300 ? body.on("error", () => {}).iterator() : errorBody(await body.text());
  return new Response(content, { status: statusCode, headers: kept });
}
