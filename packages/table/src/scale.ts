/** Maps pixels along an axis to values: `offset + slope * pixel` is the value, or its log10 on a log axis. */
export interface Scale {
  log: boolean;
  offset: number;
  slope: number;
}

export function valueAt({ log, offset, slope }: Scale, pixel: number): number {
  const linear = offset + slope * pixel;
  return log ? 10 ** linear : linear;
}

export function pixelOf({ log, offset, slope }: Scale, value: number): number {
  return ((log ? Math.log10(value) : value) - offset) / slope;
}
