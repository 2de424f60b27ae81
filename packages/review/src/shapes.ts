import type { Cell } from "@unchart/table";

export type Marked = Pick<Cell, "trusted" | "valueTrusted" | "source">;

/** An SVG path about the origin. The value's trust shows by shape: a diamond is in doubt, and a square was corrected. */
export function markShape({ trusted, valueTrusted = trusted, source }: Marked, radius: number): string {
  const [reach, side] = [1.6 * radius, 2 * radius];
  if (!valueTrusted) return `M0 ${-reach}L${reach} 0L0 ${reach}L${-reach} 0Z`;
  if (source === "corrected") return `M${-radius} ${-radius}h${side}v${side}h${-side}Z`;
  return `M${-radius} 0a${radius} ${radius} 0 1 0 ${side} 0a${radius} ${radius} 0 1 0 ${-side} 0Z`;
}
