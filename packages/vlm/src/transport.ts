import { Agent, type Dispatcher, request } from "undici";

// The built-in fetch gives up on headers after five minutes, which a queue on a local server can exceed.
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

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
    dispatcher,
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
