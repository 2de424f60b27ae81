import sharp from "sharp";
import { expect, test } from "vitest";
import { decode } from "../src/decode.ts";
import { glyphsIn } from "../src/glyphs.ts";
import { lineIn, loadOcr } from "../src/index.ts";
import { inkAround } from "../src/ink.ts";
import { lineOf } from "../src/lines.ts";
import { lacksSign } from "../src/signs.ts";

const ocr = loadOcr();

async function draw(body) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="480" height="320" font-family="sans-serif" font-size="16"><rect width="480" height="320" fill="#fff"/>${body}</svg>`;
  return { width: 480, height: 320, rgb: await sharp(Buffer.from(svg)).removeAlpha().raw().toBuffer() };
}

/** Where a line lies whose capitals are 12 pixels tall. The places are in the frame of the text. */
function band(left, right, baseline, angle = 0) {
  return { extent: { left, right, top: baseline - 12, bottom: baseline }, angle };
}

/** The text alone in a picture, with its band. */
async function written(text) {
  const raster = await draw(`<text x="40" y="100">${text}</text>`);
  const inked = Array.from({ length: 480 * 320 }, (_, at) => (raster.rgb[3 * at] < 128 ? at % 480 : 0));
  return [raster, band(40, 1 + inked.reduce((a, b) => Math.max(a, b)), 100)];
}

const read = async (raster, where) => (await lineIn(raster, where).read()).text;

test.each([
  ["7", "7"],
  ["−0.25", "-0.25"],
  ["Trinidad and Tobago", "Trinidad and Tobago"],
  ["12 500", "12 500"],
  ["Malmö", "Malmö"],
  ["Bogotá", "Bogotá"],
  ["TGF-β (µg)", "TGF-β (µg)"],
  ["Население", "Население"],
  ["≥ €40", "≥ €40"],
  ['10<tspan dy="-7" font-size="12">−3</tspan>', "10^-3"],
])("reads %s", async (text, expected) => {
  expect(await read(...(await written(text)))).toBe(expected);
});

test("reads level, upright and light-on-dark text in one picture", async () => {
  const body = `<text x="200" y="40">Harvest</text><text transform="translate(30 220) rotate(-90)">Tonnes per year</text>
    <rect x="200" y="100" width="90" height="180" fill="#123"/><text x="225" y="190" fill="#fff">48.2</text>`;
  const raster = await draw(body);
  expect(await read(raster, band(225, 261, 190))).toBe("48.2");
  expect(await read(raster, band(200, 262, 40))).toBe("Harvest");
  expect(await read(raster, band(-220, -94, 30, 90))).toBe("Tonnes per year");
});

test.each([
  ["−5", "5", "-5"],
  ['10<tspan dy="-7" font-size="12">4</tspan>', "104", "10^4"],
  ['10<tspan dy="-7" font-size="12">−3</tspan>', "10^3", "10^-3"],
])("the shape of %s shows what %s lacks", async (text, wrong, right) => {
  const [raster, where] = await written(text);
  const line = lineOf(glyphsIn(inkAround(raster, where), where), 0);
  expect([lacksSign(line, wrong), lacksSign(line, right)]).toEqual([true, false]);
});

test("a zigzag line is no text", async () => {
  const raster = await draw(
    '<path d="M40 100l9 -12l7 9l12 -4l6 8l11 -13" fill="none" stroke="#000" stroke-width="2"/>',
  );
  expect(await read(raster, band(40, 85, 100))).toBe("");
});

test("a tick mark is no part of its label", async () => {
  const body = `<path d="M100.5 20V300M100 150.5h-6" stroke="#000"/><text x="91" y="156" text-anchor="end">40</text>`;
  expect(await read(await draw(body), band(71, 91, 156))).toBe("40");
});

test("an alphabet turns lookalikes into its own characters", () => {
  const steps = [
    [["l", 0.9]],
    [["", 1]],
    [
      ["O", 0.6],
      ["0", 0.3],
    ],
  ];
  const spelt = (alphabet) =>
    decode(steps, alphabet)
      .map(({ text }) => text)
      .join("");
  expect([spelt(undefined), spelt("0123456789")]).toEqual(["lO", "10"]);
});

test("another script is kept where the recogniser is sure of it, and only there", () => {
  expect(
    decode([
      [["北", 0.99]],
      [
        ["京", 0.6],
        ["R", 0.3],
      ],
    ]).map(({ text }) => text),
  ).toEqual(["北", "京"]);
  expect(
    decode([
      [
        ["口", 0.6],
        ["D", 0.3],
      ],
    ])[0].text,
  ).toBe("D");
});

test("the detector reads a page in order", async () => {
  const words = await ocr.readPage(
    await draw(`<text x="330" y="120">18.40</text><text x="30" y="120">Total</text><text x="30" y="60">Receipt</text>`),
    480,
  );
  expect(words.map(({ text }) => text)).toEqual(["Receipt", "Total", "18.40"]);
  expect(Math.abs(words[2].box.left - 330)).toBeLessThan(6);
});
