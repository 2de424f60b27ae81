// The pixel work that a person asks for. Like intake, it runs in the child processes.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { FIRST_BOXED } from "@unchart/review";
import { withScratch } from "@unchart/storage";
import type { GivenAxes, Measurement, Origin, Result } from "@unchart/table";
import { UnchartError } from "../failure.ts";
import { hashOf, idUnder, VERSION } from "../identity.ts";
import type { Pool } from "../intake/pool.ts";
import type { DocumentFile, Image } from "../intake/protocol.ts";
import type { Settings } from "../settings.ts";
import { advance } from "../steps/aggregate.ts";
import type { Placed } from "./corrections.ts";

/** In pixels. */
const LEAST_SIDE = 16;

type Figure = NonNullable<Result["figure"]>;

/** A measurement's own result, which no model is asked about. */
export function readingOf(
  measurement: Measurement,
  { figure, origin, axes }: { figure: Figure; origin: Origin; axes?: GivenAxes },
  usual: Settings,
): Placed {
  const settings = { ...usual, models: [], escalate: undefined, measure: true };
  const task = { id: idUnder(figure.hash, "by hand", axes, VERSION), figure, settings };
  return { ...advance(task, { measurement, samples: [] }, new Map()).result, origin };
}

function withPicture<T>(bytes: Uint8Array, use: (file: DocumentFile) => Promise<T>): Promise<T> {
  return withScratch(async (folder) => {
    const path = join(folder, "figure");
    await writeFile(path, bytes);
    return use({ path, hash: hashOf(bytes), password: undefined });
  });
}

export function measureBox(
  pool: Pool,
  file: DocumentFile,
  { page, box }: Pick<Origin, "page" | "box">,
): Promise<{ image: Image; figure: Figure; measurement: Measurement }> {
  return pool.lend(async (child) => {
    const { image, width, height } = await child.call("cut", { file, page, box });
    if (Math.min(width, height) < LEAST_SIDE)
      throw new UnchartError("bad-usage", "the box is too small, or off the page");
    const figure = { hash: hashOf(image.bytes), mediaType: image.mediaType, width, height };
    return { image, figure, measurement: await child.call("measure", { index: 0 }) };
  });
}

/** With the document's own text and paths. Gives `undefined` if the page no longer yields this figure. */
export function measureInDocument(
  pool: Pool,
  file: DocumentFile,
  { origin, figure }: Result,
  axes: GivenAxes,
): Promise<Measurement | undefined> {
  return pool.lend(async (child) => {
    const { page, box, figure: number } = origin!;
    const figures =
      number < FIRST_BOXED
        ? await child.call("figures", { file, page })
        : [await child.call("cut", { file, page, box })];
    const index = figures.findIndex(({ image }) => hashOf(image.bytes) === figure!.hash);
    return index < 0 ? undefined : child.call("measure", { index, axes });
  });
}

export function measurePicture(pool: Pool, picture: Uint8Array, axes: GivenAxes): Promise<Measurement> {
  return withPicture(picture, (file) =>
    pool.lend(async (child) => {
      await child.call("cut", { file, page: 1 });
      return child.call("measure", { index: 0, axes });
    }),
  );
}

/** A PNG of the figure with the result's axes and marks. */
export function overlayOf(pool: Pool, picture: Uint8Array, result: Result): Promise<Uint8Array> {
  return pool.lend((child) => child.call("overlay", { picture, result }));
}
