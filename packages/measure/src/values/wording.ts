import type { Scene } from "../scene.ts";

/** All the text that the chart prints. */
export function wordingOf({ title, axes, legend, words }: Scene): string[] {
  const onAxes = Object.values(axes).flatMap((axis) => [axis.title, ...axis.ticks.map(({ label }) => label)]);
  const texts = [title, ...legend.map(({ name }) => name), ...onAxes, ...words.map(({ text }) => text)];
  return texts.flatMap((text) => text || []);
}
