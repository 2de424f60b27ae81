import {
  type Box,
  boxAround,
  decimalMarkOf,
  type GivenAxes,
  gapBetween,
  grow,
  holds,
  leastBy,
  type Transform,
  unionOf,
} from "@unchart/table";
import type { Text } from "../perceive/elements.ts";
import { findRules } from "../perceive/rules.ts";
import { SIDES } from "../pixels/sides.ts";
import type { Axis, LegendEntry, Remark, Scene } from "../scene.ts";
import { isUpright, type Side, spanOf } from "../spans.ts";
import { buildAxis } from "./axis.ts";
import { backgroundOf } from "./background.ts";
import type { Cutting } from "./cutting.ts";
import { resetAxis, setAxesOf } from "./given-axes.ts";
import {
  fromEnd,
  headsOf,
  isMultiplier,
  isUnitLine,
  paragraphsOf,
  sideOfTitle,
  titlesOf,
  withMultiplier,
} from "./headings.ts";
import { areInLine, areOneBlock, labelsOf } from "./labels.ts";
import { exactPlot } from "./plot-box.ts";
import { likeSiblings } from "./siblings.ts";
import { isSlanted, runOf } from "./tick-run.ts";
import { withTiersSorted } from "./tiers.ts";

/** What a panel's surroundings add to it. */
export interface Setting {
  toFigure: Transform;
  /** The years that its page mentions. */
  years: readonly number[];
}

function remarksOf(texts: readonly Text[]): Remark[] {
  const isValue = ({ role, text }: Text): boolean => role === "value" && !/\p{L}{2}/u.test(text);
  const isSign = ({ text }: Text): boolean => /^[%°º\p{Sc}] ?\p{L}?$/u.test(text);
  const areOne = (a: Text, b: Text): boolean =>
    isValue(a) || isValue(b) ? areInLine(a, b, 0.7) && (isSign(a) || isSign(b)) : areOneBlock(a, b);
  return labelsOf(texts, areOne).map(({ lines, number: _, ...label }) => {
    const { role, roles, colour } = leastBy(lines, ({ length }) => -length)!;
    return { ...label, role, roles, colour };
  });
}

function legendOf({ keys }: Cutting): LegendEntry[] {
  const labels = keys.map(({ label }) => label);
  const names = labels.some(({ confidence }) => confidence < 1) ? likeSiblings(labels) : labels;
  return keys.map(({ label, ...key }, index) => ({
    ...key,
    name: names[index]!.text.replace(/^[-—_·.'`=]+ ?(?=\p{L})|\|$/gu, ""),
    isUnsure: label.isUnsure,
  }));
}

/** Amounts with their unit that keep to a corner of the plot name its series, however evenly they count. */
function isKey({ ticks, unit, side }: Axis, plot: Box): boolean {
  const [from, to] = spanOf(plot, isUpright(side));
  return /\p{L}/u.test(unit ?? "") && ticks.at(-1)!.pixel - ticks[0]!.pixel < 0.35 * (to - from);
}

/** A panel's labels and other text, with what their places show them to be. */
function sortedText(cutting: Cutting): Pick<Cutting, "ticks" | "texts"> {
  const { ticks: bottom, texts } = withTiersSorted(cutting.ticks.bottom ?? [], cutting.texts, cutting.plot);
  const ticks = { ...cutting.ticks, ...(bottom.length > 0 && { bottom }) };
  const heads = (["left", "right"] as const).flatMap((side) => {
    const own = headsOf(ticks[side] ?? [], texts);
    if (own.length > 0) ticks[side] = ticks[side]!.filter((text) => !own.includes(text));
    return own;
  });
  // With no axis to stand at, a unit is that of the printed values.
  const isSubtitle = ({ role, text, box }: Text): boolean =>
    role === "axis-title" && !ticks.left && !ticks.right && isUnitLine(text) && box.bottom < cutting.plot.top;
  const rest = texts.filter((text) => !heads.includes(text));
  return {
    ticks,
    texts: [
      ...rest.map((text): Text => (isSubtitle(text) ? { ...text, role: "title" } : text)),
      ...heads.map((text): Text => ({ ...text, role: "axis-title" })),
    ],
  };
}

/** Calibrates a panel's axes and sorts its text. `given` axes replace the scales that are read. */
export function sceneOf(cutting: Cutting, { toFigure, years }: Setting, given: GivenAxes = {}): Scene {
  const { raster, textHeight, look, keys } = cutting;
  const { ticks, texts } = sortedText(cutting);
  const rules = findRules(raster);
  const set = setAxesOf(given, toFigure, ticks);
  const spanned = set.map(({ side, anchors }) =>
    boxAround(anchors.map(({ at }) => (isUpright(side) ? [cutting.plot.left, at[1]] : [at[0], cutting.plot.bottom]))),
  );
  const plot = unionOf([exactPlot(cutting, rules), ...spanned]);
  const sides = SIDES.filter((side) => ticks[side]);
  const multipliers = texts.filter((text) => isMultiplier(text) && sides.some((side) => fromEnd(text, plot, side) < 4));
  const withRole = (role: Text["role"]): Text[] =>
    texts.filter((text) => text.role === role && !multipliers.includes(text));
  const [axisTitles, groups] = [paragraphsOf(withRole("axis-title")), labelsOf(withRole("tick-group"), areOneBlock)];
  const { title, subtitle } = titlesOf(withRole("title"));
  const inKeys = new Set(keys.flatMap((key) => key.shapes.map(({ order }) => order)));
  const shapes = cutting.shapes.filter(({ order }) => !inKeys.has(order));
  const axes: Scene["axes"] = {};
  for (const side of sides) {
    const isOwn = (label: (typeof groups)[number]): boolean => sideOfTitle(label, plot, sides) === side;
    const own = axisTitles.filter(isOwn);
    const axisTitle = leastBy(
      own,
      ({ box, text }) => gapBetween(box, plot) + (/^\d{4}\b/.test(text) ? 9 * textHeight : 0),
    )?.text;
    const mayBeTime = !isUpright(side) || look === "lying-bars";
    const context = {
      axisTitle: own.find(({ text }) => /^\d{4}\b/.test(text))?.text ?? axisTitle ?? "",
      title: withRole("title")
        .map(({ text }) => text)
        .join(" "),
      years,
    };
    const others = [...sides.flatMap((other) => (other === side ? [] : ticks[other]!)), ...texts];
    const decimalMark = decimalMarkOf(others.flatMap(({ number }) => number ?? []));
    const run = { ...runOf(ticks[side]!, side, groups.filter(isOwn)), decimalMark };
    const holdsValues = isUpright(side) !== ["lying-bars", "forest"].includes(look);
    const axis = {
      ...buildAxis({ raster, rules, plot, shapes }, run, side, holdsValues, mayBeTime ? context : undefined),
      title: axisTitle,
    };
    const multiplier = multipliers.find((text) => leastBy(sides, (other: Side) => fromEnd(text, plot, other)) === side);
    axes[side] = multiplier ? withMultiplier(axis, multiplier) : axis;
  }
  // Only a second scale has a reason to stand opposite an axis. Words there name the marks.
  const strays: Text[] = [];
  for (const [usual, other] of [
    ["left", "right"],
    ["bottom", "top"],
  ] as const) {
    const spare =
      axes[usual] &&
      axes[other] &&
      (axes[other].scale && !isKey(axes[other], plot)
        ? axes[usual].scale || axes[usual].ticks.length > 2
          ? undefined
          : usual
        : other);
    if (!spare) continue;
    delete axes[spare];
    const names = ticks[spare]!.filter(({ text }) => /\p{L}{2}/u.test(text));
    strays.push(
      ...names.map((text): Text => ({ ...text, role: "mark-name", roles: { ...text.roles, "mark-name": 0.5 } })),
    );
  }
  for (const axis of set) axes[axis.side] = resetAxis(axis, axes[axis.side], textHeight);
  const isRemark = (text: Text): boolean =>
    !["title", "axis-title", "tick-group", "panel-letter"].includes(text.role) && !multipliers.includes(text);
  // Open markers pass for noughts.
  const areMarkers = ({ text, centre, confidence }: Text): boolean =>
    confidence < 1 && ["scatter", "lines"].includes(look) && holds(plot, centre) && /^[oO0 ]+$/.test(text);
  const words = remarksOf([...texts.filter((text) => isRemark(text) && !areMarkers(text)), ...strays]);
  const legend = legendOf(cutting);
  const lettering = [...Object.values(ticks).flat(), ...texts.filter((text) => !isRemark(text))].filter(
    (text) => !isSlanted(text) || gapBetween(text.box, plot) > 0,
  );
  return {
    raster,
    toFigure,
    background: backgroundOf(raster, look === "pie" ? undefined : plot, legend),
    textHeight,
    plot: look === "pie" ? grow(plot, textHeight) : plot,
    look,
    axes,
    legend,
    isLegendShared: cutting.isLegendShared,
    words,
    covered: [
      ...[...lettering, ...words.filter((word) => !isSlanted(word)), ...keys.flatMap(({ label }) => label.lines)].map(
        ({ box }) => box,
      ),
      ...keys.map(({ swatch }) => swatch),
      ...cutting.foreign,
      ...cutting.table.map(({ box }) => box),
    ],
    shapes,
    table: cutting.table,
    masks: cutting.masks,
    title,
    subtitle,
  };
}
