import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { sum } from "@unchart/table";
import getPort from "get-port";
import { Redis } from "ioredis";

const COMMAND = fileURLToPath(new URL("../../../../dist/unchart.js", import.meta.url));
// Far less than an export, so one that is not streamed dies.
const HEAP_MEGABYTES = 128;
const [ROWS, SERIES] = [100, 5];

export const CELLS_PER_CHART = ROWS * SERIES;

/** Redis, a stand-in model and the built command's roles, all on loopback. */
export class Rig {
  /** The sum of every value that the model has given. */
  sumOfReplies = 0;
  #redis: Redis | undefined;
  readonly #children: ChildProcess[] = [];
  readonly #flags: string[];
  #calls = 0;
  readonly #model = createServer((request, response) => {
    request.resume().on("end", () => {
      const choices = [{ message: { content: this.#nextTable() }, finish_reason: "stop" }];
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ choices, usage: { prompt_tokens: 1000, completion_tokens: 2000 } }));
    });
  });

  constructor(folder: string) {
    this.#flags = [
      "--data",
      `${folder}/data`,
      "--allow-source",
      folder,
      "--no-measure",
      "--max-samples",
      "1",
      "--processes",
      "1",
    ];
  }

  /** Quarters, so that sums are exact. */
  #nextTable(): string {
    const call = this.#calls++;
    const lines = [["Year", ...Array.from({ length: SERIES }, (_, series) => `Region ${"ABCDE"[series]}`)].join("\t")];
    for (let row = 0; row < ROWS; row++) {
      const values = Array.from(
        { length: SERIES },
        (_, series) => (((call * 7919 + row * 104_729 + series * 1299) % 8000) - 2000) / 4,
      );
      for (const value of values) this.sumOfReplies += value;
      lines.push([1900 + row, ...values].join("\t"));
    }
    return lines.join("\n");
  }

  #launch(program: string, args: string[], ready: RegExp): Promise<{ pid: number; found: string }> {
    const env = { PATH: process.env.PATH };
    const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "inherit"] });
    this.#children.push(child);
    return new Promise((resolve, reject) => {
      child.stdout.on("data", (chunk: Buffer) => {
        const match = ready.exec(chunk.toString());
        if (match) resolve({ pid: child.pid!, found: match[1] ?? "" });
      });
      child.on("error", reject).on("exit", () => reject(new Error(`${args.join(" ")} ended`)));
    });
  }

  async start(): Promise<void> {
    const port = await getPort({ host: "127.0.0.1" });
    await this.#launch(
      "redis-server",
      ["--port", String(port), "--bind", "127.0.0.1", "--save", ""],
      /ready to accept/i,
    );
    this.#redis = new Redis(port, "127.0.0.1");
    await once(this.#model.listen(0, "127.0.0.1"), "listening");
    const baseUrl = `http://127.0.0.1:${(this.#model.address() as AddressInfo).port}/v1`;
    this.#flags.push("--redis", `redis://127.0.0.1:${port}`, "--model", "stand-in", "--base-url", baseUrl);
    const worker = (role: string): Promise<unknown> =>
      this.#launch(process.execPath, [COMMAND, "worker", role, ...this.#flags], /worker ready/);
    await Promise.all(["intake", "sampler", "aggregator"].map(worker));
  }

  async startApi(): Promise<{ pid: number; url: string }> {
    const args = [`--max-old-space-size=${HEAP_MEGABYTES}`, COMMAND, "api", "--port", "0", ...this.#flags];
    const { pid, found } = await this.#launch(process.execPath, args, /"url":"([^"]+)"/);
    return { pid, url: found };
  }

  /** Of all keys. Redis's total would add megabytes that do not grow with the work, such as its latency tables. */
  async redisBytes(): Promise<number> {
    const keys = await this.#redis!.keys("*");
    const sizes = await Promise.all(keys.map((key) => this.#redis!.memory("USAGE", key, "SAMPLES", 0)));
    return sum(sizes.map(Number));
  }

  async stop(): Promise<void> {
    this.#redis?.disconnect();
    this.#model.close().closeAllConnections();
    for (const child of this.#children) child.kill("SIGKILL");
    await Promise.all(this.#children.map((child) => child.exitCode ?? child.signalCode ?? once(child, "exit")));
  }
}
