import { afterEach, expect, test, vi } from "vitest";
import { configure, requireKey, requireServer } from "../src/settings.ts";

afterEach(() => vi.unstubAllEnvs());

test("a sampler with no model and no server refuses to call the default provider, key or not", () => {
  vi.stubEnv("OPENAI_BASE_URL", "");
  expect(() => requireServer(configure({ apiKey: "sk-any" }), "m")).toThrow("no --model or --base-url");
  expect(() => requireServer(configure({ model: "m" }), "m")).not.toThrow();
  expect(() => requireServer(configure({ baseUrl: "http://127.0.0.1:1/v1" }), "m")).not.toThrow();
});

test("a hosted model to escalate to needs its key from the start, also after a local one", () => {
  vi.stubEnv("OPENAI_BASE_URL", "");
  const options = { model: "local:small", escalate: "large", apiKey: "" };
  expect(() => requireKey(configure(options))).toThrow("set OPENAI_API_KEY");
  expect(() => requireKey(configure({ ...options, escalateBaseUrl: "http://127.0.0.1:1/v1" }))).not.toThrow();
  expect(() => requireKey(configure({ ...options, escalate: "local:large" }))).not.toThrow();
});
