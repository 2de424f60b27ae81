import { type Bar, rimOf } from "./bar.ts";

/** A dark line across a bar: the outline between two segments, or a stripe of a pattern. */
export interface Fence {
  height: number;
  /** From 0 to 1. A faint line is less likely to be an outline. */
  faintness: number;
}

/** How the darkness falls away on one side of a level. */
interface Flank {
  step: number;
  next: number;
  drop: number;
  /** The share of the next level that is still dark. */
  cover: number;
}

const MOST_FENCES = 40;
const LEAST_RIDGE = 0.1;
const LEAST_STEP = 0.2;

/** The fences from a bar's foot to its end, both included. `dark` says how dark each level is from side to side. */
export function fencesOf(bar: Bar, dark: readonly number[]): Fence[] {
  const half = Math.min(1, bar.ground.canvas.rule / 4);
  const end = rimOf(bar).height - half;
  const inner = dark
    .flatMap((_, level) => fenceAt(dark, level, half) ?? [])
    .filter(({ height }) => height > 1.5 && height < end - 1.5)
    .sort((a, b) => a.faintness - b.faintness)
    .slice(0, MOST_FENCES)
    .sort((a, b) => a.height - b.height);
  return [{ height: 0, faintness: 0 }, ...inner, { height: end, faintness: 0 }];
}

/** `half` is half the width of an outline. */
function fenceAt(dark: readonly number[], level: number, half: number): Fence | undefined {
  const own = dark[level]!;
  const [below, above] = [-1, 1].map((step) => {
    const [next = 1, ...further] = [1, 2, 3].map((n) => dark[level + n * step] ?? 1);
    const drop = own - Math.min(next, ...further);
    return { step, next, drop, cover: Math.max(0, 1 - (own - next) / drop) };
  }) as [Flank, Flank];
  const [steep, gentle] = below.drop > above.drop ? [below, above] : [above, below];
  // A thin line is spread over two levels.
  const spill = Math.max(0, Math.max(below.next, above.next) - own + steep.drop);
  const faintness = 1 - Math.min(1, own + spill / 2);
  if (gentle.drop > LEAST_RIDGE) {
    const isCrest = own >= below.next && own > above.next;
    return isCrest ? { height: level + 0.5 + (above.cover - below.cover) / 2, faintness } : undefined;
  }
  // A dark fill hides its outline, which lies just within its edge.
  const isEdge = steep.drop >= LEAST_STEP && steep.cover <= 0.8 && gentle.next <= own + 0.2 * steep.drop;
  return isEdge ? { height: level + 0.5 + steep.step * (0.5 + steep.cover - half), faintness } : undefined;
}
