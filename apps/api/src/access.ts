import { createHash, timingSafeEqual } from "node:crypto";
import type { Request, RequestHandler } from "express";
import { Problem } from "./problem.ts";

export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

function hasKey(request: Request, key: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(request.get("authorization")?.replace(/^Bearer +/i, "") ?? ""), digest(key));
}

/** The Host check defeats a page whose own name has been pointed at this machine. */
function isFromThisMachine(request: Request): boolean {
  const origin = request.get("origin");
  const isOwnPage = origin === undefined || origin === `http://${request.get("host")}`;
  const site = request.get("sec-fetch-site") ?? "none";
  return isLoopback(request.hostname ?? "") && isOwnPage && (site === "none" || site === "same-origin");
}

/** With a key, callers must show it. Without one, only programs on this machine and the server's own page get in. */
export function guard(key: string | undefined): RequestHandler {
  return (request, _response, next) => {
    if (key && !hasKey(request, key))
      throw new Problem(401, "bad-key", "send the API key as Authorization: Bearer KEY");
    if (!key && !isFromThisMachine(request)) {
      throw new Problem(
        403,
        "foreign-origin",
        "a server with no API key answers only to localhost, and not to other sites",
      );
    }
    next();
  };
}
