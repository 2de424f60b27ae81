import { createHash, timingSafeEqual } from "node:crypto";
import type { Request, RequestHandler } from "express";
import { Problem } from "./problem.ts";

export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

function isSame(given: string, key: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(key));
}

/** A browser shows the key as the password of HTTP Basic, under any name. */
function credentialsOf(request: Request): { given: string; isBasic: boolean } {
  const [, scheme = "", token = ""] = /^(bearer|basic) +(.*)$/i.exec(request.get("authorization") ?? "") ?? [];
  const isBasic = scheme.toLowerCase() === "basic";
  const given = isBasic
    ? Buffer.from(token, "base64")
        .toString()
        .replace(/^[^:]*:/, "")
    : token;
  return { given, isBasic };
}

/** Another site may link to the page, which it cannot read, and may do nothing else. */
function isFromAnotherSite(request: Request): boolean {
  if (request.method === "GET" && request.path === "/" && request.get("sec-fetch-dest") === "document") return false;
  const site = request.get("sec-fetch-site");
  if (site) return site !== "none" && site !== "same-origin";
  const origin = request.get("origin");
  return origin !== undefined && URL.parse(origin)?.host !== request.get("host");
}

/** With a key, callers must show it. Without one, only programs on this machine and the server's own page get in. */
export function guard(key: string | undefined): RequestHandler {
  return (request, _response, next) => {
    const { given, isBasic } = credentialsOf(request);
    if (key && !isSame(given, key)) throw new Problem(401, "bad-key", "send the API key as Authorization: Bearer KEY");
    // This defeats a page whose own name has been pointed at this machine.
    if (!key && !isLoopback(request.hostname ?? ""))
      throw new Problem(403, "foreign-origin", "a server with no API key answers only to localhost");
    // A browser repeats a Basic password whichever page asks.
    if ((!key || isBasic) && isFromAnotherSite(request))
      throw new Problem(403, "foreign-origin", "a page on another site may not use this server");
    next();
  };
}
