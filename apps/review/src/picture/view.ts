import type { Position } from "@unchart/table";
import { type RefObject, useLayoutEffect, useState } from "react";

const MARGIN = 10;
const BUTTONS = { width: 170, height: 38 };
const MOST_FITTED = 2.5;
const MOST_ZOOM = 24;
/** How near the edge of the frame a place counts as out of sight. */
const EDGE = 30;

interface Size {
  width: number;
  height: number;
}

/** A place in the picture is at `place * zoom + shift` in the frame. */
export interface View {
  zoom: number;
  shift: Position;
}

export interface Looking extends View {
  frame: Size;
  isFitted: boolean;
  inPicture(inFrame: Position): Position;
  zoomBy(factor: number, about: Position): void;
  panBy(by: Position): void;
  reveal(at: Position): void;
  fit(): void;
}

export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = (): void => setSize({ width: element.current!.clientWidth, height: element.current!.clientHeight });
    const observer = new ResizeObserver(() => element.current && measure());
    observer.observe(element.current!);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return size;
}

/** Leaves the corner free for the buttons, where the picture would reach under them. */
function fitInto(frame: Size, { width, height }: Size): View {
  function above(foot: number): View {
    const room = Math.min((frame.width - 2 * MARGIN) / width, (frame.height - MARGIN - foot) / height);
    const zoom = Math.max(0.01, Math.min(MOST_FITTED, room));
    return { zoom, shift: [(frame.width - width * zoom) / 2, (frame.height + MARGIN - foot - height * zoom) / 2] };
  }
  const whole = above(MARGIN);
  return whole.shift[0] < BUTTONS.width && whole.shift[1] < BUTTONS.height ? above(BUTTONS.height) : whole;
}

/** Fits the picture to its frame, until a person zooms. */
export function useView(element: RefObject<HTMLElement | null>, { width, height }: Size): Looking {
  const frame = useSize(element);
  const [own, setOwn] = useState<View>();
  const fitted = fitInto(frame, { width, height });
  const least = fitted.zoom;
  const change = (next: (view: View) => View): void =>
    setOwn((before) => {
      const { zoom, shift } = next(before ?? fitted);
      const within = (at: number, side: number, limit: number): number =>
        Math.min(limit / 2, Math.max(limit / 2 - side * zoom, at));
      const kept: Position = [within(shift[0], width, frame.width), within(shift[1], height, frame.height)];
      return zoom <= least ? undefined : { zoom, shift: kept };
    });
  const { zoom, shift } = own ?? fitted;
  return {
    zoom,
    shift,
    frame,
    isFitted: own === undefined,
    inPicture: ([x, y]) => [(x - shift[0]) / zoom, (y - shift[1]) / zoom],
    zoomBy: (factor, [x, y]) =>
      change((view) => {
        const next = Math.min(least * MOST_ZOOM, view.zoom * factor);
        return { zoom: next, shift: [view.shift[0] + x * (view.zoom - next), view.shift[1] + y * (view.zoom - next)] };
      }),
    panBy: ([x, y]) => change((view) => ({ ...view, shift: [view.shift[0] + x, view.shift[1] + y] })),
    reveal: ([x, y]) =>
      change((view) => {
        const centred = (at: number, by: number, limit: number): number =>
          Math.abs(at * view.zoom + by - limit / 2) > limit / 2 - EDGE ? limit / 2 - at * view.zoom : by;
        return { ...view, shift: [centred(x, view.shift[0], frame.width), centred(y, view.shift[1], frame.height)] };
      }),
    fit: () => setOwn(undefined),
  };
}
