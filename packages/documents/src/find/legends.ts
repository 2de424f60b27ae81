import {
  type Box,
  type Colour,
  centreOf,
  encloses,
  gapBetween,
  grow,
  heightOf,
  unionOf,
  widthOf,
} from "@unchart/table";
import { colourAt, differ } from "../raster.ts";
import { boxOfAll, groupsOf } from "./groups.ts";
import { type Label, textLength } from "./labels.ts";
import type { Sheet } from "./sheet.ts";
import { middleOf } from "./spans.ts";

export interface Legend {
  box: Box;
  colours: Colour[];
}

interface Entry {
  box: Box;
  key: Box;
  name: Label;
}

function entryOf(name: Label, keys: readonly Box[]): Entry | undefined {
  const { box, size } = name;
  const key = keys.find((key) => {
    const gap = box.left - key.right;
    const isLevel = Math.abs(middleOf(key, "down") - middleOf(box, "down")) < 0.5 * size;
    return (
      isLevel &&
      gap > 0 &&
      gap < 2 * size &&
      widthOf(key) > 0.5 * size &&
      widthOf(key) < 7 * size &&
      heightOf(key) < 3 * size
    );
  });
  return key && { box: unionOf([key, box]), key, name };
}

function areListed(a: Entry, b: Entry): boolean {
  const { size } = a.name;
  const isUnder = Math.abs(a.name.box.left - b.name.box.left) < 0.5 * size && gapBetween(a.box, b.box) < 2.5 * size;
  const isBeside =
    Math.abs(middleOf(a.key, "down") - middleOf(b.key, "down")) < 2 && gapBetween(a.box, b.box) < 12 * size;
  return isUnder || isBeside;
}

/** Lists of swatches, each with a name to its right. */
export function legendsOf(sheet: Sheet, labels: readonly Label[]): Legend[] {
  const patches = sheet.patches.filter(({ filled, fullness }) => filled && fullness > 0.7).map(({ box }) => box);
  const keys = [...sheet.keys, ...patches, ...sheet.graphics];
  const names = labels.filter((label) => label.direction === "across" && (label.word || textLength(label) > 1.2));
  const entries = names.flatMap((name) => entryOf(name, keys) ?? []);
  return groupsOf(entries, 100, areListed)
    .filter((listed) => listed.length >= 2)
    .map((listed) => {
      const [box, { size }] = [boxOfAll(listed), listed[0]!.name];
      const frames = sheet.graphics.filter(
        (graphic) => gapBetween(graphic, box) < 0 && encloses(grow(box, 3 * size), graphic),
      );
      return {
        box: unionOf([box, ...frames]),
        colours: listed.map(({ key }) => colourAt(sheet.raster, ...centreOf(key))),
      };
    });
}

/** True when the plot has marks in at least half of the legend's colours. */
export function explains({ colours }: Legend, plot: Box, { raster }: Sheet): boolean {
  const isUsed = (colour: Colour): boolean => {
    for (let y = plot.top; y < plot.bottom; y++) {
      for (let x = plot.left; x < plot.right; x += 3) if (!differ(colourAt(raster, x, y), colour)) return true;
    }
    return false;
  };
  return colours.filter(isUsed).length >= colours.length / 2;
}
