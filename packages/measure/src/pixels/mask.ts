import { type Box, type Position, wholePixels } from "@unchart/table";

/** A mask holds one byte per pixel, row by row: 1 or 0. A raster serves as its size. */
export interface Size {
  width: number;
  height: number;
}

export function emptyMask({ width, height }: Size): Uint8Array {
  return new Uint8Array(width * height);
}

export function fillBox(mask: Uint8Array, size: Size, box: Box, value = 1): void {
  const { left, top, right, bottom } = wholePixels(size, box);
  for (let y = top; y < bottom; y++) mask.fill(value, y * size.width + left, y * size.width + right);
}

export function fillDisc(mask: Uint8Array, size: Size, [x, y]: Position, radius: number): void {
  for (let top = Math.floor(y - radius); top < y + radius; top++) {
    const half = Math.sqrt(Math.max(0, radius ** 2 - (top + 0.5 - y) ** 2));
    fillBox(mask, size, { left: x - half, right: x + half, top, bottom: top + 1 });
  }
}

export function strokePath(mask: Uint8Array, size: Size, path: readonly Position[], width: number): void {
  path.forEach(([x, y], index) => {
    const [fromX, fromY] = path[index - 1] ?? [x, y];
    const steps = Math.max(1, Math.ceil(Math.hypot(x - fromX, y - fromY)));
    for (let step = 1; step <= steps; step++) {
      const centre: Position = [fromX + ((x - fromX) * step) / steps, fromY + ((y - fromY) * step) / steps];
      fillDisc(mask, size, centre, Math.max(0.75, width / 2));
    }
  });
}

export function countIn(mask: Uint8Array, size: Size, box: Box): number {
  const { left, top, right, bottom } = wholePixels(size, box);
  let count = 0;
  for (let y = top; y < bottom; y++) {
    for (let at = y * size.width + left, end = y * size.width + right; at < end; at++) count += mask[at]!;
  }
  return count;
}

/** Grows the mask by `reach` pixels in every direction. */
export function dilate(mask: Uint8Array, { width, height }: Size, reach: number): Uint8Array {
  const wide = new Uint8Array(mask.length);
  for (let y = 0; y < height; y++) spread(mask, wide, y * width, 1, width, reach);
  const grown = new Uint8Array(mask.length);
  for (let x = 0; x < width; x++) spread(wide, grown, x, width, height, reach);
  return grown;
}

function spread(from: Uint8Array, to: Uint8Array, start: number, stride: number, length: number, reach: number): void {
  let done = 0;
  for (let step = 0; step < length; step++) {
    if (!from[start + step * stride]) continue;
    const end = Math.min(length, step + reach + 1);
    for (done = Math.max(done, step - reach); done < end; done++) to[start + done * stride] = 1;
  }
}

export interface Blob {
  box: Box;
  /** Pixel numbers: `y * width + x`. */
  pixels: number[];
}

/** The parts of a mask that hang together, by their corners too unless told otherwise. */
export function blobsOf(mask: Uint8Array, { width, height }: Size, byCorners = true): Blob[] {
  const waiting = mask.slice();
  const blobs: Blob[] = [];
  for (let seed = waiting.indexOf(1); seed >= 0; seed = waiting.indexOf(1, seed)) {
    const box = { left: width, top: height, right: 0, bottom: 0 };
    const pixels = [seed];
    waiting[seed] = 0;
    for (const pixel of pixels) {
      const x = pixel % width;
      const y = (pixel - x) / width;
      box.left = Math.min(box.left, x);
      box.right = Math.max(box.right, x + 1);
      box.top = Math.min(box.top, y);
      box.bottom = Math.max(box.bottom, y + 1);
      for (let row = Math.max(0, y - 1); row <= Math.min(height - 1, y + 1); row++) {
        const reach = byCorners || row === y ? 1 : 0;
        for (let at = row * width + Math.max(0, x - reach); at <= row * width + Math.min(width - 1, x + reach); at++) {
          if (waiting[at]) pixels.push(at);
          waiting[at] = 0;
        }
      }
    }
    blobs.push({ box, pixels });
  }
  return blobs;
}
