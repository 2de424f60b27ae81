import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PDFDocument, rgb, StandardFonts } from "pdf-lib";
import { afterAll } from "vitest";
import { openDocument } from "../src/index.ts";

const folder = mkdtempSync(join(tmpdir(), "unchart-documents-"));
let files = 0;
afterAll(() => rmSync(folder, { recursive: true }));

/** Files have no suffix unless named, since formats are told by content. */
export function saved(bytes, name = `file-${files++}`) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

/** Opens the file, and gives one of its pages to `use`. */
export async function onPage(bytes, use, page = 1, options = {}) {
  const document = await openDocument(saved(bytes), options);
  return document.withPage(page, use).finally(() => document.close());
}

export const BLUE = rgb(0.1, 0.3, 0.8);
export const RED = rgb(0.85, 0.15, 0.1);
export const BLACK = rgb(0, 0, 0);
const HEIGHT = 842;

/** Draws in points from the top left corner of an A4 page. */
function penOn(pdf, page, font) {
  const pen = {
    pdf,
    page,
    text(text, x, middle, align = 0, size = 9) {
      page.drawText(text, {
        x: x - align * font.widthOfTextAtSize(text, size),
        y: HEIGHT - middle - 0.35 * size,
        size,
        font,
      });
    },
    line(points, colour = BLACK, options = {}) {
      page.drawSvgPath(`M${points.join("L")}`, { x: 0, y: HEIGHT, borderColor: colour, borderWidth: 0.8, ...options });
    },
    fill(path, colour) {
      page.drawSvgPath(path, { x: 0, y: HEIGHT, color: colour });
    },
    box(left, top, width, height, colour) {
      pen.fill(`M${left},${top}h${width}v${height}h${-width}Z`, colour);
    },
    dot(x, y, colour) {
      page.drawCircle({ x, y: HEIGHT - y, size: 2.5, color: colour });
    },
    image(image, left, top, width, height) {
      page.drawImage(image, { x: left, y: HEIGHT - top - height, width, height });
    },
    paragraph(top, lines) {
      const words =
        "Rain fell on most days of the month, and the rivers rose higher than in any year since records began.".split(
          " ",
        );
      for (let line = 0; line < lines; line++) {
        pen.text([...words.slice(line % 7), ...words.slice(0, line % 7)].join(" "), 60, top + 12.5 * line, 0, 10);
      }
    },
    /** A frame for 2000 to 2020 across and 0 to 40 up. Returns the place of a data point. */
    axes({ left = 100, top = 200, width = 300, height = 160, xLabels = true, yLabels = true } = {}) {
      const place = (year, value) => [left + ((year - 2000) / 20) * width, top + height - (value / 40) * height];
      pen.line([place(2000, 40), place(2000, 0), place(2020, 0), place(2020, 40), place(2000, 40)]);
      for (let tick = 0; tick <= 4; tick++) {
        const [x, y] = place(2000 + 5 * tick, 10 * tick);
        pen.line([
          [left - 3, y],
          [left, y],
        ]);
        pen.line([
          [x, top + height],
          [x, top + height + 3],
        ]);
        if (yLabels) pen.text(String(10 * tick), left - 6, y, 1);
        if (xLabels) pen.text(String(2000 + 5 * tick), x, top + height + 11, 0.5);
      }
      return place;
    },
    lineChart(options = {}, colours = [BLUE]) {
      const place = pen.axes(options);
      colours.forEach((colour, series) => {
        const points = Array.from({ length: 21 }, (_, year) =>
          place(2000 + year, 20 + 14 * Math.sin(year + 2 * series)),
        );
        pen.line(points, colour, { borderWidth: 1.4 });
      });
    },
    legend(left, middle, entries) {
      entries.forEach(([name, colour, options], row) => {
        pen.line(
          [
            [left, middle + 13 * row],
            [left + 22, middle + 13 * row],
          ],
          colour,
          { borderWidth: 1.4, ...options },
        );
        pen.text(name, left + 28, middle + 13 * row);
      });
    },
  };
  return pen;
}

/** A page for each function. */
export async function pdfOf(...pages) {
  const pdf = await PDFDocument.create();
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  for (const draw of pages) await draw(penOn(pdf, pdf.addPage([595, HEIGHT]), font));
  return Buffer.from(await pdf.save({ useObjectStreams: false }));
}

export function report(pen) {
  pen.paragraph(70, 8);
  pen.lineChart();
  pen.text("Figure 2: Rainfall by year, in milli-", 100, 405);
  pen.text("metres a month.", 100, 416);
  pen.paragraph(450, 20);
}
