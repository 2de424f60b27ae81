import { applyTransform, type Box, type Position, type Transform } from "./picture.ts";

export function widthOf({ left, right }: Box): number {
  return right - left;
}

export function heightOf({ top, bottom }: Box): number {
  return bottom - top;
}

export function areaOf(box: Box): number {
  return Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));
}

export function centreOf({ left, top, right, bottom }: Box): Position {
  return [(left + right) / 2, (top + bottom) / 2];
}

export function grow({ left, top, right, bottom }: Box, margin: number): Box {
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

export function holds({ left, top, right, bottom }: Box, [x, y]: Position): boolean {
  return x >= left && x < right && y >= top && y < bottom;
}

export function encloses(outer: Box, inner: Box): boolean {
  return (
    outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom
  );
}

export function unionOf(boxes: Iterable<Box>): Box {
  const union = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { left, top, right, bottom } of boxes) {
    union.left = Math.min(union.left, left);
    union.top = Math.min(union.top, top);
    union.right = Math.max(union.right, right);
    union.bottom = Math.max(union.bottom, bottom);
  }
  return union;
}

export function boxAround(positions: readonly Position[]): Box {
  return unionOf(positions.map(([x, y]) => ({ left: x, top: y, right: x, bottom: y })));
}

/** Where the boxes do not meet, the result's width or height is the gap between them, negated. */
export function intersectionOf(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** The larger of the gaps across and down. Negative when the boxes overlap. */
export function gapBetween(a: Box, b: Box): number {
  const shared = intersectionOf(a, b);
  return Math.max(-widthOf(shared), -heightOf(shared));
}

/** The upright box around the transformed corners. */
export function transformBox(transform: Transform, { left, top, right, bottom }: Box): Box {
  const corners: Position[] = [
    [left, top],
    [right, top],
    [left, bottom],
    [right, bottom],
  ];
  return boxAround(corners.map((corner) => applyTransform(transform, corner)));
}

/** One transform that does what these do in turn. */
export function chain(...transforms: [Transform, ...Transform[]]): Transform {
  return transforms.reduce(([a, b, c, d, e, f], next) => {
    const [p, q, r, s] = next;
    return [p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, ...applyTransform(next, [e, f])];
  });
}

export function invert([a, b, c, d, e, f]: Transform): Transform {
  const area = a * d - b * c;
  return [d / area, -b / area, -c / area, a / area, (c * f - d * e) / area, (b * e - a * f) / area];
}
