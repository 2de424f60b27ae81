import { fileURLToPath } from "node:url";
import express, { type RequestHandler } from "express";

const BUILT = fileURLToPath(new URL("./page", import.meta.url));
const POLICY = [
  "default-src 'none'",
  ...["script-src", "style-src", "img-src", "connect-src"].map((kind) => `${kind} 'self'`),
  ...["base-uri", "form-action", "frame-ancestors"].map((kind) => `${kind} 'none'`),
  "require-trusted-types-for 'script'",
].join("; ");

/** Serves the built page, which may load nothing from elsewhere and be framed by nobody. */
export function servePage(): RequestHandler {
  return express.static(BUILT, {
    redirect: false,
    setHeaders(response, path) {
      response.setHeader("content-security-policy", POLICY);
      response.setHeader("x-frame-options", "DENY");
      response.setHeader("referrer-policy", "same-origin");
      // Every other file has its content's hash in its name.
      response.setHeader("cache-control", path.endsWith(".html") ? "no-cache" : "private, max-age=31536000, immutable");
    },
  });
}
