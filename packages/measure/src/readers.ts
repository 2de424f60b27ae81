import { readAreas } from "./marks/areas/index.ts";
import { readBars } from "./marks/bars/index.ts";
import { readLinesAndScatter } from "./marks/lines/reader.ts";
import { readPies } from "./marks/pies/index.ts";
import type { Reader } from "./reading.ts";

/** Readers of filled marks. */
export const FILL_READERS: Reader[] = [readBars, readAreas, readPies];

/** Readers of lines and markers. */
export const STROKE_READERS: Reader[] = [readLinesAndScatter];
