import { createCanvas } from "@napi-rs/canvas";
import { type EChartsOption, init, type SeriesOption, setPlatformAPI } from "echarts";
import { type Content, hasBars, type Style, X_NAME } from "../chart.ts";
import { textWidth, tickWriter, yNameLines } from "../text.ts";

const MARGIN = 14;

function seriesOf(content: Content, style: Style): SeriesOption[] {
  return content.series.map(({ name, values }, index): SeriesOption => {
    const { colour, dash, marker } = style.pens[index]!;
    const common = { name, data: values, color: colour, stack: content.isStacked ? "all" : undefined };
    if (hasBars(content)) {
      const barCategoryGap = `${style.barGap * 100}%`;
      return { ...common, type: "bar", barCategoryGap, itemStyle: { opacity: style.fillOpacity } };
    }
    return {
      ...common,
      type: "line",
      symbol: style.markerRadius === 0 ? "none" : marker === "square" ? "rect" : marker,
      symbolSize: style.markerRadius * 2,
      showAllSymbol: true,
      lineStyle: { width: style.lineWidth, type: dash.length > 0 ? dash : "solid" },
      areaStyle: content.kind === "area" ? { opacity: style.fillOpacity } : undefined,
    };
  });
}

/** ECharts leaves it to its user to keep the plot clear of the title and the legend. */
function layoutOf(content: Content, style: Style): Pick<EChartsOption, "grid" | "legend"> {
  const { legend, fontSize, width, height } = style;
  const row = fontSize * 2.2;
  const legendWidth = Math.max(...content.series.map(({ name }) => textWidth(name, style))) + 45;
  const underTitle = MARGIN + (style.title ? row : 0);
  const top = underTitle + (legend === "top" ? row : fontSize / 2);
  const right = MARGIN + (legend === "right" ? legendWidth : fontSize);
  const bottom = MARGIN + (legend === "bottom" ? row : 0);
  const places = {
    top: { top: underTitle },
    bottom: { bottom: MARGIN / 2 },
    right: { orient: "vertical", top: "middle", right: MARGIN / 2 },
    inside: { orient: "vertical", top: top + 6, right: right + 2 * fontSize },
  } as const;
  const box = { left: MARGIN, top, width: width - MARGIN - right, height: height - top - bottom };
  return {
    legend: { ...places[legend], align: "left", textStyle: { color: style.ink, fontSize } },
    grid: {
      ...box,
      outerBoundsMode: "same",
      outerBoundsContain: "all",
      show: true,
      backgroundColor: style.ground,
      borderColor: style.ink,
      borderWidth: style.hasFrame ? 1 : 0,
    },
  };
}

/** ECharts ends an axis exactly where it is told to, so it is told a round number. */
function roundedUp(reach: number | undefined): ((extent: { min: number }) => number) | undefined {
  if (reach === undefined) return undefined;
  return ({ min }) => {
    const step = 10 ** Math.floor(Math.log10(reach - min)) / 2;
    return Math.ceil(reach / step) * step;
  };
}

function optionOf(content: Content, style: Style): EChartsOption {
  const { ink, fontSize } = style;
  const text = { color: ink, fontSize };
  const lineStyle = { color: style.grid, type: style.gridDash.length > 0 ? style.gridDash : ("solid" as const) };
  const axis = { nameLocation: "middle", nameTextStyle: text, axisLine: { lineStyle: { color: ink } } } as const;
  return {
    animation: false,
    backgroundColor: style.paper,
    textStyle: { fontFamily: `"${style.font}"` },
    title: { text: style.title, top: MARGIN / 2, textStyle: { color: ink, fontSize: fontSize + 3 } },
    ...layoutOf(content, style),
    xAxis: {
      ...axis,
      type: "category",
      name: X_NAME,
      nameGap: fontSize * 2.4,
      data: content.years,
      boundaryGap: hasBars(content),
      axisTick: { show: true },
      axisLabel: { ...text, rotate: style.labelAngle, interval: hasBars(content) ? 0 : "auto" },
      splitLine: { show: style.gridLines === "both", lineStyle },
    },
    yAxis: {
      ...axis,
      type: "value",
      name: yNameLines(content.yName, style).join("\n"),
      scale: !style.startsAtZero,
      max: roundedUp(style.yReach),
      axisLabel: { ...text, formatter: tickWriter(style), hideOverlap: true },
      splitLine: { show: style.gridLines !== "none", lineStyle },
    },
    series: seriesOf(content, style),
  };
}

export async function drawWithEcharts(content: Content, style: Style): Promise<Buffer> {
  setPlatformAPI({ createCanvas: () => createCanvas(1, 1) as never });
  const { width, height, pixelRatio } = style;
  const canvas = createCanvas(width, height);
  const chart = init(canvas as never, null, { width, height, devicePixelRatio: pixelRatio });
  try {
    chart.setOption(optionOf(content, style));
    return canvas.toBuffer("image/png");
  } finally {
    chart.dispose();
  }
}
