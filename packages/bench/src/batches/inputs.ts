import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";

async function drawPictures(folder: string, count: number): Promise<void> {
  for (let seed = 0; seed < count; seed++) {
    const background = { r: seed % 256, g: seed >> 8, b: 255 };
    await writeFile(
      join(folder, `${seed}.png`),
      await sharp({ create: { width: 64, height: 48, channels: 3, background } })
        .png()
        .toBuffer(),
    );
  }
}

/** A CSV manifest that names that many different pictures in turn. */
export async function manifestOf(rows: number, pictures: number, folder: string): Promise<Blob> {
  await drawPictures(folder, pictures);
  const lines = Array.from(
    { length: rows },
    (_, row) => `${folder}/${row % pictures}.png,doc-${row},team ${row % 7}\n`,
  );
  return new Blob(["source,id,team\n", lines.join("")]);
}
