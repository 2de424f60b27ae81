import { pageOfPixels } from "@unchart/documents";
import { expect } from "vitest";
import { onPage } from "../../../documents/test/drawing.ts";
import { findFigures, measure, sceneOf } from "../../src/index.ts";

/** The figures on an open page, found as the pipeline finds them. */
export async function figuresOn(open) {
  return open.mayHoldChart() ? findFigures(open.page(), open.encode !== undefined) : [];
}

export function figuresIn(bytes, page = 1) {
  return onPage(bytes, figuresOn, page);
}

/** The picture must be found to be one figure. */
export async function figureOf(raster) {
  const figures = await findFigures(pageOfPixels(raster), true);
  expect(figures.length, "figures in the picture").toBe(1);
  return figures[0];
}

export async function readScene(raster) {
  const figure = await figureOf(raster);
  return sceneOf(figure.cutting, figure);
}

export async function measurePicture(raster, axes = {}) {
  return measure(await figureOf(raster), axes);
}

/** All the lines of text that a figure takes as its own. */
export function linesOf({ cutting: { ticks, texts, keys } }) {
  return [...Object.values(ticks).flat(), ...texts, ...keys.flatMap(({ label }) => label.lines)];
}

/** Matches a number that is at most `within` off. */
export function near(value, within) {
  return expect.toSatisfy((other) => Math.abs(other - value) <= within, `${value} ± ${within}`);
}
