import { listOf, type PlotLook } from "@unchart/table";
import type { Random } from "../../random.ts";
import { names } from "../words.ts";
import { categoryScale, linearScale, logScale, type NumberScale, type RowScale, rowsOn, timeScale } from "./scales.ts";

export type Mark = "bar" | "line" | "area" | "point" | "box" | "step" | "tile";

export interface SeriesPlan {
  name: string;
  mark: Mark;
  /** Whether it is read on the second value axis. */
  isSecondary: boolean;
}

/** What a chart with axes is about. Panels of one figure may share this and differ in their values. */
export interface Content {
  look: PlotLook;
  x: RowScale;
  /** Present when x is a number, and series need not keep to the rows. */
  xNumbers?: NumberScale;
  y: NumberScale;
  y2?: NumberScale;
  series: SeriesPlan[];
  isLying: boolean;
  isStacked: boolean;
  hasMarkers: boolean;
  hasErrorBars: boolean;
}

/** How many labels fit along each side. */
export interface Room {
  across: number;
  down: number;
}

function numberScale(random: Random, logChance: number, most: number): NumberScale {
  return random.chance(logChance) ? logScale(random) : linearScale(random, true, false, most);
}

function seriesCount(random: Random, most: number): number {
  return Math.min(most, random.pick([1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8]));
}

function plans(random: Random, marks: readonly Mark[], hasSecond: boolean): SeriesPlan[] {
  const notes = hasSecond ? random.pick([" (right scale)", " (RHS)", ", right axis"]) : "";
  return names(random, marks.length, random.pick([2, 3, 6])).map((name, index) => {
    const isSecondary = hasSecond && index === marks.length - 1;
    return { name: isSecondary ? name + notes : name, mark: marks[index]!, isSecondary };
  });
}

function barContent(random: Random, look: PlotLook, room: Room): Content {
  const [isLying, isBox] = [look === "lying-bars" || (look === "boxes" && random.chance(0.15)), look === "boxes"];
  const count = seriesCount(random, isBox ? 3 : 6);
  const isStacked = !isBox && count > 1 && random.chance(0.4);
  const lanes = isStacked ? 1 : count;
  const most = Math.max(2, isLying ? room.down * (lanes > 2 ? 0.6 : 1.4) : (4 * room.across) / lanes);
  const rows = random.integer(2, Math.min(most, random.pick(isBox ? [2, 3, 5, 9] : [4, 7, 12, 30])));
  const isTimed = !isLying && !isBox && rows > 3 && random.chance(0.35);
  const over: Mark[] =
    look === "bars" && rows > 2 && random.chance(0.2) ? [random.pick(["line", "line", "point"])] : [];
  const hasSecond = over.length > 0 && random.chance(0.6);
  const mostTicks = Math.min(10, isLying ? room.across : room.down);
  return {
    look,
    x: isTimed
      ? timeScale(random, rows, room.across * random.pick([1, 1.7, 3, 3.8]), 0.5)
      : categoryScale(random, rows, isLying ? 7 : random.pick([1, 2, 4])),
    y: linearScale(random, true, !isBox, mostTicks),
    y2: hasSecond ? linearScale(random, true, false, mostTicks) : undefined,
    series: plans(random, [...listOf(count, (): Mark => (isBox ? "box" : "bar")), ...over], hasSecond),
    isLying,
    isStacked,
    hasMarkers: random.chance(0.5),
    hasErrorBars: !isStacked && !isTimed && random.chance(0.35),
  };
}

function lineContent(random: Random, look: PlotLook, room: Room): Content {
  const marks: Partial<Record<PlotLook, Mark>> = { areas: "area", scatter: "point", survival: "step" };
  const mark = marks[look] ?? "line";
  const count = seriesCount(random, mark === "line" ? 8 : 4);
  const isFree = mark === "point" || mark === "step";
  const sort = isFree
    ? "curve"
    : random.pick(mark === "area" ? ["time"] : ["time", "time", "category", "points", "curve", "curve"]);
  const [across, down] = [Math.min(10, room.across), Math.min(10, room.down)];
  const numbers = mark === "step" ? linearScale(random, false, true, across) : numberScale(random, 0.2, across);
  const rows = random.integer(4, sort === "time" ? random.pick([12, 40, 200]) : Math.min(12, 2 * across));
  const x = {
    time: () =>
      timeScale(random, rows, room.across * random.pick([0.7, 1, 2.5]), random.pick([0, 0.5, 0.5, rows / 18])),
    category: () => categoryScale(random, rows, 2),
    points: () =>
      rowsOn(
        numbers,
        random.chance(0.6) ? numbers.ticks.map(({ place }) => place) : listOf(rows, (i) => ((i + 0.3) / rows) ** 1.5),
      ),
    curve: () =>
      rowsOn(
        numbers,
        listOf(101, (i) => i / 100),
      ),
  }[sort as "time"]();
  const hasSecond = mark === "line" && count > 1 && random.chance(0.12);
  const isSparse = x.rows.length < 30;
  return {
    look,
    x,
    xNumbers: sort === "curve" || sort === "points" ? numbers : undefined,
    y: mark === "area" || mark === "step" ? linearScale(random, false, true, down) : numberScale(random, 0.12, down),
    y2: hasSecond ? linearScale(random, true, false, down) : undefined,
    series: plans(
      random,
      listOf(count, (): Mark => mark),
      hasSecond,
    ),
    isLying: false,
    isStacked: mark === "area" && random.chance(0.65),
    hasMarkers: isSparse && random.chance(sort === "time" ? 0.4 : 0.85),
    hasErrorBars: isSparse && sort !== "time" && random.chance(0.45),
  };
}

/** A row for each study, with its estimate and interval. */
function forestContent(random: Random, room: Room): Content {
  const rows = random.integer(3, Math.max(3, 1.3 * room.down));
  return {
    ...barContent(random, "lying-bars", room),
    look: "forest",
    x: { ...categoryScale(random, rows, 3), marks: [], groups: undefined },
    y: numberScale(random, 0.6, 4),
    series: plans(random, ["point"], false),
    isStacked: false,
    hasErrorBars: true,
  };
}

function heatmapContent(random: Random, room: Room): Content {
  const content = barContent(random, "heatmap", room);
  const y = { ...content.y, ...categoryScale(random, random.integer(3, Math.max(3, 1.3 * room.down)), 2) };
  return { ...content, y: { ...y, factor: undefined, groups: undefined }, series: plans(random, ["tile"], false) };
}

export function contentOf(random: Random, look: Exclude<PlotLook, "pie">, room: Room): Content {
  if (look === "forest") return forestContent(random, room);
  if (look === "heatmap") return heatmapContent(random, room);
  return ["bars", "lying-bars", "boxes"].includes(look)
    ? barContent(random, look, room)
    : lineContent(random, look, room);
}
