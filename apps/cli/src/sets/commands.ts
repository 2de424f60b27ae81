import { type Command, InvalidArgumentError, Option } from "commander";
import { list, option, withBudgetOptions, withReadingOptions } from "../options.ts";

const GROUP = "Sets of charts with known tables:";
const MOST_CHARTS = 100_000;

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > MOST_CHARTS)
    throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_CHARTS}.`);
  return Number(text);
}

/** Declares `generate` and `eval`. What they do, and the plotting libraries, are loaded when one runs. */
export function addSetCommands(program: Command): void {
  program
    .command("generate")
    .description("draw a fresh set of charts, with their true tables")
    .helpGroup(GROUP)
    .argument("<dir>", "a new or empty folder")
    .option("--count <n>", "of charts or pages", count, 160)
    .option("--seed <text>", "the same seed draws the same set", "1")
    .option("--world-bank <csv>", "draw from this download (default: made-up series)")
    .option("--scan", "damage the pictures as a scanner does")
    .addOption(
      new Option("--pages", "draw whole pages and figures of several panels, with each element's truth").conflicts(
        "worldBank",
      ),
    )
    .addOption(new Option("--pdf", "draw them as vector PDFs").conflicts("scan").implies({ pages: true }))
    .option("--fonts <list>", "font families to draw with (default: the usual ones that are installed)", list)
    .action(async (folder, flags) => (await import("./generate.ts")).generate(folder, flags));

  const evaluation = program
    .command("eval")
    .description("read a set in several ways, and score each against its true tables")
    .helpGroup(GROUP)
    .argument("<set>", "NAME.png beside NAME.csv, or png/ and tables/")
    .option("--out <dir>", "for report.html and report.json", "unchart-eval")
    .addOption(option("--data <dir>", "keep measurements and replies there for later runs (default: in --out)"))
    .option("--ways <list>", "of measuring, one-call, fusion and ensemble (default: all that can run)", list)
    .addOption(new Option("--results <dir>", "score the NAME.csv files there instead of reading").conflicts("ways"))
    .addOption(new Option("--points <kind>", "score by position, for free x values").choices(["curves", "scatter"]))
    .addOption(option("--json", "print report.json instead of the summary"));
  withBudgetOptions(withReadingOptions(evaluation)).action(async (set, flags) => {
    process.exitCode = await (await import("./evaluate.ts")).evaluateSet(set, flags);
  });
}
