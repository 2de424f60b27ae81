// The ways to read a panel's marks, in the order in which they are tried.

import type { MarkKind } from "@unchart/table";
import { type Choice, judge } from "../check/judge.ts";
import { readBoxes } from "../kinds/boxes/index.ts";
import { fillsOf } from "../kinds/canvas.ts";
import { readForest } from "../kinds/forest/index.ts";
import { seenBars } from "../perceive/seen-bars.ts";
import { curvesAlone } from "../perceive/seen-curves.ts";
import type { Scene } from "../scene.ts";
import { bridged } from "./bridge.ts";
import { flattened } from "./flatten.ts";
import { addStrokes, chooseReading, hasColouredStray, readStrokes } from "./from-ink.ts";
import { readDrawing, readShapes } from "./from-shapes.ts";
import type { Reader } from "./reading.ts";
import { unveil } from "./unveil.ts";

/** A reading, with the scene that it was made from. */
export interface Attempt {
  scene: Scene;
  choice: Choice | undefined;
}

export interface Way {
  read(scene: Scene): Attempt | undefined;
  /** How much sounder another way's table must be to replace this one's. */
  lead(choice: Choice, scene: Scene): number;
}

/** A kind whose reader knows it when it sees it, and so needs no drawing back. */
function fromKind(read: Reader): Way["read"] {
  return (scene) => read(scene).map((reading) => ({ scene, choice: { reading, fit: 1 } }))[0];
}

function fromInk(found: Scene): Attempt {
  const scene = unveil(flattened(bridged(found)));
  return { scene, choice: chooseReading(scene) };
}

/** The network's bars survive a shaded ground, a picture behind them, or the lack of an axis. */
function fromSeenBars(scene: Scene): Attempt | undefined {
  const covered = scene.covered.filter((box) => scene.legend.every(({ swatch }) => swatch !== box));
  const raster = scene.look.endsWith("bars") ? fillsOf({ ...scene, covered }) : undefined;
  const reading = raster && readShapes({ ...scene, raster }, seenBars(raster, scene.masks, scene.plot));
  const judged = reading && judge(scene, reading);
  return (
    judged && {
      scene,
      choice: scene.legend.some(({ shape }) => shape === "line")
        ? addStrokes(scene, judged)
        : { reading, fit: Math.max(judged.fit, Math.min(0.9, judged.fit + 0.3)) },
    }
  );
}

/** The network's curves survive a scanned grid that is as dark as they are. */
function fromSeenCurves(found: Scene): Attempt | undefined {
  if (!["lines", "survival", "scatter", "boxes"].includes(found.look)) return undefined;
  const scene = { ...found, raster: curvesAlone(found) };
  const choice = readStrokes(scene);
  // A grid is grey, so coloured ink that is left over is a series that the network missed.
  return choice && hasColouredStray(found, judge(found, choice.reading)) ? undefined : { scene, choice };
}

/** A drawing that was understood gives a few series at exact places. Ink could only tell less. */
function leadOfDrawing({ reading: { tracks }, fit }: Choice, { legend }: Scene): number {
  const isTidy =
    (legend.length === 0 || tracks.some(({ name }) => name)) &&
    tracks.filter(({ name }) => !name).length <= 4 &&
    tracks.every(({ marks }) => marks.every(({ exact }) => exact));
  return isTidy ? fit : 0.65 * fit ** 4;
}

const LEADS: Partial<Record<MarkKind, number>> = { bar: 0.6, point: 0.8 };

export const WAYS: readonly Way[] = [
  { read: fromKind(readForest), lead: () => 1 },
  { read: fromKind(readBoxes), lead: () => 0.75 },
  { read: (scene) => ({ scene, choice: readDrawing(scene) }), lead: leadOfDrawing },
  // Lines can explain any ink, even a grid's, where bars and markers cannot.
  { read: fromInk, lead: ({ reading, fit }) => (LEADS[reading.tracks[0]!.kind] ?? 0.12) * fit ** 4 },
  { read: fromSeenBars, lead: ({ fit }) => 0.1 * fit ** 4 },
  { read: fromSeenCurves, lead: ({ fit }) => 0.1 * fit ** 4 },
];
