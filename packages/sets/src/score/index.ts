export { readSheet, sheetOfResult } from "./sheet.ts";
export { scoreTable } from "./table-score.ts";
export { type TrustCounts, trustOver } from "./trust.ts";
