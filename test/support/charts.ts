import { PDFDocument } from "pdf-lib";
import sharp from "sharp";

const COLOURS = ["#2a6f97", "#e07a1f", "#5a9e4b"];

export const RAINFALL = {
  title: "Rainfall by season (mm)",
  rows: ["Winter", "Spring", "Summer", "Autumn"],
  series: { Coast: [312, 187, 64, 248], Highlands: [145, 226, 171, 93] },
};

/** A grouped bar chart whose axis runs from 0 to 400. */
export function barChartSvg({ title, rows, series } = RAINFALL) {
  const names = Object.keys(series);
  const [left, right, top, bottom] = [70, 610, 80, 380];
  const y = (value) => bottom - ((bottom - top) * value) / 400;
  const step = (right - left) / rows.length;
  const width = (step * 0.7) / names.length;
  const text = (x, at, words, anchor, size = 14) =>
    `<text x="${x}" y="${at}" text-anchor="${anchor}" font-size="${size}">${words}</text>`;
  const parts = [
    text(340, 30, title, "middle", 18),
    ...[0, 100, 200, 300, 400].flatMap((tick) => [
      `<path d="M${left - 5} ${y(tick)}H${right}" stroke="#ddd"/>`,
      text(left - 10, y(tick) + 5, tick, "end"),
    ]),
    ...rows.map((label, row) => text(left + step * (row + 0.5), bottom + 24, label, "middle")),
    ...names.flatMap((name, column) => [
      `<rect x="${220 + column * 120}" y="48" width="14" height="14" fill="${COLOURS[column]}"/>`,
      text(240 + column * 120, 60, name, "start"),
      ...series[name].map((value, row) => {
        const x = left + step * (row + 0.15) + column * width;
        return `<rect x="${x}" y="${y(value)}" width="${width}" height="${bottom - y(value)}" fill="${COLOURS[column]}"/>`;
      }),
    ]),
    `<path d="M${left} ${top}V${bottom}H${right}" stroke="#333" fill="none"/>`,
  ];
  const font = 'font-family="DejaVu Sans, Verdana, sans-serif" fill="#222"';
  return `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="430" ${font}><rect width="640" height="430" fill="#fff"/>${parts.join("")}</svg>`;
}

export function barChart(chart = RAINFALL) {
  return sharp(Buffer.from(barChartSvg(chart)))
    .removeAlpha()
    .png()
    .toBuffer();
}

/** A small picture with no chart in it, different for each seed. */
export function blankPicture(seed = 0) {
  const background = { r: 255 - (seed % 200), g: 255 - (Math.floor(seed / 200) % 200), b: 255 };
  return sharp({ create: { width: 64, height: 48, channels: 3, background } })
    .png()
    .toBuffer();
}

/** The chart's table as a model would write it. */
export function replyFor({ rows, series } = RAINFALL) {
  const lines = rows.map((label, row) => [label, ...Object.values(series).map((values) => values[row])]);
  return [["Season", ...Object.keys(series)], ...lines].map((line) => line.join("\t")).join("\n");
}

/** A PDF with one of these PNG pictures on each page. */
export async function pdfWith(charts) {
  const pdf = await PDFDocument.create();
  for (const chart of charts)
    pdf.addPage([612, 792]).drawImage(await pdf.embedPng(chart), { x: 66, y: 300, width: 480, height: 322 });
  return pdf.save();
}
