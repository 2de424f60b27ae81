export { reportHtml } from "../report/html.ts";
export { type Report, reportJson } from "../report/report.ts";
export { reportLines } from "../report/text.ts";
export type { PointKind } from "../score/hits.ts";
export { type Evaluation, evaluate } from "./assess.ts";
export { type Reading, readInWays, waysUnder, writtenReadings } from "./readings.ts";
export { type ChartSet, loadSet } from "./set.ts";
