import * as Plot from "@observablehq/plot";
import { sum } from "@unchart/table";
import { parseHTML } from "linkedom";
import { Markup, markup } from "../../markup.ts";
import { type Content, extentOf, hasBars, recordsOf, type Style, X_NAME } from "../chart.ts";
import { textWidth, tickWriter, yNameLines } from "../text.ts";
import { rasterise } from "./svg.ts";

type Margins = Record<"marginLeft" | "marginRight" | "marginTop" | "marginBottom", number>;

const EDGE = 14;

function entryWidths({ series }: Content, style: Style): number[] {
  return series.map(({ name }) => textWidth(name, style) + 3 * style.fontSize);
}

/** Plot measures no text, so its margins are worked out here. */
function marginsOf(content: Content, style: Style): Margins {
  const { fontSize, legend } = style;
  const ticks = extentOf(content).map((end) => textWidth(`${tickWriter(style)(Number(end.toPrecision(2)))}00`, style));
  const yearsHeight = style.labelAngle === 0 ? fontSize : textWidth("2000", style) + fontSize / 2;
  const row = 2 * fontSize;
  return {
    marginLeft: EDGE + (yNameLines(content.yName, style).length + 0.5) * fontSize + Math.max(...ticks) + 12,
    marginRight: EDGE + (legend === "right" ? Math.max(...entryWidths(content, style)) : 1.5 * fontSize),
    marginTop: EDGE + (style.title ? row : 0) + (legend === "top" ? row : 0),
    marginBottom: EDGE + 10 + yearsHeight + row + (legend === "bottom" ? row : 0),
  };
}

function seriesMarks(content: Content, style: Style): Plot.Markish[] {
  const records = recordsOf(content);
  const filled = { y: "value", fill: "name", fillOpacity: style.fillOpacity };
  if (content.kind === "stacked_bar") return [Plot.barY(records, { ...filled, x: "year" })];
  if (content.kind === "grouped_bar") return [Plot.barY(records, { ...filled, fx: "year", x: "order" })];
  if (content.isStacked) return [Plot.areaY(records, { ...filled, x: "year" })];
  return style.pens.flatMap(({ colour, dash, marker }, index) => {
    const own = records.filter(({ order }) => order === index);
    const at = { x: "year", y: "value" };
    return [
      content.kind === "area" ? Plot.areaY(own, { ...filled, ...at }) : null,
      Plot.line(own, {
        ...at,
        stroke: colour,
        strokeWidth: style.lineWidth,
        strokeDasharray: dash.join(" ") || "none",
        strokeLinecap: "butt",
      }),
      style.markerRadius > 0 ? Plot.dot(own, { ...at, fill: colour, symbol: marker, r: style.markerRadius }) : null,
    ];
  });
}

function optionsOf(content: Content, style: Style): Plot.PlotOptions {
  const years = { label: null, tickFormat: "d", tickRotate: -style.labelAngle };
  const isFaceted = content.kind === "grouped_bar";
  const grid = { stroke: style.grid, strokeOpacity: 1, strokeDasharray: style.gridDash.join(" ") || "none" };
  const reach = [style.startsAtZero ? 0 : undefined, style.yReach].filter((end) => end !== undefined);
  return {
    x: isFaceted
      ? { axis: null, padding: 0.05 }
      : {
          ...years,
          ...(hasBars(content) ? { padding: style.barGap } : { ticks: Math.min(8, content.years.length >> 1) }),
        },
    ...(isFaceted && { fx: { ...years, axis: "bottom", padding: style.barGap } }),
    y: { label: null, nice: true, tickFormat: tickWriter(style), tickSpacing: 60 },
    color: { domain: content.series.map(({ name }) => name), range: style.pens.map(({ colour }) => colour) },
    marks: [
      style.gridLines === "none" ? null : Plot.gridY({ ...grid, tickSpacing: 60 }),
      style.gridLines === "both" && !isFaceted ? Plot.gridX(grid) : null,
      Plot.ruleY(reach, { stroke: "none" }),
      ...seriesMarks(content, style),
    ],
  };
}

/** Where each entry of the legend starts. */
function legendPlaces(content: Content, style: Style, margins: Margins): [number, number][] {
  const { fontSize, legend, width, height } = style;
  const widths = entryWidths(content, style);
  return widths.map((_, index) => {
    const along = margins.marginLeft + sum(widths.slice(0, index));
    const down = margins.marginTop + (index + 1) * fontSize * 1.5;
    if (legend === "top") return [along, margins.marginTop - 1.4 * fontSize];
    if (legend === "bottom") return [along, height - EDGE - fontSize / 2];
    return [legend === "right" ? width - margins.marginRight + 1.5 * fontSize : margins.marginLeft + fontSize, down];
  });
}

/** Plot's own titles and legend are HTML beside the picture, so these are drawn into it. */
function captionsOf(content: Content, style: Style, margins: Margins): Markup[] {
  const { width, height, fontSize, legend } = style;
  const centreX = (margins.marginLeft + width - margins.marginRight) / 2;
  const centreY = (margins.marginTop + height - margins.marginBottom) / 2;
  const keyOpacity = content.isStacked || hasBars(content) ? style.fillOpacity : 1;
  const xNameY = height - EDGE - fontSize * (legend === "bottom" ? 2.3 : 0.3);
  return [
    markup`<text x="${margins.marginLeft}" y="${EDGE + fontSize * 0.7}" font-weight="bold">${style.title}</text>`,
    markup`<text x="${centreX}" y="${xNameY}" text-anchor="middle">${X_NAME}</text>`,
    ...yNameLines(content.yName, style).map(
      (line, index) =>
        markup`<text transform="translate(${EDGE + (index + 0.7) * fontSize} ${centreY}) rotate(-90)" text-anchor="middle">${line}</text>`,
    ),
    ...legendPlaces(content, style, margins).map(
      ([x, y], index) =>
        markup`<rect x="${x}" y="${y - fontSize / 2}" width="${fontSize}" height="${fontSize}" fill="${style.pens[index]!.colour}" opacity="${keyOpacity}"/>
          <text x="${x + fontSize * 1.4}" y="${y + fontSize * 0.35}">${content.series[index]!.name}</text>`,
    ),
  ];
}

export async function drawWithPlot(content: Content, style: Style): Promise<Buffer> {
  const { width, height, font, fontSize, ink } = style;
  const margins = marginsOf(content, style);
  const { document } = parseHTML("<html></html>");
  const plot = Plot.plot({ ...optionsOf(content, style), ...margins, width, height, document });
  plot.querySelector("style").remove();
  const { marginLeft, marginRight, marginTop, marginBottom } = margins;
  const svg = markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"
      font-family="${font}" font-size="${fontSize}" color="${ink}" fill="${ink}">
    <rect x="${marginLeft}" y="${marginTop}" width="${width - marginLeft - marginRight}"
      height="${height - marginTop - marginBottom}" fill="${style.ground}" stroke="${style.hasFrame ? ink : "none"}"/>
    <g text-anchor="middle">${new Markup(plot.innerHTML)}</g>
    ${captionsOf(content, style, margins)}
  </svg>`;
  return rasterise(svg.text, style);
}
