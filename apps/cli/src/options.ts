import { type Command, InvalidArgumentError, Option } from "commander";

// Defaults and ranges belong to the settings' schema, which is too slow to load for --help.

export function number(text: string): number {
  const [top = "", bottom = "1", ...rest] = text.split("/");
  const value = Number(top) / Number(bottom);
  if (top.trim() === "" || rest.length > 0 || !Number.isFinite(value))
    throw new InvalidArgumentError("Give a number, such as 0.5.");
  return value;
}

export function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}

export function list(text: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}

type Prices = Record<string, { input: number; output: number }>;

function prices(text: string, earlier: Prices = {}): Prices {
  const entries = list(text).map((item) => {
    const [, model, input, output] = /^(.+)=([\d.]+)\/([\d.]+)$/.exec(item) ?? [];
    if (!model) throw new InvalidArgumentError("Give MODEL=INPUT/OUTPUT, such as my-model=0.25/2.");
    return [model, { input: number(input!), output: number(output!) }];
  });
  return { ...earlier, ...Object.fromEntries(entries) };
}

function variableOf(flags: string): string {
  return `UNCHART_${/--([\w-]+)/.exec(flags)![1]!.toUpperCase().replaceAll("-", "_")}`;
}

/** An option that its `UNCHART_*` variable sets too. */
export function option<T>(flags: string, description: string, parse?: (text: string, earlier: T) => T): Option {
  const made = new Option(flags, description).env(variableOf(flags));
  return parse ? made.argParser(parse) : made;
}

function addOptions(command: Command, heading: string, options: readonly Option[]): Command {
  for (const each of options) command.addOption(each.helpGroup(heading));
  return command;
}

export function withReadingOptions(command: Command): Command {
  addOptions(command, "Model:", [
    option(
      "--model <name>",
      "a vision model; repeat it to share an ensemble. Without one, nothing is sent anywhere",
      list,
    ),
    option("--base-url <url>", "an OpenAI-compatible server (default: OPENAI_BASE_URL, else OpenAI)"),
    option("--ask <when>", "always, or only for doubtful charts (default: always)"),
    option("--escalate <model>", "a stronger model for the charts still in doubt"),
    option("--escalate-base-url <url>", "its server, if another; its key is UNCHART_ESCALATE_API_KEY"),
    option("--guide <way>", "hold replies to the printed text: decode, snap or off (default: snap; decode for local:)"),
    option("--no-measure", "use the model's samples alone"),
    option("--temperature <t>", "(default: 0.7)", number),
    option("--max-tokens <n>", "of one reply, reasoning included (default: 16384)", number),
    option("--price <model=in/out>", "dollars for a million input and output tokens", prices),
    option("--concurrency <n>", "calls at once in this process (default: 16)", number),
    option("--requests-per-minute <n>", "to each model, from all workers together (default: no limit)", number),
    option("--timeout <seconds>", "for one call (default: 600)", number),
  ]);
  addOptions(command, "When to stop:", [
    option("--max-samples <n>", "calls answered for one chart (default: 20)", number),
    option("--patience <n>", "stable updates in a row (default: 2)", number),
    option("--coverage <share>", "of cells that must be settled (default: 0.95)", number),
    option("--tolerance <share>", "by which a stable cell may move (default: 0.01)", number),
    option("--min-support <share>", "of samples that must have a cell (default: 1/3)", number),
    option("--lookahead <n>", "samples drawn ahead of need (default: 1)", number),
  ]);
  return addOptions(command, "Files:", [
    option("--password <text>", "for locked PDFs"),
    option("--processes <n>", "that decode and measure (default: one for each core)", number),
    option("--page-timeout <seconds>", "to decode a page or measure a figure (default: 120)", number),
    option("--page-memory <MB>", "for one such process (default: 3072)", number),
  ]);
}

export function budgetOptions(): Option[] {
  return [
    option("--max-calls <n>", "stop rather than make more model calls", number),
    option("--max-dollars <n>", "stop rather than risk spending more; needs a --price", number),
  ];
}

export function withBudgetOptions(command: Command): Command {
  return addOptions(command, "Budget, for this run:", budgetOptions());
}

export function withServingOptions(command: Command): Command {
  return addOptions(withBudgetOptions(withReadingOptions(command)), "Serving:", [
    option("--port <n>", "of the API", port).default(8080),
    option("--metrics-port <n>", "on which a worker serves /metrics and health", port),
    option("--host <address>", "to listen on; any but loopback needs an API key").default("127.0.0.1"),
    option("--api-key <key>", "that callers must send as a bearer token"),
    option("--redis <url>", "(default: REDIS_URL; else serve starts its own, and the others use localhost)"),
    option("--data <dir>", "for images, replies and results; the same for every role").default("unchart-data"),
    option("--storage <s3://bucket/prefix>", "keep them in S3 instead, for workers on many machines"),
    option("--s3-endpoint <url>", "an S3 server other than Amazon's"),
    option("--retention <days>", "after which finished work is deleted (default: never)", number),
    option("--allow-source <path>", "a folder or s3://bucket/prefix that batches may read; repeat it", list),
    option("--allow-address <cidr>", "private addresses that URLs and webhooks may reach; repeat it", list),
    option("--webhook-secret <secret>", "that signs webhooks: whsec_ and random bytes in base64"),
    option("--log-level <level>", "the least that is logged")
      .choices(["debug", "info", "warn", "error", "silent"])
      .default("info"),
  ]);
}

/** An empty variable means unset, and one for a switch may say "off". Commander takes both as set. */
export function dropIdleVariables(env: NodeJS.ProcessEnv): void {
  const isOff = (value = ""): boolean => /^(?:0|false|no|off)$/i.test(value);
  if (isOff(env.UNCHART_MEASURE)) env.UNCHART_NO_MEASURE = "1";
  for (const [name, value] of Object.entries(env)) {
    const isSwitch = /^UNCHART_(?:NO_.*|JSON)$/.test(name);
    if (name.startsWith("UNCHART_") && (value === "" || (isSwitch && isOff(value)))) delete env[name];
  }
}
