import type { SKRSContext2D } from "@napi-rs/canvas";
import { type Box, boxAround, heightOf, listOf, type Position, widthOf } from "@unchart/table";
import type { Truth } from "./truth.ts";

export interface Stroke {
  colour: string;
  width: number;
  dash?: number[];
}

export type Hatch = "/" | "\\" | "x" | "-" | "|" | "+" | ".";

export interface Paint {
  fill?: string;
  /** Shades the fill towards this colour. */
  gradient?: { to: string; across: boolean };
  hatch?: { pattern: Hatch; colour: string; pitch: number };
  stroke?: Stroke;
  opacity?: number;
}

export const MARKER_SHAPES = ["circle", "square", "triangle", "diamond", "down", "cross", "plus", "star"] as const;

export interface Marker extends Paint {
  shape: (typeof MARKER_SHAPES)[number];
  radius: number;
}

const CORNERS = { square: [4, 0.5], triangle: [3, 0], diamond: [4, 0], down: [3, 0.5] } as const;
const HATCH_ANGLES = { "/": [-45], "\\": [45], x: [45, -45], "-": [0], "|": [90], "+": [0, 90], ".": [45] };

export function cornersOf({ left, top, right, bottom }: Box): Position[] {
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}

/** `turn` is in whole turns, clockwise from straight up. */
export function onCircle([x, y]: Position, radius: number, turn: number): Position {
  return [x + radius * Math.sin(2 * Math.PI * turn), y - radius * Math.cos(2 * Math.PI * turn)];
}

/** Draws on a canvas or a PDF page, and keeps the truth of what is drawn. */
export class Pen {
  readonly truth: Truth;
  readonly context: SKRSContext2D;

  constructor(context: SKRSContext2D, width: number, height: number) {
    this.context = context;
    this.truth = { width, height, panels: [], texts: [], swatches: [], bars: [], curves: [], markers: [] };
  }

  line(points: readonly Position[], stroke: Stroke): void {
    this.trace(points);
    this.stroke(stroke);
  }

  polygon(points: readonly Position[], paint: Paint): void {
    this.paint(boxAround(points), paint, () => {
      this.trace(points);
      this.context.closePath();
    });
  }

  rect(box: Box, paint: Paint, rounding = 0): void {
    if (rounding === 0) this.polygon(cornersOf(box), paint);
    else
      this.paint(box, paint, () => {
        this.context.beginPath();
        this.context.roundRect(box.left, box.top, widthOf(box), heightOf(box), rounding);
      });
  }

  /** A slice of a pie, or of a ring if `inner` is above 0. */
  wedge(centre: Position, [inner, outer]: [number, number], [from, to]: [number, number], paint: Paint): void {
    const [start, end] = [from, to].map((turn) => 2 * Math.PI * (turn - 0.25)) as [number, number];
    this.paint(boxAround([0, 0.25, 0.5, 0.75].map((turn) => onCircle(centre, outer, turn))), paint, () => {
      this.context.beginPath();
      this.context.arc(...centre, outer, start, end);
      if (inner > 0) this.context.arc(...centre, inner, end, start, true);
      else if (to - from < 1) this.context.lineTo(...centre);
      this.context.closePath();
    });
  }

  marker(at: Position, marker: Marker): void {
    const { shape, radius } = marker;
    if (shape === "circle") this.wedge(at, [0, radius], [0, 1], marker);
    else if (shape in CORNERS) {
      const [count, phase] = CORNERS[shape as keyof typeof CORNERS];
      this.polygon(
        listOf(count, (i) => onCircle(at, 1.25 * radius, (i + phase) / count)),
        marker,
      );
    } else {
      const turns = { cross: [1 / 8, 3 / 8], plus: [0, 1 / 4], star: [0, 1 / 6, 1 / 3] }[shape as "cross"];
      const stroke = { colour: marker.stroke?.colour ?? marker.fill!, width: radius / 3 };
      for (const turn of turns)
        this.line([onCircle(at, 1.2 * radius, turn), onCircle(at, 1.2 * radius, turn + 0.5)], stroke);
    }
  }

  arrow(from: Position, to: Position, stroke: Stroke, head: number): void {
    this.line([from, to], stroke);
    const back = Math.atan2(from[0] - to[0], to[1] - from[1]) / (2 * Math.PI);
    if (head > 0)
      this.polygon([to, onCircle(to, head, back - 0.05), onCircle(to, head, back + 0.05)], { fill: stroke.colour });
  }

  clipped(box: Box, draw: () => void): void {
    this.context.save();
    this.trace(cornersOf(box));
    this.context.clip();
    draw();
    this.context.restore();
  }

  private trace(points: readonly Position[]): void {
    this.context.beginPath();
    for (const [index, point] of points.entries()) this.context[index === 0 ? "moveTo" : "lineTo"](...point);
  }

  private stroke({ colour, width, dash = [] }: Stroke): void {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
    this.context.setLineDash(dash);
    this.context.stroke();
  }

  private paint(box: Box, { fill, gradient, hatch, stroke, opacity = 1 }: Paint, outline: () => void): void {
    const { context } = this;
    outline();
    if (fill) {
      context.fillStyle = fill;
      if (gradient) {
        const [x, y] = gradient.across ? [box.right, box.top] : [box.left, box.bottom];
        const shading = context.createLinearGradient(box.left, box.top, x, y);
        shading.addColorStop(0, fill);
        shading.addColorStop(1, gradient.to);
        context.fillStyle = shading;
      }
      context.globalAlpha = opacity;
      context.fill();
      context.globalAlpha = 1;
    }
    if (hatch) {
      context.save();
      context.clip();
      this.hatch(box, hatch);
      context.restore();
      outline();
    }
    if (stroke) this.stroke(stroke);
  }

  private hatch(box: Box, { pattern, colour, pitch }: NonNullable<Paint["hatch"]>): void {
    const reach = Math.hypot(widthOf(box), heightOf(box)) / 2;
    const centre: Position = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
    this.context.beginPath();
    for (const degrees of HATCH_ANGLES[pattern]) {
      for (let offset = -reach; offset < reach; offset += pitch) {
        const middle = onCircle(centre, offset, degrees / 360);
        this.context.moveTo(...onCircle(middle, reach, degrees / 360 + 0.25));
        this.context.lineTo(...onCircle(middle, reach, degrees / 360 - 0.25));
      }
    }
    this.stroke({ colour, width: pitch / 4, dash: pattern === "." ? [pitch / 4, pitch] : [] });
  }
}
