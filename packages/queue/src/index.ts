export type { Attempt, ChartState, Status, Upload } from "./chart-store.ts";
export { type Subscription, subscribe } from "./events.ts";
export * from "./lifecycle.ts";
export type { Jobs } from "./queues.ts";
export * from "./services.ts";
export * from "./worker.ts";
