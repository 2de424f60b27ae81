import type { BatchFigure } from "@unchart/queue";
import { areaOf, intersectionOf, type Origin } from "@unchart/table";

type Place = Pick<Origin, "hash" | "page" | "figure" | "box">;

/** Of a figure's area. */
const MOSTLY = 0.5;

function sharePage(a: Place, b: Place): boolean {
  return a.hash === b.hash && a.page === b.page;
}

function liesIn(inner: Place, outer: Place): boolean {
  return sharePage(inner, outer) && areaOf(intersectionOf(inner.box, outer.box)) > MOSTLY * areaOf(inner.box);
}

/**
 * Appends what an input has been found to hold to what it was known to hold, so that the keys of charts stay.
 * Another release cuts a page in other ways. So a figure is passed over where a chart of that release stands, or one
 * that a person has `boxed`, and it takes no number that such a chart has.
 */
export function withFound(
  known: readonly BatchFigure[],
  boxed: readonly Place[],
  found: readonly BatchFigure[],
): BatchFigure[] {
  const figures = [...known];
  const hasOtherRelease = known.some(({ release }) => release !== found[0]?.release);
  for (const each of found) {
    const standing = figures.filter(({ replaced, place }) => !replaced && sharePage(place, each.place));
    const isKnown = standing.some(({ release, place }) =>
      release === each.release
        ? JSON.stringify(place.box) === JSON.stringify(each.place.box)
        : liesIn(each.place, place),
    );
    if (isKnown || (hasOtherRelease && boxed.some((place) => liesIn(each.place, place)))) continue;
    const taken = new Set(standing.map(({ place }) => place.figure));
    let number = each.place.figure;
    while (taken.has(number)) number++;
    figures.push({ ...each, place: { ...each.place, figure: number } });
  }
  return figures;
}

/** Where a figure that was found in a crop of that size lies on the crop's page. */
export function placeOnPage(inCrop: BatchFigure["place"], { place, figure }: BatchFigure): BatchFigure["place"] {
  const { left, top, right, bottom } = place.box;
  const x = (pixel: number): number => left + (pixel * (right - left)) / figure.width;
  const y = (pixel: number): number => top + (pixel * (bottom - top)) / figure.height;
  const { box } = inCrop;
  return {
    ...inCrop,
    ...place,
    whole: place.whole && inCrop.whole,
    box: { left: x(box.left), top: y(box.top), right: x(box.right), bottom: y(box.bottom) },
  };
}
