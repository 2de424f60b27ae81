import { createCanvas } from "@napi-rs/canvas";
import { Chart, type ChartConfiguration, type ChartDataset, type Plugin, registerables } from "chart.js";
import { type Content, hasBars, type Style, X_NAME } from "../chart.ts";
import { withOpacity } from "../colours.ts";
import { tickWriter, yNameLines } from "../text.ts";

const POINT_STYLES = { circle: "circle", square: "rect", triangle: "triangle", diamond: "rectRot" } as const;

function datasetsOf(content: Content, style: Style): ChartDataset<"bar" | "line">[] {
  return content.series.map(({ name, values }, index) => {
    const { colour, dash, marker } = style.pens[index]!;
    const backgroundColor = content.kind === "line" ? colour : withOpacity(colour, style.fillOpacity);
    const common = { label: name, data: values, borderColor: colour, backgroundColor };
    if (hasBars(content)) return { ...common, categoryPercentage: 1 - style.barGap };
    return {
      ...common,
      borderWidth: style.lineWidth,
      borderDash: dash,
      pointRadius: style.markerRadius,
      pointStyle: POINT_STYLES[marker],
      fill: content.kind === "area" && (content.isStacked && index > 0 ? "-1" : "origin"),
    };
  });
}

/** Chart.js draws on a clear canvas, has no frame, and starts a legend inside the plot at the top of the page. */
function backdrop(style: Style): Plugin {
  return {
    id: "backdrop",
    afterLayout({ legend, chartArea }) {
      if (style.legend === "inside") legend!.top = chartArea.top;
    },
    beforeDraw({ ctx, chartArea: { left, top, width, height } }) {
      ctx.save();
      ctx.fillStyle = style.paper;
      ctx.fillRect(0, 0, style.width + 1, style.height + 1);
      ctx.fillStyle = style.ground;
      ctx.fillRect(left, top, width, height);
      ctx.strokeStyle = style.ink;
      if (style.hasFrame) ctx.strokeRect(left, top, width, height);
      ctx.restore();
    },
  };
}

function configurationOf(content: Content, style: Style): ChartConfiguration<"bar" | "line"> {
  const text = { color: style.ink, font: { family: `"${style.font}"`, size: style.fontSize } };
  const border = { color: style.ink, dash: style.gridDash };
  const writeTick = tickWriter(style);
  const turned = { minRotation: style.labelAngle, maxRotation: style.labelAngle };
  return {
    type: hasBars(content) ? "bar" : "line",
    data: { labels: content.years.map(String), datasets: datasetsOf(content, style) },
    plugins: [backdrop(style)],
    options: {
      animation: false,
      responsive: false,
      devicePixelRatio: style.pixelRatio,
      layout: { padding: 12 },
      plugins: {
        title: { ...text, display: style.title !== "", text: style.title },
        legend: {
          position: style.legend === "inside" ? "chartArea" : style.legend,
          align: style.legend === "inside" ? "start" : "center",
          labels: { ...text, usePointStyle: style.markerRadius > 0 },
        },
      },
      scales: {
        x: {
          border,
          stacked: content.kind === "stacked_bar",
          title: { ...text, display: true, text: X_NAME },
          grid: { color: style.grid, tickColor: style.ink, drawOnChartArea: style.gridLines === "both" },
          ticks: { ...text, ...turned, autoSkip: !hasBars(content), autoSkipPadding: style.fontSize },
        },
        y: {
          border,
          stacked: content.isStacked,
          beginAtZero: style.startsAtZero,
          suggestedMax: style.yReach,
          title: { ...text, display: true, text: yNameLines(content.yName, style) },
          grid: { color: style.grid, tickColor: style.ink, drawOnChartArea: style.gridLines !== "none" },
          ticks: { ...text, callback: (value) => writeTick(Number(value)) },
        },
      },
    },
  };
}

export async function drawWithChartJs(content: Content, style: Style): Promise<Buffer> {
  Chart.register(...registerables);
  const canvas = createCanvas(style.width, style.height);
  const chart = new Chart(canvas as never, configurationOf(content, style));
  try {
    return canvas.toBuffer("image/png");
  } finally {
    chart.destroy();
  }
}
