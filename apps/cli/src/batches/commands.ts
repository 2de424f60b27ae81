import { type Command, Option } from "commander";
import { budgetOptions, list, number, option } from "../options.ts";

type Actions = typeof import("./actions.ts");

function flag(flags: string, description: string): Option {
  return new Option(flags, description);
}

/** Declares the commands that talk to a server. What they do is loaded when one runs. */
export function addBatchCommands(program: Command): void {
  function declare(name: string, description: string, action: keyof Actions, ...options: Option[]): void {
    const command = program.command(name).description(description).helpGroup("Batches, on a server:");
    const server = option("--server <url>", "where the API is").default("http://127.0.0.1:8080");
    for (const each of [...options, server, option("--api-key <key>", "if it needs one")]) command.addOption(each);
    command.action(async (argument, flags) => {
      process.exitCode = await (await import("./actions.ts"))[action](argument, flags);
    });
  }
  const wait = (): Option => flag("--wait", "until the batch is done, paused or cancelled");
  const json = (): Option => flag("--json", "print the status as JSON");
  const priority = (): Option =>
    flag("--priority <n>", "its share of the workers, 1 to 100 (default: 10)").argParser(number);

  declare(
    "submit [input...]",
    "upload files, folders and zips, or name them; prints the batch's id",
    "submit",
    flag("--manifest <file>", "CSV or JSON Lines with a source, and any id and metadata, for each input"),
    flag("--base <place>", "that relative sources start from (default: the manifest's folder)"),
    flag("--prefix <place>", "a folder or s3://bucket/prefix for the server to read"),
    flag("--key <text>", "an idempotency key: submitting again gives the same batch"),
    flag("--name <text>", "to know the batch by"),
    flag("--estimate", "find the charts, then pause with a range for cost and time"),
    flag("--webhook <url>", "to tell when the batch is done, paused or cancelled"),
    priority(),
    ...budgetOptions(),
    wait(),
    json(),
  );
  declare("status [batch]", "show a batch's counts and spend, or list the batches", "status", wait(), json());
  declare(
    "export <batch>",
    "write a row for each cell, or a zip of tables",
    "exportBatch",
    flag("--out <file>", "its extension gives the format (default: CSV on stdout)"),
    flag("--format <name>", "whatever the extension").choices(["csv", "jsonl", "parquet", "zip"]),
    flag("--cursor <file>", "export only what is new since this file was written, and update it"),
  );
  declare("pause <batch>", "start nothing more", "pause", json());
  declare(
    "resume <batch>",
    "go on, with a new budget if one is given",
    "resume",
    priority(),
    ...budgetOptions(),
    wait(),
    json(),
  );
  declare(
    "retry <batch>",
    "try what failed again",
    "retry",
    flag("--code <code>", "only these errors").argParser(list),
    wait(),
    json(),
  );
  declare("cancel <batch>", "stop for good, keeping what is done", "cancel", json());
  declare(
    "delete <batch>",
    "delete a batch and its stored files",
    "remove",
    flag("--corrections <choice>", "what becomes of people's corrections, if it has any").choices(["erase", "keep"]),
  );
}
