import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import getPort from "get-port";
import { expect, onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const COMMAND = join(ROOT, "dist", "unchart.js");

// A developer's own keys and servers must never be used by a test.
export const ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(UNCHART|OPENAI|REDIS)_/.test(name)),
);

/** A folder with these files in it, for the length of one test. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "unchart-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export async function run(program, args, { cwd, env } = {}) {
  const child = spawn(program, args, { cwd, env: { ...ENV, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { stdout, stderr, status };
}

export function unchart(args, options) {
  return run(process.execPath, [COMMAND, ...args], options);
}

/** Starts a process that lasts for one test, and waits until its output matches `ready`. */
export async function startUntil(program, args, ready, { cwd, env } = {}) {
  const child = spawn(program, args, { cwd, env: { ...ENV, ...env } });
  const exited = new Promise((resolve) => child.on("exit", resolve));
  let output = "";
  const match = await new Promise((resolve, reject) => {
    const listen = (chunk) => {
      output += chunk;
      if (ready.test(output)) resolve(ready.exec(output));
    };
    child.stdout.on("data", listen);
    child.stderr.on("data", listen);
    child.on("error", reject).on("exit", () => reject(new Error(`${args.join(" ")} ended early: ${output}`)));
  });
  const stop = (signal = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => {
    const impatience = setTimeout(() => stop("SIGKILL"), 3000);
    await stop();
    clearTimeout(impatience);
  });
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  return { program, match, stop, isRunning, pid: child.pid, output: () => output };
}

/** A real Redis on a free port. */
export async function startRedis(settings = ["--save", ""], { port, cwd = folderWith() } = {}) {
  port ??= await getPort({ host: "127.0.0.1" });
  const start = (program) =>
    startUntil(program, ["--port", String(port), "--bind", "127.0.0.1", ...settings], /ready to accept/i, { cwd });
  const server = await start("redis-server").catch((error) =>
    error.code === "ENOENT" ? start("valkey-server") : Promise.reject(error),
  );
  return { ...server, port, cwd, url: `redis://127.0.0.1:${port}` };
}

export function startWorker(role, flags, options) {
  return startUntil(process.execPath, [COMMAND, "worker", role, ...flags], /worker ready/, options);
}

/** `command` is "api" or "serve". */
export async function startApi(command, flags, options) {
  const server = await startUntil(
    process.execPath,
    [COMMAND, command, "--port", "0", ...flags],
    /"url":"([^"]+)"/,
    options,
  );
  const url = server.match[1];
  const get = async (path) => (await fetch(url + path)).json();
  return {
    ...server,
    url,
    get,
    post: async (body) => (await fetch(`${url}/v1/charts`, { method: "POST", body })).json(),
    async ended(id) {
      await eventually(async () => (await get(`/v1/charts/${id}`)).status).toMatch(/done|failed|cancelled/);
      return get(`/v1/charts/${id}`);
    },
  };
}

export function eventually(read) {
  return expect.poll(read, { timeout: 90_000, interval: 50 });
}
