// Labels that miss their axis's scale, though they were plainly read.
import { median, parseNumber, quantile, type Scale, widthOf } from "@unchart/table";
import { missOf } from "../fit.ts";
import { gapsOf } from "../spans.ts";
import type { Run, TickLabel } from "./tick-run.ts";
import { type Numbers, slackOf } from "./tick-values.ts";

const SURE = 0.97;

/** Whether a label stands close enough to its value to have been moved only to fit the picture. */
function mayBeNudged({ pixel, box }: TickLabel, value: number, scale: Scale): boolean {
  return missOf(scale, { pixel, value }) <= 0.6 * widthOf(box) + 2;
}

function misfitsOf({ labels }: Run, { inliers }: Numbers): TickLabel[] {
  return labels.filter((label) => inliers.every((inlier) => inlier.label !== label));
}

/** Whether the labels are a scale's, and not names that fit one by chance: most must fit, and count in equal steps. */
export function isConvincing({ labels }: Run, { inliers, scale, calendar }: Numbers): boolean {
  if (inliers.length < 3)
    return labels.length === 2 || (labels.length === 3 && labels.some(({ confidence }) => confidence < 0.85));
  if (inliers.length < 0.45 * labels.length) return false;
  const steps = gapsOf(inliers.map(({ value }) => value)).map(Math.abs);
  const least = quantile(steps, 0);
  const isRegular = steps.filter((step) => Math.abs(step / median(steps) - 1) < 0.02).length >= 0.6 * steps.length;
  const isStepped = steps.every(
    (step) => step / least < 5.5 && Math.abs(step / least - Math.round(step / least)) < 0.02,
  );
  return scale.log || calendar !== undefined || isRegular || isStepped || inliers.length === labels.length;
}

/** Such as weeks that start again at 1, or hours that go on as days. Not labels that were only nudged or run together. */
export function sureMisfits(run: Run, numbers: Numbers): TickLabel[] {
  const isOneNumber = ({ text }: TickLabel): boolean => /^\D*\d{1,4}(?:[.,]\d+)*\D*$/.test(text);
  return misfitsOf(run, numbers).filter(
    (label) =>
      label.confidence > SURE &&
      isOneNumber(label) &&
      !mayBeNudged(label, parseNumber(label.text) ?? Number.NaN, numbers.scale),
  );
}

/** Labels that miss the scale but are sure and in order were printed so: uneven steps, or a break in the axis. */
export function strays(run: Run, numbers: Numbers): TickLabel[] {
  const { inliers, scale, calendar } = numbers;
  return misfitsOf(run, numbers).filter((label) => {
    const value = calendar && !/^\d{4}$/.test(label.text) ? undefined : parseNumber(label.text);
    if (value === undefined || label.confidence < 0.85) return false;
    // The outer labels may be nudged inward to fit the picture.
    const isOuter = label === run.labels[0] || label === run.labels.at(-1);
    if (
      isOuter &&
      (run.upright ? missOf(scale, { pixel: label.pixel, value }) < run.height : mayBeNudged(label, value, scale))
    )
      return false;
    return inliers.every((inlier) => (value - inlier.value) * (label.pixel - inlier.pixel) * scale.slope > 0);
  });
}

/** If the labels count up both ways from 0 and none has a sign: the axis as one that runs on below 0. */
export function unfolded(run: Run, numbers: Numbers): Numbers | undefined {
  const unsigned = sureMisfits(run, numbers)
    .map((label) => ({ label, text: label.text, pixel: label.pixel, value: -(parseNumber(label.text) ?? Number.NaN) }))
    .filter((anchor) => anchor.value < 0 && missOf(numbers.scale, anchor) <= 1.5 * slackOf(run.height));
  if (unsigned.length < 2 || numbers.inliers.some(({ value }) => value < 0)) return undefined;
  return { ...numbers, inliers: [...numbers.inliers, ...unsigned].sort((a, b) => a.pixel - b.pixel) };
}
