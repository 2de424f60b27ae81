#!/usr/bin/env node
import { forkAhead } from "@unchart/pipeline/fork";
import { Argument, Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addBatchCommands } from "./batches/commands.ts";
import {
  dropIdleVariables,
  list,
  option,
  port,
  withBudgetOptions,
  withReadingOptions,
  withServingOptions,
} from "./options.ts";
import { addSetCommands } from "./sets/commands.ts";
import { complain } from "./terminal.ts";

const WORKERS = ["intake", "sampler", "aggregator"] as const;
const EXIT_STATUSES: Record<string, number> = { "bad-usage": 2, "bad-request": 2, "over-budget": 3 };

// Each command is loaded when it runs, so that --help is quick.
const program = new Command("unchart")
  .description(manifest.description)
  .version(manifest.version)
  .showSuggestionAfterError()
  .exitOverride();

withBudgetOptions(
  withReadingOptions(
    program
      .command("extract")
      .description("read the charts in files, folders and zips; needs no Redis")
      .argument("<input...>")
      .addOption(option("--out <dir>", "write NAME.csv and NAME.json there; without it, one chart's table is printed"))
      .addOption(option("--json", "print the whole result instead of the table"))
      .addOption(option("--data <dir>", "keep measurements and replies there for later runs (default: in --out)"))
      .addOption(
        option("--export <file>", "also write all cells as .csv, .jsonl or .parquet, or the tables as .zip", list),
      )
      .addOption(option("--pages <list>", "read only these pages of each document, such as 3-7,12"))
      .option("--long", "write each table with a row for each cell, as --export does")
      .option("--overlay", "also write NAME.overlay.png: the figure with its axes and marks drawn over it")
      .option("--estimate", "only find the charts, and give a range for cost and time"),
  ),
).action(async (inputs, flags) => {
  forkAhead();
  process.exitCode = await (await import("./extract/command.ts")).extract(inputs, flags);
});

withBudgetOptions(
  withReadingOptions(
    program
      .command("fields")
      .description("read named fields from invoices, receipts and forms; needs no Redis")
      .argument("<input...>")
      .addOption(
        option(
          "--field <key...>",
          "a field to read, named as it is printed where possible",
          list,
        ).makeOptionMandatory(),
      )
      .addOption(option("--lines <path>", "your own OCR: a .json or .txt file, or a folder with one for each input"))
      .addOption(
        option("--out <dir>", "write NAME.json there; without it, a line of JSON is printed for each document"),
      )
      .addOption(option("--data <dir>", "keep text and replies there for later runs (default: in --out)")),
  ),
).action(async (inputs, flags) => {
  forkAhead();
  process.exitCode = await (await import("./fields/command.ts")).fields(inputs, flags);
});

withReadingOptions(
  program
    .command("review")
    .description("check and correct what extract or fields wrote, in a browser; needs no Redis")
    .argument("<dir>")
    .addOption(option("--port <n>", "(default: 8081, or any that is free)", port))
    .addOption(option("--host <address>", "to listen on; any but loopback needs an API key").default("127.0.0.1"))
    .addOption(option("--api-key <key>", "the password that the browser asks for")),
).action(async (folder, flags) => (await import("./review/command.ts")).review(folder, flags));

withServingOptions(
  program.command("serve").description("run the API and all workers, and Redis unless one is named"),
).action(async (flags) => (await import("./serve/command.ts")).serve(["api", ...WORKERS], flags));

withServingOptions(program.command("api").description("run the API alone")).action(async (flags) =>
  (await import("./serve/command.ts")).serve(["api"], flags),
);

withServingOptions(
  program.command("worker").description("run one worker").addArgument(new Argument("<role>").choices(WORKERS)),
).action(async (role, flags) => (await import("./serve/command.ts")).serve([role], flags));

withServingOptions(
  program.command("doctor").description("check Redis, storage and the model (one call), and say how to mend each"),
).action(async (flags) => {
  process.exitCode = await (await import("./doctor/command.ts")).doctor(flags);
});

addBatchCommands(program);
addSetCommands(program);

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code !== "EPIPE") throw error;
});
dropIdleVariables(process.env);
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const { message, code } = error as Error & { code?: string };
    complain(message);
    process.exitCode = EXIT_STATUSES[code ?? ""] ?? 1;
  }
}
