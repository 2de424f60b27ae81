import type { VectorPath } from "@unchart/table";
import { type Choice, chooseReading } from "../choose.ts";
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
  return { scene, choice: { ...measured, reading: snapToPaths(measured.reading, shapes, scene) } };
}
