import { sum } from "@unchart/table";
import type { Random } from "../random.ts";
import { type Content, extentOf, hasBars, type Pen, type Style } from "./chart.ts";
import { chooseColours, THEMES } from "./colours.ts";
import { textWidth, tickWriter } from "./text.ts";

type Page = Pick<Style, "width" | "height" | "font" | "fontSize">;

const TITLES = ["", "", "Trends by country", "Annual figures", "Selected economies", "Change over time", "Figure 3"];
const DASHES = [[], [6, 3], [2, 2], [8, 3, 2, 3]];
const MARKERS = ["circle", "square", "triangle", "diamond"] as const;
/** The most that a library adds to a name in its legend. */
const KEY_WIDTH = 70;
/** The most that lies above and below a plot, in font sizes. */
const MARGINS = 9;

function choosePage({ series }: Content, fonts: readonly string[], random: Random): Page {
  const [width, height] = [random.integer(700, 1000), random.integer(480, 720)];
  const face = { font: random.pick(fonts), fontSize: random.integer(10, 16) };
  // A legend inside the plot must fit, however long its names.
  const needed = series.map(({ name }) => Math.ceil(1.7 * (textWidth(name, face) + KEY_WIDTH)));
  return { ...face, height, width: Math.max(width, ...needed) };
}

function choosePens({ kind, series }: Content, colours: readonly string[], random: Random): Pen[] {
  const [isDashed, hasShapes] = [kind === "line" && random.chance(0.3), random.chance(0.4)];
  const [dashes, markers] = [random.some(DASHES, series.length), random.some(MARKERS, series.length)];
  return colours.map((colour, index) => ({
    colour,
    dash: isDashed ? dashes[index]! : [],
    marker: hasShapes ? markers[index]! : "circle",
  }));
}

/** A place where the legend fits whole, and the width that it takes from the plot. */
function placeLegend({ series }: Content, page: Page, random: Random): { legend: Style["legend"]; taken: number } {
  const widths = series.map(({ name }) => textWidth(name, page) + KEY_WIDTH);
  const widest = Math.max(...widths);
  const places: Style["legend"][] = ["inside"];
  if (sum(widths) < page.width * 0.8) places.push("top", "bottom");
  // Chart.js cuts off a legend that is wider than a quarter of the page.
  if (widest < page.width * 0.23) places.push("right");
  const legend = random.pick(places);
  return { legend, taken: legend === "right" ? widest : 0 };
}

function reachAboveLegend(content: Content, startsAtZero: boolean, { height, fontSize }: Page): number {
  const [least, greatest] = extentOf(content);
  const [low, high] = startsAtZero ? [Math.min(least, 0), Math.max(greatest, 0)] : [least, greatest];
  const share = (content.series.length * (fontSize + 10) + 2 * fontSize) / (height - MARGINS * fontSize);
  // A library may round the axis's foot down as well, which lifts the marks.
  return high + ((high - low) * 1.15 * share) / (1 - share);
}

function chooseAngle(room: number, page: Page, random: Random): number {
  if (room > textWidth("2000", page) + page.fontSize * 0.6 && random.chance(0.75)) return 0;
  return room > page.fontSize * 1.8 ? random.pick([45, 45, 90]) : 90;
}

export function chooseStyle(content: Content, fonts: readonly string[], random: Random): Style {
  const page = choosePage(content, fonts, random);
  const theme = random.pick(THEMES);
  const { legend, taken } = placeLegend(content, page, random);
  const startsAtZero = content.kind !== "line" || random.chance(0.4);
  const size = Math.max(...extentOf(content).map(Math.abs));
  const numbers = size > 1e9 ? "short" : random.pick(["plain", "grouped", "short"] as const);
  const axisWidth = textWidth(tickWriter({ numbers })(Number(size.toPrecision(2))), page) + 7 * page.fontSize;
  const yearRoom = (page.width - taken - axisWidth) / content.years.length;
  const isOverlaid = content.kind === "area" && !content.isStacked;
  return {
    ...page,
    ...theme,
    title: random.pick(TITLES),
    pixelRatio: random.pick([1, 1, 1, 1.5, 2]),
    gridLines: random.pick(["none", "y", "y", "both", "both"]),
    gridDash: random.chance(0.25) ? [3, 3] : [],
    hasFrame: random.chance(0.35),
    legend,
    pens: choosePens(content, chooseColours(content.series.length, theme, random), random),
    lineWidth: random.pick([1, 1.5, 2, 2, 2.5, 3]),
    markerRadius: content.kind === "line" && random.chance(0.45) ? Math.min(random.between(2.5, 4), yearRoom / 3) : 0,
    fillOpacity: isOverlaid ? random.between(0.25, 0.45) : random.pick([1, 1, 0.85, 0.7]),
    barGap: random.between(0.12, 0.35),
    startsAtZero,
    numbers,
    labelAngle: hasBars(content) ? chooseAngle(yearRoom, page, random) : 0,
    yReach: legend === "inside" ? reachAboveLegend(content, startsAtZero, page) : undefined,
  };
}
