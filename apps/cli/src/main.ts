#!/usr/bin/env node
import { Argument, Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addBatchCommands } from "./batches/commands.ts";
import { dropIdleVariables, option, withReadingOptions, withServingOptions } from "./options.ts";
import { complain } from "./terminal.ts";

const WORKERS = ["intake", "sampler", "aggregator"] as const;

// Each command is loaded when it runs, so that --help is quick.
const program = new Command("unchart")
  .description(manifest.description)
  .version(manifest.version)
  .showSuggestionAfterError()
  .exitOverride();

withReadingOptions(
  program
    .command("extract")
    .description("read the charts in files, folders and zips; needs no Redis")
    .argument("<input...>")
    .addOption(option("--out <dir>", "write NAME.csv and NAME.json there; without it, one chart's table is printed"))
    .addOption(option("--json", "print the whole result instead of the table"))
    .addOption(option("--data <dir>", "keep measurements and replies there for later runs (default: in --out)")),
).action(async (inputs, flags) => {
  process.exitCode = await (await import("./extract/command.ts")).extract(inputs, flags);
});

withServingOptions(
  program.command("serve").description("run the API and all workers, and Redis unless one is named"),
).action(async (flags) => (await import("./serve/command.ts")).serve(["api", ...WORKERS], flags));

withServingOptions(program.command("api").description("run the API alone")).action(async (flags) =>
  (await import("./serve/command.ts")).serve(["api"], flags),
);

withServingOptions(
  program.command("worker").description("run one worker").addArgument(new Argument("<role>").choices(WORKERS)),
).action(async (role, flags) => (await import("./serve/command.ts")).serve([role], flags));

addBatchCommands(program);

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
    process.exitCode = code === "bad-usage" || code === "bad-request" ? 2 : 1;
  }
}
