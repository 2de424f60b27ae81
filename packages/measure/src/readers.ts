import { readBars } from "./marks/bars/index.ts";
import { readLinesAndScatter } from "./marks/lines/reader.ts";
import { readPies } from "./marks/pies/index.ts";
import type { Reader } from "./reading.ts";

/** Readers of filled marks, besides that of areas. */
export const OTHER_FILL_READERS: Reader[] = [readBars, readPies];

/** Readers of lines and markers. */
export const STROKE_READERS: Reader[] = [readLinesAndScatter];
