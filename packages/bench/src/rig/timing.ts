export async function timed<T>(work: () => Promise<T>): Promise<[T, ms: number]> {
  const started = performance.now();
  return [await work(), performance.now() - started];
}

/** The CPU time that this process has spent so far. */
export function ownCpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export function spread(times: number[]): string {
  const at = (share: number): string =>
    times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1]!.toFixed(1);
  return `median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms, worst ${at(1)} ms, of ${times.length}`;
}
