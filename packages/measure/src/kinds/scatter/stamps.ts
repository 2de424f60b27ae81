import { heightOf, median, type Position, widthOf } from "@unchart/table";
import type { Blob } from "../../pixels/mask.ts";
import type { Drawing } from "../lines/drawing.ts";
import type { Shape } from "./shapes.ts";

/** One marker, alone or found in a heap. */
export interface Dot {
  shape: Shape;
  centre: Position;
  /** The share of its ink that no other marker accounts for. */
  exposed: number;
  isAlone: boolean;
}

/** A shape as offsets from the pixel that holds its centre. */
interface Stamp {
  shape: Shape;
  ink: number[];
  /** The blank pixels around and inside it. */
  rim: number[];
  strengths: number[];
  share: Uint8Array;
  isHollow: boolean;
  /** From the corner of that pixel to the centre. */
  fraction: Position;
}

const LEAST_EXPOSED = 0.2;

/** Finds markers in heaps and on lines: wherever a shape fits the ink and accounts for enough that is new. */
export function findInHeaps(drawing: Drawing, shapes: Shape[], heaps: Blob[]): Dot[] {
  const stamps = shapes.map((shape) => stampOf(drawing, shape));
  const taken = new Uint8Array(drawing.ink.length);
  return heaps.flatMap((heap) => {
    const dots = dotsIn(drawing, stamps, heap, taken);
    return isStroke(heap, dots, drawing.textHeight) ? [] : dots;
  });
}

/** A small shape fits all along a stroke of its own width. */
function isStroke({ box, pixels }: Blob, dots: Dot[], textHeight: number): boolean {
  const size = median(dots.map(({ shape }) => shape.model.size));
  const extent = Math.hypot(widthOf(box), heightOf(box));
  return (
    size < 0.4 * textHeight &&
    extent > 14 * size &&
    dots.length * size > 0.5 * extent &&
    pixels.length < 0.15 * extent ** 2
  );
}

function dotsIn(drawing: Drawing, stamps: Stamp[], heap: Blob, taken: Uint8Array): Dot[] {
  const places = placesIn(drawing, heap);
  const fits = stamps.flatMap((stamp) =>
    places.flatMap((at) => {
      const merit = meritAt(drawing, stamp, at);
      return merit > 0 ? [{ stamp, at, merit }] : [];
    }),
  );
  const dots: Dot[] = [];
  // Those that lie most in the open go first, so a marker is not split in two by a near miss.
  for (const least of [0.7, 0.45, LEAST_EXPOSED]) {
    for (const { stamp, at } of fits.sort((a, b) => b.merit - a.merit)) {
      const fresh = stamp.ink.filter((step) => !taken[at + step] && isOwn(drawing, stamp, at + step));
      if (fresh.length < Math.max(3, (stamp.isHollow ? Math.max(0.35, least) : least) * stamp.ink.length)) continue;
      for (const step of stamp.ink) if (isOwn(drawing, stamp, at + step)) taken[at + step] = 1;
      const centre: Position = [
        (at % drawing.width) + stamp.fraction[0],
        Math.floor(at / drawing.width) + stamp.fraction[1],
      ];
      dots.push({ shape: stamp.shape, centre, isAlone: false, exposed: fresh.length / stamp.ink.length });
    }
  }
  return dots;
}

/** A heap's pixels and the blanks among them, where the centre of a hollow marker may be. */
function placesIn({ width, textHeight }: Drawing, { pixels, box }: Blob): number[] {
  if ((box.right - box.left) * (box.bottom - box.top) > 4 * pixels.length + textHeight ** 2) return pixels;
  const places: number[] = [];
  for (let y = box.top; y < box.bottom; y++) for (let x = box.left; x < box.right; x++) places.push(y * width + x);
  return places;
}

function stampOf({ width, ink, strength, pens, likeliest }: Drawing, shape: Shape): Stamp {
  const { blob, centre } = shape.model;
  const origin = Math.floor(centre[1]) * width + Math.floor(centre[0]);
  const strongest = Math.max(...blob.pixels.map((at) => strength[at]!));
  const inked = blob.pixels.filter((at) => ink[at] && strength[at]! > 0.35 * strongest);
  const around = new Set(blob.pixels.flatMap((at) => [at, at - 1, at + 1, at - width, at + width]));
  const votes = pens.map((_, pen) => inked.filter((at) => likeliest[at] === pen).length);
  return {
    shape,
    ink: inked.map((at) => at - origin),
    rim: [...around].filter((at) => !ink[at]).map((at) => at - origin),
    strengths: inked.map((at) => strength[at]!),
    share: pens[votes.indexOf(Math.max(...votes))]!.share,
    isHollow: inked.length < 0.8 * blob.pixels.length,
    fraction: [centre[0] % 1, centre[1] % 1],
  };
}

function isOwn({ ink }: Drawing, { share }: Stamp, at: number): boolean {
  return ink[at] === 1 && share[at]! > 60;
}

/** How well a stamp fits here: 0 when too much of it falls on blank paper. */
function meritAt(drawing: Drawing, stamp: Stamp, at: number): number {
  const { strength, veil, ink, holes } = drawing;
  const allowed = (stamp.isHollow ? 0.2 : 0.1) * stamp.ink.length;
  let [missing, matched] = [0, 0];
  for (let index = 0; index < stamp.ink.length; index++) {
    const pixel = at + stamp.ink[index]!;
    const [found, wanted] = [strength[pixel] ?? 0, stamp.strengths[index]!];
    if (isOwn(drawing, stamp, pixel)) matched += Math.min(found, wanted) / Math.max(found, wanted);
    else if (!ink[pixel])
      missing += veil[pixel] || (stamp.isHollow && holes[pixel]) ? 0.3 : Math.max(0, 1 - found / wanted);
    if (missing > allowed) return 0;
  }
  const open = stamp.rim.filter((step) => !ink[at + step]).length / stamp.rim.length;
  if (stamp.isHollow && open < 0.3) return 0;
  return Math.max(1e-3, (matched - 2 * missing) / stamp.ink.length + 0.6 * open);
}
