import { areaOf, chain, heightOf, sum, type Transform, transformBox, type Word, widthOf } from "@unchart/table";
import { textLength } from "./find/labels.ts";
import { type Plot, plotsOf } from "./find/plots.ts";
import { type Sheet, sheetOf } from "./find/sheet.ts";
import { skewOf } from "./find/skew.ts";
import { DIRECTIONS, type Direction } from "./find/spans.ts";
import type { Page } from "./page.ts";

/** About 150 dpi on A4, at which the smallest tick labels still come apart. */
const SHEET_SIDE = 1800;
/** Less than this moves a plot's corner by about a pixel. */
const LEAST_SKEW = 0.15;

/** A page, rendered the way up that its charts read. */
export interface View {
  toSheet: Transform;
  sheet: Sheet;
  plots: Plot[];
}

export function moveWord(word: Word, transform: Transform): Word {
  const turn = Math.round((Math.atan2(-transform[1], transform[0]) * 180) / Math.PI);
  return { ...word, box: transformBox(transform, word.box), angle: 180 - ((540 - word.angle - turn) % 360) };
}

async function turned(page: Page, degreesClockwise: number): Promise<Omit<View, "plots">> {
  const scale = SHEET_SIDE / Math.max(page.width, page.height);
  const radians = (degreesClockwise * Math.PI) / 180;
  // Rounding makes quarter turns exact.
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)].map((ratio) => (scale * Math.round(ratio * 1e9)) / 1e9);
  const turn: Transform = [cos!, sin!, -sin!, cos!, 0, 0];
  const bounds = transformBox(turn, { left: 0, top: 0, right: page.width, bottom: page.height });
  const toSheet = chain(turn, [1, 0, 0, 1, -bounds.left, -bounds.top]);
  const [width, height] = [widthOf(bounds), heightOf(bounds)].map((side) => Math.max(1, Math.round(side)));
  const words = page.words.map((word) => moveWord(word, toSheet));
  return { toSheet, sheet: sheetOf(await page.draw(toSheet, width!, height!), words) };
}

function withPlots(view: Omit<View, "plots">): View {
  return { ...view, plots: plotsOf(view.sheet) };
}

/** Axes are mostly on the left and below, which tells which way is up. */
function uprightness({ plots }: View): number {
  const vote = ({ axes }: Plot, direction: Direction): number => {
    const along = axes.filter((axis) => axis.direction === direction);
    return along.length === 0 ? 0 : along.some(({ usual }) => usual) ? 1 : -1;
  };
  return sum(plots.flatMap((plot) => DIRECTIONS.map((direction) => vote(plot, direction))));
}

function runsSideways({ labels }: Sheet): boolean {
  const lengths = (direction: Direction): number =>
    sum(
      labels
        .filter((label) => label.direction === direction)
        .map(textLength)
        .filter((length) => length > 1.5),
    );
  return lengths("down") > lengths("across");
}

export function isScan({ width, height, insets, words }: Page): boolean {
  return words.length < 10 && sum(insets.map(({ box }) => areaOf(box))) > 0.7 * width * height;
}

export async function viewOf(page: Page): Promise<View> {
  const first = await turned(page, 0);
  const measured = isScan(page) ? skewOf(first.sheet.ink) : 0;
  const skew = Math.abs(measured) < LEAST_SKEW ? 0 : measured;
  let best = withPlots(skew === 0 ? first : await turned(page, -skew));
  const isUpsideDown = isScan(page) && uprightness(best) <= -2;
  const isSideways = runsSideways(best.sheet) && uprightness(best) < 2 * Math.max(1, best.plots.length);
  for (const quarters of isSideways ? [1, 3] : isUpsideDown ? [2] : []) {
    const view = withPlots(await turned(page, 90 * quarters - skew));
    if (uprightness(view) > uprightness(best)) best = view;
  }
  return best;
}
