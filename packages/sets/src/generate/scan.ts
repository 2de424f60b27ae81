import sharp from "sharp";
import type { Random } from "../random.ts";

/** The chart as an office scanner gives it back: askew, soft, faded, grainy and once through JPEG. */
export async function scanned(png: Buffer, paper: string, random: Random): Promise<Buffer> {
  const { data, info } = await sharp(png)
    .removeAlpha()
    .rotate(random.between(-1, 1), { background: paper })
    .blur({ sigma: random.between(0.4, 0.8), precision: "float", minAmplitude: 0.01 })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const black = random.between(0, 30);
  const whites = [0, 4, 14].map((yellowing) => 252 - random.between(0, 4 + yellowing));
  const grain = random.between(1, 6);
  const pixels = new Uint8ClampedArray(data.length);
  for (let at = 0; at < data.length; at += 3) {
    const speck = random.normal() * grain;
    for (let channel = 0; channel < 3; channel++)
      pixels[at + channel] = black + (data[at + channel]! / 255) * (whites[channel]! - black) + speck;
  }
  const jpeg = await sharp(pixels, { raw: { width: info.width, height: info.height, channels: 3 } })
    .jpeg({ quality: random.integer(55, 85) })
    .toBuffer();
  return sharp(jpeg).png().toBuffer();
}
