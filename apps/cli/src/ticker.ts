import { complain, showStatus } from "./terminal.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const LOG_EVERY_MS = 30_000;

/** Shows how work is going: at the foot of a terminal, or else in a line now and then. Gives the way to stop. */
export function startTicker(describe: () => string): () => void {
  const { isTTY } = process.stderr;
  const started = Date.now();
  const tick = (): void => {
    const elapsed = Date.now() - started;
    const line = `${Math.floor(elapsed / 1000)} s, ${describe()}`;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    if (isTTY) showStatus(`${frame} ${line}`.slice(0, (process.stderr.columns || 80) - 1));
    else complain(`after ${line}`);
  };
  const timer = setInterval(tick, isTTY ? FRAME_MS : LOG_EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    showStatus("");
  };
}
