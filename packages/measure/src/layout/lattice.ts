import { mean, median } from "@unchart/table";

export type Span = [from: number, to: number];

export function middleOf([from, to]: Span): number {
  return (from + to) / 2;
}

export function hullOf(spans: readonly Span[]): Span {
  return [Math.min(...spans.map(([from]) => from)), Math.max(...spans.map(([, to]) => to))];
}

/** Joins the spans that are less than `gap` apart. */
export function mergeSpans(spans: readonly Span[], gap: number): Span[] {
  const merged: Span[] = [];
  for (const [from, to] of [...spans].sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && from - last[1] < gap) last[1] = Math.max(last[1], to);
    else merged.push([from, to]);
  }
  return merged;
}

/** The pieces gathered into `count` cells from one centre to the other, if each cell's pieces are centred in it. */
function cellsOf(pieces: readonly Span[], [first, last]: Span, count: number, slack: number): Span[] | undefined {
  const pitch = (last - first) / (count - 1);
  const cells: Span[] = [];
  for (const piece of pieces) {
    const index = Math.round((middleOf(piece) - first) / pitch);
    if (index === cells.length) cells.push([...piece]);
    else if (index === cells.length - 1 && index >= 0) cells[index]![1] = piece[1];
    else return undefined;
  }
  const isCentred = (cell: Span, index: number): boolean => Math.abs(middleOf(cell) - first - index * pitch) <= slack;
  return cells.length === count && cells.every(isCentred) ? cells : undefined;
}

/** Gaps within a label are spaces: narrow, and not much wider than the gaps between labels. */
function keepsWords(cells: readonly Span[], pieces: readonly Span[], widestSpace: number): boolean {
  const [between, within]: [number[], number[]] = [[], []];
  pieces.slice(1).forEach(([from], i) => {
    (cells.some((cell) => cell[0] === from) ? between : within).push(from - pieces[i]![1]);
  });
  return Math.max(0, ...within) <= Math.min(widestSpace, 1.2 * median(between));
}

const MOST_PIECES_A_LABEL = 6;

/**
 * Labels stand at even steps, which tells the space between two labels from the space within one.
 * Gathers pieces of text into as many evenly spaced labels as possible, and at least three.
 */
export function evenlySpaced(pieces: readonly Span[], slack: number, widestSpace: number): Span[] | undefined {
  const most = Math.min(MOST_PIECES_A_LABEL, pieces.length - 2);
  for (let count = pieces.length; count >= Math.max(3, pieces.length / MOST_PIECES_A_LABEL); count--) {
    for (let head = 0; head < most; head++) {
      for (let tail = 1; tail <= most; tail++) {
        const ends: Span = [
          middleOf([pieces[0]![0], pieces[head]![1]]),
          middleOf([pieces.at(-tail)![0], pieces.at(-1)![1]]),
        ];
        const cells = ends[1] > ends[0] ? cellsOf(pieces, ends, count, slack) : undefined;
        if (cells && keepsWords(cells, pieces, widestSpace)) return cells;
      }
    }
  }
  return undefined;
}

/** How far places stray from even steps, on average. */
export function unevenness(places: readonly number[]): number {
  const steps = places.slice(1).map((place, i) => place - places[i]!);
  const usual = median(steps);
  return mean(steps.map((step) => Math.abs(step - usual)));
}

/** Negative by as much as the spans lie apart. */
export function overlapOf(a: Span, b: Span): number {
  return Math.min(a[1], b[1]) - Math.max(a[0], b[0]);
}

/** Gathers things that are linked, directly or through others. */
export function clustersOf<T>(things: readonly T[], isLinked: (a: T, b: T) => boolean): T[][] {
  const left = new Set(things);
  return things.flatMap((seed) => {
    if (!left.delete(seed)) return [];
    const cluster = [seed];
    for (const member of cluster)
      for (const other of left) if (isLinked(member, other) && left.delete(other)) cluster.push(other);
    return [cluster];
  });
}
