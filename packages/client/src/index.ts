export * from "./client.ts";
export * from "./requests.ts";
export * from "./responses.ts";
export * from "./review.ts";
export * from "./reviewer.ts";
