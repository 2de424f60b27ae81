// Labels that miss their axis's scale, though they were plainly read.
import { parseNumber, type Scale, widthOf } from "@unchart/table";
import { missOf } from "./fit.ts";
import { slackOf } from "./scaled-runs.ts";
import { heightOfRun, type Run, type TickLabel } from "./sides.ts";
import type { Valued } from "./tick-values.ts";

const SURE = 0.97;

/** Whether a label stands close enough to its value to have been moved only to fit the picture. */
export function mayBeNudged({ pixel, box }: TickLabel, value: number, scale: Scale): boolean {
  return missOf(scale, { pixel, value }) <= 0.6 * widthOf(box) + 2;
}

/** Such as weeks that start again at 1, or hours that go on as days. Not labels that were only nudged or run together. */
export function sureMisfits({ labels, numbers, inLine = labels }: Run): TickLabel[] {
  const { inliers, scale } = numbers!;
  const isOneNumber = ({ text }: TickLabel): boolean => /^\D*\d{1,4}(?:[.,]\d+)*\D*$/.test(text);
  return inLine
    .filter((label) => label.confidence > SURE && inliers.every((inlier) => inlier.label !== label))
    .filter((label) => isOneNumber(label) && !mayBeNudged(label, parseNumber(label.text) ?? Number.NaN, scale));
}

/** The labels that would fit the scale with a minus before them. */
function unsignedOf(run: Run): Valued[] {
  const { scale } = run.numbers!;
  return sureMisfits(run)
    .map((label) => ({ label, pixel: label.pixel, value: -(parseNumber(label.text) ?? Number.NaN) }))
    .filter((anchor) => anchor.value < 0 && missOf(scale, anchor) <= 1.5 * slackOf(heightOfRun(run)));
}

/** Whether the labels count up both ways from 0, and none has a sign. */
export function isMirrored(run: Run): boolean {
  return unsignedOf(run).length >= 2 && run.numbers!.inliers.every(({ value }) => value >= 0);
}

/** A mirrored axis as one that runs on below 0. */
export function unfolded(run: Run): Run {
  const inliers = [...run.numbers!.inliers, ...unsignedOf(run)].sort((a, b) => a.pixel - b.pixel);
  const labels = inliers.map(({ label }) => label);
  return { ...run, labels, inLine: labels, numbers: { ...run.numbers!, inliers } };
}
