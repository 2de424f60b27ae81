import { type Logger, pino } from "pino";

/** JSON lines on stdout. A line that cannot be written, as on a full disk, is dropped and harms nothing else. */
export function openLog(level: string): Logger {
  // pino's own destination would retry such a line for ever, and then throw.
  process.stdout.removeAllListeners("error").on("error", () => {});
  const options = { level, formatters: { level: (name: string) => ({ level: name }) } };
  return pino({ ...options, timestamp: pino.stdTimeFunctions.isoTime }, process.stdout);
}
