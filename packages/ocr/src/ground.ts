import type { Colour, Raster } from "@unchart/table";

/** What lies behind each pixel: the page, a panel, or a bar that text is printed on. */
export interface Ground {
  /** For each pixel, an index into `colours`. */
  owner: Int32Array;
  colours: Colour[];
}

const FLAT = 20;
const ALIKE = 14;
const FEWEST_BLOCKS = 14;
const UNOWNED = -1;
const WHITE: Colour = [255, 255, 255];

/** The mean colour of each block, or -1 in its first channel if the block is not of one colour. */
function flatBlocks({ width, rgb }: Raster, side: number, columns: number, rows: number): Int16Array {
  const blocks = new Int16Array(3 * columns * rows);
  for (let block = 0; block < columns * rows; block++) {
    const corner = 3 * side * (Math.floor(block / columns) * width + (block % columns));
    for (let channel = 0; channel < 3; channel++) {
      let low = 255;
      let high = 0;
      let total = 0;
      for (let y = 0; y < side; y++) {
        for (let x = 0, at = corner + 3 * y * width + channel; x < side; x++, at += 3) {
          const value = rgb[at]!;
          if (value < low) low = value;
          if (value > high) high = value;
          total += value;
        }
      }
      blocks[3 * block + channel] = Math.round(total / (side * side));
      if (high - low > FLAT) {
        blocks[3 * block] = -1;
        break;
      }
    }
  }
  return blocks;
}

function differs(values: ArrayLike<number>, at: number, colour: Colour, limit: number): boolean {
  return (
    Math.abs(values[at]! - colour[0]) > limit ||
    Math.abs(values[at + 1]! - colour[1]) > limit ||
    Math.abs(values[at + 2]! - colour[2]) > limit
  );
}

/** Areas of one colour, as lists of blocks. */
function flatAreas(blocks: Int16Array, columns: number): { members: number[]; colour: Colour }[] {
  const seen = new Uint8Array(blocks.length / 3);
  const areas = [];
  for (let first = 0; first < seen.length; first++) {
    if (seen[first] || blocks[3 * first]! < 0) continue;
    const seed: Colour = [blocks[3 * first]!, blocks[3 * first + 1]!, blocks[3 * first + 2]!];
    const members = [first];
    const total: Colour = [0, 0, 0];
    const visit = (next: number): void => {
      if (seen[next] !== 0 || blocks[3 * next]! < 0 || differs(blocks, 3 * next, seed, ALIKE)) return;
      seen[next] = 1;
      members.push(next);
    };
    seen[first] = 1;
    for (const block of members) {
      for (let channel = 0; channel < 3; channel++) total[channel]! += blocks[3 * block + channel]!;
      if (block % columns > 0) visit(block - 1);
      if (block % columns < columns - 1) visit(block + 1);
      visit(block - columns);
      visit(block + columns);
    }
    areas.push({ members, colour: total.map((channel) => Math.round(channel / members.length)) as Colour });
  }
  return areas;
}

/** Hands unowned pixels to their nearest owner, if they are within `limit` of its colour. Returns the owned pixels that met others. */
function spread({ width, rgb }: Raster, { owner, colours }: Ground, rim: readonly number[], limit: number): number[] {
  const queue = [...rim];
  const stopped: number[] = [];
  const reach = (from: number, next: number): void => {
    if (owner[next] !== UNOWNED) return;
    if (differs(rgb, 3 * next, colours[owner[from]!]!, limit)) stopped.push(from);
    else {
      owner[next] = owner[from]!;
      queue.push(next);
    }
  };
  for (let head = 0; head < queue.length; head++) {
    const at = queue[head]!;
    const x = at % width;
    if (at >= width) reach(at, at - width);
    if (at + width < owner.length) reach(at, at + width);
    if (x > 0) reach(at, at - 1);
    if (x < width - 1) reach(at, at + 1);
  }
  return stopped;
}

/** The owned pixels beside unowned ones. */
function rimOf(owner: Int32Array, width: number): number[] {
  const rim: number[] = [];
  const last = owner.length - 1;
  for (let at = 0; at <= last; at++) {
    if (owner[at] === UNOWNED) continue;
    const around =
      owner[at < width ? 0 : at - width]! |
      owner[Math.min(at + width, last)]! |
      owner[at < 1 ? 0 : at - 1]! |
      owner[Math.min(at + 1, last)]!;
    if (around < 0) rim.push(at);
  }
  return rim;
}

/** Every area of one colour that is too wide to be a stroke is ground, and reaches under the ink next to it. */
export function findGround(raster: Raster): Ground {
  const { width, height } = raster;
  const side = Math.max(4, Math.round(Math.sqrt(width * height) / 200));
  const [columns, rows] = [Math.floor(width / side), Math.floor(height / side)];
  const flat = flatAreas(flatBlocks(raster, side, columns, rows), columns);
  const page = flat.find(({ members }) => members.length >= FEWEST_BLOCKS)?.colour;
  // The page, or white, shows again inside a legend's frame, where small print leaves little of it clear.
  const papers = page ? [page, ...(Math.min(...page) > 150 ? [WHITE] : [])] : [];
  const areas = flat.filter(
    ({ members, colour }) =>
      members.length >= FEWEST_BLOCKS / (papers.some((paper) => !differs(colour, 0, paper, ALIKE)) ? 4 : 1),
  );
  const owner = new Int32Array(width * height);
  if (areas.length === 0) return { owner, colours: [WHITE] };
  owner.fill(UNOWNED);
  areas.forEach(({ members }, index) => {
    for (const block of members) {
      const corner = side * (Math.floor(block / columns) * width + (block % columns));
      for (let y = 0; y < side; y++) for (let x = 0; x < side; x++) owner[corner + y * width + x] = index;
    }
  });
  const ground = { owner, colours: areas.map(({ colour }) => colour) };
  spread(raster, ground, spread(raster, ground, rimOf(owner, width), 1.5 * FLAT), 255);
  return ground;
}
