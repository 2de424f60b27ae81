import { mkdir, rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@unchart/client";
import { withScratch } from "@unchart/storage";
import { sum } from "@unchart/table";
import getPort from "get-port";
import { Redis } from "ioredis";
import { COMMAND } from "./built.ts";
import { Link } from "./link.ts";
import { Program } from "./program.ts";
import { type Answer, type StandIn, startStandIn } from "./stand-in.ts";

export type Role = "api" | "intake" | "sampler" | "aggregator";

export interface Setup {
  /** For every role. */
  flags?: string[];
  /** With none, no model is used. */
  answer?: Answer;
  redisFlags?: string[];
  /** Puts a `link` between the roles and Redis. */
  linked?: boolean;
  onLog?: (line: string) => void;
}

export interface Member {
  role: Role;
  /** Of the API, or of a worker's metrics. */
  url: string;
  program: Program;
  /** Each start has a model key of its own, which tells the stand-in who calls. */
  modelKey(start?: number): string;
}

/** Redis, a stand-in model and the built command's roles, as real processes on loopback. */
export class System {
  readonly members: Member[] = [];
  readonly redis: Redis;
  readonly redisServer: Program;
  readonly link: Link;
  /** What the roles know as their data folder: a symbolic link to `stored`. */
  readonly data: string;
  readonly stored: string;
  readonly folder: string;
  readonly flags: string[];
  readonly #setup: Setup;
  readonly #redisPort: number;
  #model: StandIn | undefined;

  constructor(folder: string, redisPort: number, setup: Setup) {
    this.folder = folder;
    this.data = join(folder, "data");
    this.stored = join(folder, "stored");
    this.flags = ["--data", this.data, ...(setup.flags ?? [])];
    this.#setup = setup;
    this.#redisPort = redisPort;
    const place = ["--port", String(redisPort), "--bind", "127.0.0.1", "--dir", folder];
    const args = [...place, "--save", "", "--appendonly", "yes", ...(setup.redisFlags ?? [])];
    this.redisServer = new Program({ command: "redis-server", args, ready: /ready to accept/i });
    this.redis = new Redis(redisPort, "127.0.0.1", { lazyConnect: true, maxRetriesPerRequest: null });
    this.redis.on("error", () => {});
    this.link = new Link(redisPort);
  }

  async open(): Promise<void> {
    const { answer, linked } = this.#setup;
    await mkdir(this.stored);
    await this.pointDataAt(this.stored);
    await this.redisServer.start();
    this.flags.push("--redis", `redis://127.0.0.1:${linked ? await this.link.open() : this.#redisPort}`);
    if (!answer) return;
    this.#model = await startStandIn(answer);
    this.flags.push("--model", "stand-in", "--base-url", this.modelUrl);
  }

  get modelUrl(): string {
    return this.#model!.url;
  }

  async pointDataAt(target: string): Promise<void> {
    await symlink(target, `${this.data}.next`);
    await rename(`${this.data}.next`, this.data);
  }

  async add(role: Role, env: Record<string, string> = {}): Promise<Member> {
    const port = String(await getPort({ host: "127.0.0.1" }));
    const own = role === "api" ? ["api", "--port", port] : ["worker", role, "--metrics-port", port];
    const modelKey = (start = program.starts): string => `sk-stand-in-${port}-${start}`;
    const program: Program = new Program({
      command: process.execPath,
      args: [COMMAND, ...own, ...this.flags],
      ready: /"msg":"listening"/,
      env: (start) => ({ OPENAI_API_KEY: modelKey(start), ...env }),
      onLine: this.#setup.onLog,
    });
    const member = { role, url: `http://127.0.0.1:${port}`, program, modelKey };
    this.members.push(member);
    await program.start();
    return member;
  }

  /** Starts the API and these workers. */
  async start(workers: readonly Role[] = ["intake", "sampler", "aggregator"]): Promise<Client> {
    const [api] = await Promise.all([this.add("api"), ...workers.map((role) => this.add(role))]);
    return new Client(api);
  }

  all(role: Role): Member[] {
    return this.members.filter((member) => member.role === role);
  }

  /** Of all keys. Redis's total would add megabytes that do not grow with the work, such as its latency tables. */
  async redisBytes(): Promise<number> {
    const keys = await this.redis.keys("*");
    return sum((await Promise.all(keys.map((key) => this.redis.memory("USAGE", key, "SAMPLES", 0)))).map(Number));
  }

  async close(): Promise<void> {
    this.redis.disconnect();
    this.#model?.close();
    this.link.close();
    await Promise.all([this.redisServer, ...this.members.map(({ program }) => program)].map((each) => each.stop()));
  }
}

/** Lends a system with no roles yet, and removes every trace of it afterwards. */
export function withSystem<T>(setup: Setup, use: (system: System) => Promise<T>): Promise<T> {
  return withScratch(async (folder) => {
    const system = new System(folder, await getPort({ host: "127.0.0.1" }), setup);
    try {
      await system.open();
      return await use(system);
    } finally {
      await system.close();
    }
  });
}
