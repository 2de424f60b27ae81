import * as vega from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { type Content, hasBars, recordsOf, type Style, X_NAME } from "../chart.ts";
import { textWidth, tickWriter, yNameLines } from "../text.ts";
import { rasterise } from "./svg.ts";

type Config = NonNullable<TopLevelSpec["config"]>;

function configOf({ kind }: Content, style: Style): Config {
  const { ink, fontSize, legend } = style;
  const labels = { labelColor: ink, labelFontSize: fontSize, labelLimit: 0 };
  return {
    font: style.font,
    customFormatTypes: true,
    view: { fill: style.ground, stroke: style.hasFrame ? ink : null },
    title: { color: ink, fontSize: fontSize + 3 },
    axis: {
      ...labels,
      titleColor: ink,
      titleFontSize: fontSize,
      titleFontWeight: "normal",
      domainColor: ink,
      tickColor: ink,
      gridColor: style.grid,
      gridDash: style.gridDash,
      labelSeparation: 6,
    },
    legend: {
      ...labels,
      symbolSize: kind === "line" && style.markerRadius === 0 ? 400 : 100,
      symbolStrokeWidth: style.lineWidth,
      title: null,
      orient: legend === "inside" ? "top-left" : legend,
      offset: 10,
    },
  };
}

function layersOf(content: Content, style: Style): object[] {
  const domain = content.series.map(({ name }) => name);
  const by = (range: unknown[]): object => ({ field: "name", scale: { domain, range } });
  const { pens, markerRadius, lineWidth, fillOpacity } = style;
  if (hasBars(content)) {
    const xOffset = content.isStacked ? undefined : { field: "name", sort: domain };
    return [{ mark: { type: "bar", opacity: fillOpacity }, encoding: { xOffset, order: { field: "order" } } }];
  }
  if (content.kind === "area") {
    const line = !content.isStacked && { strokeWidth: lineWidth };
    const encoding = content.isStacked ? { order: { field: "order" } } : {};
    return [{ mark: { type: "area", ...(line ? { fillOpacity } : { opacity: fillOpacity }), line }, encoding }];
  }
  const dashes = pens.map(({ dash }) => (dash.length > 0 ? dash : [1, 0]));
  const line = { mark: { type: "line", strokeWidth: lineWidth }, encoding: { strokeDash: by(dashes) } };
  if (markerRadius === 0) return [line];
  const mark = { type: "point", filled: true, opacity: 1, size: 4 * markerRadius ** 2 };
  return [line, { mark, encoding: { shape: by(pens.map(({ marker }) => marker)) } }];
}

function specOf(content: Content, style: Style): TopLevelSpec {
  const xAxis = { title: X_NAME, grid: style.gridLines === "both", labelAngle: -style.labelAngle };
  return {
    width: style.width,
    height: style.height,
    autosize: { type: "fit", contains: "padding" },
    padding: 14,
    background: style.paper,
    title: style.title || undefined,
    config: configOf(content, style),
    data: { values: recordsOf(content) },
    encoding: {
      x: hasBars(content)
        ? { field: "year", type: "ordinal", axis: xAxis, scale: { paddingInner: style.barGap } }
        : { field: "year", type: "quantitative", axis: { ...xAxis, format: "d", tickMinStep: 1, tickCount: 8 } },
      y: {
        field: "value",
        type: "quantitative",
        stack: content.isStacked ? "zero" : null,
        scale: { zero: style.startsAtZero, domainMax: style.yReach },
        axis: {
          title: yNameLines(content.yName, style),
          grid: style.gridLines !== "none",
          tickCount: style.height / style.fontSize / 5,
          labelExpr: "writeTick(datum.value)",
        },
      },
      color: {
        field: "name",
        scale: { domain: content.series.map(({ name }) => name), range: style.pens.map(({ colour }) => colour) },
      },
    },
    layer: layersOf(content, style),
  } as TopLevelSpec;
}

export async function drawWithVegaLite(content: Content, style: Style): Promise<Buffer> {
  // Without node-canvas, Vega guesses the width of text.
  const { textMetrics } = vega as unknown as { textMetrics: { width: unknown } };
  textMetrics.width = ({ fontSize }: { fontSize: number }, text: unknown) =>
    textWidth(String(text), { font: style.font, fontSize });
  vega.expressionFunction("writeTick", tickWriter(style));
  const view = new vega.View(vega.parse(compile(specOf(content, style)).spec), { renderer: "none" });
  return rasterise(await view.toSVG(), style);
}
