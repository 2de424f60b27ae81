/** Rewrites the last line of a terminal, and says nothing to a pipe. Empty text clears it. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[2K${text}`);
}
