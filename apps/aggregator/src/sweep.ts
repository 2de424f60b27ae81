import type { Running, Services } from "@unchart/queue";

const EVERY_MS = 2000;
const QUIET_MS = 10_000;
const AT_ONCE = 50;

async function sweep({ charts, queues }: Services): Promise<void> {
  for (const id of await charts.takeDue(QUIET_MS, AT_ONCE)) {
    const state = await charts.state(id);
    if (state) await (state.task ? queues.aggregate(state) : queues.intake(state));
  }
}

/** A process can die between changing a chart and adding its next job, so open charts get that job added again. */
export function startSweeping(services: Services): Running {
  let sweeping: Promise<void> | undefined;
  const timer = setInterval(() => {
    sweeping ??= sweep(services)
      .catch((error: Error) => services.log.debug({ reason: error.message }, "sweep failed"))
      .finally(() => {
        sweeping = undefined;
      });
  }, EVERY_MS);
  return {
    async close() {
      clearInterval(timer);
      await sweeping;
    },
  };
}
