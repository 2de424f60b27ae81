/** File names and models' words reach the terminal as text, never as its control codes. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

export function complain(message: string): void {
  showStatus("");
  process.stderr.write(`unchart: ${printable(message)}\n`);
}

/** Rewrites the last line of a terminal, and says nothing to a pipe. Empty text clears it. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[2K${text}`);
}

export function counted(count: number, thing: string): string {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}

/** Ends the command with status 2. It is no `UnchartError`, whose module is slow to load. */
export function badUsage(message: string): Error {
  return Object.assign(new Error(message), { code: "bad-usage" });
}
