import { crc32 } from "node:zlib";
import { encodePng } from "@unchart/documents";
import { encloses } from "@unchart/table";
import { degrees, PDFDocument, rgb } from "pdf-lib";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { BLUE, pdfOf, RED, report } from "../../documents/test/drawing.ts";
import { figureOf, figuresIn, linesOf } from "./support/reading.ts";

const textsOf = (figure) => linesOf(figure).map(({ text }) => text);
const wordIn = (figure, text) => linesOf(figure).find((line) => line.text === text);
const curveIn = ({ cutting }) => cutting.shapes.find(({ vertices }) => vertices.length === 21);

describe("a chart among paragraphs", () => {
  test("is cut out with its labels, its paths and its caption", async () => {
    const [figure, ...more] = await figuresIn(await pdfOf(report));
    expect(more).toEqual([]);
    expect(figure.caption).toBe("Figure 2: Rainfall by year, in millimetres a month.");
    expect(encloses(figure.box, { left: 84, top: 197, right: 410, bottom: 374 })).toBe(true);
    expect(encloses({ left: 70, top: 185, right: 425, bottom: 390 }, figure.box)).toBe(true);
    expect(textsOf(figure).sort()).toEqual(["0", "10", "20", "2000", "2005", "2010", "2015", "2020", "30", "40"]);
  });

  test("has paths that lie on its pixels", async () => {
    const [figure] = await figuresIn(await pdfOf(report));
    const [{ raster }, { vertices, stroke }] = [figure, curveIn(figure)];
    for (const [x, y] of vertices.slice(1, -1)) {
      const at = 3 * (Math.floor(y) * raster.width + Math.floor(x));
      expect(Math.abs(raster.rgb[at] - stroke.colour[0])).toBeLessThan(10);
    }
  });

  test.each([90, 180, 270])("comes out upright from a page that is stored turned by %i degrees", async (angle) => {
    const pdf = await PDFDocument.create();
    const [upright] = await pdf.embedPdf(await pdfOf(report));
    const page = pdf.addPage(angle === 180 ? [595, 842] : [842, 595]);
    const [x, y] = { 90: [842, 0], 180: [595, 842], 270: [0, 595] }[angle];
    page.drawPage(upright, { x, y, rotate: degrees(angle) });
    page.setRotation(degrees(angle));
    const [figure] = await figuresIn(await pdf.save());
    expect(wordIn(figure, "2010").angle).toBe(0);
    expect(figure.box.top).toBeCloseTo(192, -1);
  });

  test.each([90, 270])("comes out upright when it is printed sideways by %i degrees", async (angle) => {
    const pdf = await PDFDocument.load(await pdfOf(report));
    pdf.getPage(0).setRotation(degrees(angle));
    const [figure] = await figuresIn(await pdf.save());
    expect(wordIn(figure, "2010").angle).toBe(0);
    expect(wordIn(figure, "40").box.top).toBeLessThan(wordIn(figure, "0").box.top);
    expect(figure.caption).toMatch(/^Figure 2/);
  });

  test("keeps its own pixels when it is a placed picture", async () => {
    const [drawn] = await figuresIn(await pdfOf(report));
    const png = (await encodePng(drawn.raster)).bytes;
    const { width, height } = drawn.raster;
    const [figure] = await figuresIn(
      await pdfOf(async (pen) => {
        pen.paragraph(70, 8);
        pen.image(await pen.pdf.embedPng(png), 100, 200, width / 2.5, height / 2.5);
      }),
    );
    expect(figure.cutting.shapes).toEqual([]);
    expect(Math.abs(figure.raster.width - width)).toBeLessThan(25);
  });

  test("leaves out text that is painted over", async () => {
    const [figure] = await figuresIn(
      await pdfOf((pen) => {
        pen.text("Draft", 300, 210);
        pen.box(100, 200, 300, 160, rgb(1, 1, 1));
        pen.lineChart();
      }),
    );
    expect(textsOf(figure)).not.toContain("Draft");
  });

  test("writes a raised exponent with a caret", async () => {
    const [figure] = await figuresIn(
      await pdfOf((pen) => {
        pen.lineChart();
        pen.text("10", 110, 190, 1);
        pen.text("3", 110, 186.5, 0, 6);
      }),
    );
    expect(textsOf(figure)).toContain("10^3");
  });
});

describe("panels", () => {
  test("come in reading order, each with the axes and the legend that they share", async () => {
    const figures = await figuresIn(
      await pdfOf((pen) => {
        for (const [index, title] of ["North", "East", "South", "West"].entries()) {
          const [left, top] = [80 + 215 * (index % 2), 100 + 150 * Math.floor(index / 2)];
          pen.lineChart({ left, top, width: 185, height: 120, xLabels: index > 1, yLabels: index % 2 === 0 }, [
            BLUE,
            RED,
          ]);
          pen.text(title, left + 92, top - 8, 0.5);
        }
        pen.legend(500, 110, [
          ["Rain", BLUE],
          ["Snow", RED],
        ]);
      }),
    );
    expect(figures.map((figure) => textsOf(figure).filter((text) => /th$|st$/.test(text)))).toEqual([
      ["North"],
      ["East"],
      ["South"],
      ["West"],
    ]);
    for (const figure of figures) {
      expect(textsOf(figure)).toEqual(expect.arrayContaining(["0", "40", "2000", "2020", "Rain", "Snow"]));
      const [first, middle, curve] = [wordIn(figure, "2000").box, wordIn(figure, "20").box, curveIn(figure).box];
      expect(Math.abs((first.left + first.right) / 2 - curve.left)).toBeLessThan(2);
      expect(middle.right).toBeLessThan(curve.left);
      expect(Math.abs(middle.top + middle.bottom - curve.top - curve.bottom) / 2).toBeLessThan(
        0.1 * (curve.bottom - curve.top),
      );
    }
  });

  test("take the caption of their own figure", async () => {
    const figures = await figuresIn(
      await pdfOf((pen) => {
        pen.lineChart({ top: 100 });
        pen.text("Figure 1. Rain", 100, 310);
        pen.lineChart({ top: 335 });
        pen.text("Figure 2. Snow", 100, 545);
        pen.text("Figure 2 shows the snow.", 100, 580);
      }),
    );
    expect(figures.map(({ caption }) => caption)).toEqual(["Figure 1. Rain", "Figure 2. Snow"]);
  });
});

describe("charts with no value axis", () => {
  test("bars with printed values", async () => {
    const figures = await figuresIn(
      await pdfOf((pen) => {
        for (const [row, [name, value]] of Object.entries({ Kenya: 41, Peru: 33, Nepal: 19, Chad: 8 }).entries()) {
          pen.text(name, 140, 209 + 26 * row, 1);
          pen.box(148, 200 + 26 * row, 6 * value, 18, BLUE);
          pen.text(`${value}%`, 154 + 6 * value, 209 + 26 * row);
        }
      }),
    );
    expect(figures.map((figure) => textsOf(figure).sort())).toEqual([
      ["Kenya", "41%", "Peru", "33%", "Nepal", "19%", "Chad", "8%"].sort(),
    ]);
  });

  test("a pie", async () => {
    const figures = await figuresIn(
      await pdfOf((pen) => {
        pen.fill("M300,300L300,220A80,80 0 0 1 380,300Z", RED);
        pen.fill("M300,300L380,300A80,80 0 1 1 300,220Z", BLUE);
        pen.text("Coal 25%", 366, 235);
        pen.text("Wind 75%", 234, 365, 1);
      }),
    );
    expect(figures.map((figure) => textsOf(figure).sort())).toEqual([["Coal 25%", "Wind 75%"]]);
  });
});

const NO_CHARTS = {
  "a ruled table of years and numbers": (pen) => {
    for (let row = 0; row < 8; row++) {
      pen.line([
        [140, 200 + 22 * row],
        [440, 200 + 22 * row],
      ]);
      pen.text(String(2000 + row), 132, 211 + 22 * row, 1);
      for (let column = 0; column < 5; column++)
        pen.text((3.7 * row + column).toFixed(1), 185 + 60 * column, 211 + 22 * row, 1);
    }
  },
  "a sketch with axes but no scale": (pen) => {
    pen.line([
      [100, 200],
      [100, 360],
      [400, 360],
    ]);
    pen.line(
      [
        [110, 210],
        [200, 300],
        [390, 350],
      ],
      BLUE,
    );
    pen.text("Price", 94, 205, 1);
    pen.text("Quantity", 380, 372, 0.5);
  },
  "a flow chart": (pen) => {
    for (const [row, step] of ["Ask", "Measure twice", "Cut the board to length"].entries()) {
      pen.box(200, 200 + 50 * row, 60 + 40 * row, 26, rgb(0.8, 0.9, 1));
      pen.text(step, 206, 213 + 50 * row);
      pen.line([
        [220, 226 + 50 * row],
        [230, 250 + 50 * row],
      ]);
    }
  },
  "a row of photos with labels": async (pen) => {
    const noise = Buffer.from(
      Array.from({ length: 24 * 24 * 3 }, (_, index) => (index * index * 31 + index * 7) % 251),
    );
    const photo = await sharp(noise, { raw: { width: 24, height: 24, channels: 3 } })
      .resize(300, 300)
      .jpeg()
      .toBuffer();
    const image = await pen.pdf.embedJpg(new Uint8Array(photo));
    for (let column = 0; column < 4; column++) {
      pen.image(image, 100 + 105 * column, 200, 100, 100);
      pen.text(`Day ${column + 1}`, 150 + 105 * column, 310, 0.5);
    }
  },
};

test.each(Object.entries(NO_CHARTS))("%s is no chart", async (_, draw) => {
  const pdf = await pdfOf(async (pen) => {
    await draw(pen);
    // A slanted stroke makes sure that the page is rendered and searched.
    pen.line([
      [100, 600],
      [300, 700],
    ]);
  });
  expect(await figuresIn(pdf)).toEqual([]);
});

test.each([
  [1, 1],
  [10000, 20],
  [20, 10000],
  [700, 990],
])("a lone picture of %i by %i pixels of noise is one figure", async (width, height) => {
  const rgb = Uint8Array.from({ length: 3 * width * height }, (_, at) => crc32(String(Math.floor(at / 3))));
  const { isWhole, box } = await figureOf({ width, height, rgb });
  expect([isWhole, box]).toEqual([true, { left: 0, top: 0, right: width, bottom: height }]);
});
