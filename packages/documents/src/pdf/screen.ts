import { areaOf, type Box, boxAround, heightOf, runsBy, unionOf, type VectorPath, widthOf } from "@unchart/table";

/** In points: no chart that can be read is smaller. */
const SMALLEST = { width: 50, height: 25 };
const SAME = 0.3;

function isChartSized(box: Box): boolean {
  return widthOf(box) >= SMALLEST.width && heightOf(box) >= SMALLEST.height;
}

/** A rule or an upright rectangle, which is all that tables and text boxes are drawn with. */
function isSquare({ vertices, curve }: VectorPath): boolean {
  const isLevel = ([x, y]: number[], index: number): boolean => {
    const [lastX, lastY] = vertices[index - 1] ?? [x!, y!];
    return Math.min(Math.abs(x! - lastX), Math.abs(y! - lastY)) < 0.05;
  };
  return !curve && vertices.length <= 5 && vertices.every(isLevel);
}

/** Square markers. Where a table's rules meet, the squares are smaller. */
function isMarker(box: Box): boolean {
  return widthOf(box) > 2 && widthOf(box) < 10 && Math.abs(widthOf(box) - heightOf(box)) < 0.2;
}

/** Rectangles of one thickness on one base, of unlike lengths. A table's cells have one length, and its rules no thickness. */
function hasBars(boxes: readonly Box[]): boolean {
  const ways = [
    { base: ({ bottom }: Box): number => bottom, thickness: widthOf, length: heightOf },
    { base: ({ top }: Box): number => top, thickness: widthOf, length: heightOf },
    { base: ({ left }: Box): number => left, thickness: heightOf, length: widthOf },
    { base: ({ right }: Box): number => right, thickness: heightOf, length: widthOf },
  ];
  const solid = boxes.filter((box) => Math.min(widthOf(box), heightOf(box)) > 1.5);
  return ways.some(({ base, thickness, length }) =>
    runsBy(solid, base, SAME)
      .flatMap((based) => runsBy(based, thickness, SAME))
      .some(
        (bars) =>
          runsBy(bars, length, SAME).length >= Math.max(2, Math.min(5, bars.length / 3)) &&
          Math.max(...bars.map(length)) > SMALLEST.height,
      ),
  );
}

/** A row of short upright strokes. Steps, needles and symbols leave no other sign of a chart. */
function hasTickMarks(boxes: readonly Box[]): boolean {
  const short = boxes.filter((box) => widthOf(box) < 0.05 && heightOf(box) > 1 && heightOf(box) < 8);
  return runsBy(short, ({ top }) => top, SAME).some((row) => row.length >= 3 && widthOf(unionOf(row)) > SMALLEST.width);
}

/** Whether what a page draws could make a chart. */
export function mayHoldChart(pageHeight: number, allImages: readonly Box[], paths: () => VectorPath[]): boolean {
  // Logos and ornaments live in the head and the foot of the page.
  const isInBody = ({ top, bottom }: Box): boolean => bottom > 0.12 * pageHeight && top < 0.9 * pageHeight;
  const images = allImages.filter(isInBody);
  // Some writers cut a picture into strips.
  const pictured = images.reduce((area, box) => area + areaOf(box), 0);
  if (pictured >= 2 * SMALLEST.width * SMALLEST.height && isChartSized(unionOf(images))) return true;
  const shapes = paths()
    .map((path) => ({ box: boxAround(path.vertices), square: isSquare(path) }))
    .filter(({ box }) => isInBody(box));
  const marks = shapes.filter(({ box, square }) => !square || isMarker(box));
  const spread = unionOf(marks.map(({ box }) => box));
  if (isChartSized(spread)) return true;
  // A line that hardly rises is still a chart if there are axes around it.
  if (widthOf(spread) >= SMALLEST.width && isChartSized(unionOf(shapes.map(({ box }) => box)))) return true;
  const boxes = shapes.map(({ box }) => box);
  return hasBars(boxes) || hasTickMarks(boxes);
}
