import type { VectorPath } from "@unchart/table";
import { valueAxesOf } from "../axes.ts";
import { chooseReading } from "../choose.ts";
import type { Choice } from "../judge.ts";
import type { Scene } from "../scene.ts";
import { readPaths } from "./read.ts";
import { withExactScales } from "./scales.ts";
import { shapesOf } from "./shapes.ts";
import { snapToPaths } from "./snap.ts";

/** When the paths explain this much of the ink, the pixels have nothing to add. */
const SURE_FIT = 0.8;

/** Reads a chart whose paths are known: from them alone where it can, else from its pixels, made exact. */
export function chooseExactly(seen: Scene, paths: readonly VectorPath[]): { scene: Scene; choice?: Choice } {
  const shapes = shapesOf(paths, seen);
  const scene = withExactScales(seen, shapes);
  const drawn = readPaths(scene, shapes);
  if (drawn && drawn.fit >= SURE_FIT) return { scene, choice: drawn };
  const measured = chooseReading(scene);
  if (!measured || (drawn && drawn.fit >= measured.fit)) return { scene, choice: drawn };
  const { horizontal, zero } = measured.reading;
  // Where the pixels put zero is no help to a scale that is exact.
  const isRefitted = valueAxesOf(scene, horizontal)[0] !== valueAxesOf(seen, horizontal)[0];
  const reading = { ...snapToPaths(measured.reading, shapes, scene), zero: isRefitted ? undefined : zero };
  return { scene, choice: { ...measured, reading } };
}
