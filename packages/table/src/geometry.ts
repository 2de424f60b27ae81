import { applyTransform, type Box, type Position, type Transform, type Word } from "./picture.ts";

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

/** `grow`, by different margins across and down. */
export function padded({ left, top, right, bottom }: Box, x: number, y: number): Box {
  return { left: left - x, top: top - y, right: right + x, bottom: bottom + y };
}

/** The space between two boxes from side to side; negative by as much as they overlap. */
export function gapX(a: Box, b: Box): number {
  return Math.max(a.left, b.left) - Math.min(a.right, b.right);
}

/** The space between two boxes from top to bottom; negative by as much as they overlap. */
export function gapY(a: Box, b: Box): number {
  return Math.max(a.top, b.top) - Math.min(a.bottom, b.bottom);
}

export function distanceBetween(a: Position, b: Position): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** How much of `box` lies in `other`, from 0 to 1. */
export function shareIn(box: Box, other: Box): number {
  return areaOf(intersectionOf(box, other)) / (areaOf(box) || 1);
}

/** The area that two boxes share, over the area that either covers. */
export function overlapShare(a: Box, b: Box): number {
  const shared = areaOf(intersectionOf(a, b));
  return shared / (areaOf(a) + areaOf(b) - shared || 1);
}

/** From the picture into the frame of text turned by `angle`, where x runs along the line and y down across it. */
export function turned([x, y]: Position, angle: number): Position {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return [x * cos - y * sin, x * sin + y * cos];
}

export function shiftBy([x, y]: Position): Transform {
  return [1, 0, 0, 1, x, y];
}

/** By how much a transform that keeps shapes enlarges them. */
export function zoomOf([a, b]: Transform): number {
  return Math.hypot(a, b);
}

/** The angle that text has after the transform, from above -180 up to 180. */
export function turnAngle([a, b]: Transform, angle: number): number {
  return 180 - ((900 - angle - Math.round((Math.atan2(-b, a) * 180) / Math.PI)) % 360);
}

export function moveWord(word: Word, transform: Transform): Word {
  return { ...word, box: transformBox(transform, word.box), angle: turnAngle(transform, word.angle) };
}

/** The whole pixels whose centres lie in the box and in the picture. */
export function wholePixels({ width, height }: { width: number; height: number }, box: Box): Box {
  const within = (value: number, limit: number): number => Math.min(limit, Math.max(0, Math.round(value)));
  return {
    left: within(box.left, width),
    top: within(box.top, height),
    right: within(box.right, width),
    bottom: within(box.bottom, height),
  };
}
