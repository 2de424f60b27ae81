import { once } from "node:events";

const TIMEOUT_MS = 15_000;

export interface Delivery {
  url: string;
  /** The same for every try, so that the receiver can drop repeats. */
  id: string;
  payload: unknown;
}

/** One try at a delivery that is signed as Standard Webhooks asks. It throws unless the answer is a 2xx. */
export async function deliver({ url, id, payload }: Delivery, secret: string, allowAddress: string[]): Promise<void> {
  const [{ Webhook }, { guardedHttp, webError }] = await Promise.all([import("standardwebhooks"), import("./web.ts")]);
  const [body, now] = [JSON.stringify(payload), new Date()];
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Webhook(secret).sign(id, now, body),
  };
  const options = { body, headers, followRedirect: false, throwHttpErrors: false, timeout: { request: TIMEOUT_MS } };
  // As a stream, so that the answer's body is never read.
  const request = guardedHttp(allowAddress).stream.post(url, options);
  try {
    const [response] = await once(request, "response");
    if (response.statusCode >= 300) throw Object.assign(new Error("refused"), { response });
  } catch (error) {
    throw webError(error as Error);
  } finally {
    request.destroy();
  }
}
