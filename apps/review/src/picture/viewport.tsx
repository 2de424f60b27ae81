import type { Position } from "@unchart/table";
import { type PointerEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button, Empty } from "../controls.tsx";
import { type Bindings, useKeys } from "../keys.ts";
import { useView } from "./view.ts";

/** In pixels of the screen. */
const LEAST_DRAG = 4;
const STEP = { coarse: 10, fine: 1 };
const LOUPE = { side: 132, power: 4 };
const ZOOM_STEP = 1.5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] } as const;

/** Has a person pick places with a crosshair, by pointer or by keys. */
export interface Tool {
  prompt: string;
  /** Where the crosshair is until it is moved. */
  start?: Position | undefined;
  onPick(at: Position): void;
  /** A drag picks both its ends, instead of panning. */
  picksByDragging?: boolean;
}

/** Something in the picture that has been taken hold of. `move` gives the place that it has gone to. */
export interface Grip {
  move(to: Position, isFree: boolean): Position;
  release(hasMoved: boolean): void;
}

export interface Pictured {
  label: string;
  picture: string;
  width: number;
  height: number;
}

interface ViewportProps extends Pictured {
  /** Is kept in sight, and is what the keys zoom on. */
  focus?: Position | undefined;
  magnifiesFocus?: boolean;
  tool?: Tool | undefined;
  busy?: string | undefined;
  cursor?: string | undefined;
  controls?: ReactNode;
  onHover?(at: Position | undefined, zoom: number): void;
  onGrip?(at: Position, zoom: number): Grip | undefined;
  onClick?(at: Position): void;
  children(zoom: number, aim: Position | undefined): ReactNode;
}

interface Press {
  from: Position;
  last: Position;
  hasMoved: boolean;
  grip: Grip | undefined;
  isBoxing: boolean;
}

function Loupe({
  at: [x, y],
  zoom,
  isLeft,
  ...picture
}: Pictured & { at: Position; zoom: number; isLeft: boolean }): ReactNode {
  const reach = LOUPE.side / LOUPE.power / zoom / 2;
  return (
    <svg
      className={`loupe ${isLeft ? "left" : ""}`}
      viewBox={`${x - reach} ${y - reach} ${2 * reach} ${2 * reach}`}
      aria-hidden="true"
    >
      <image href={picture.picture} width={picture.width} height={picture.height} preserveAspectRatio="none" />
      <path className="crosshair" d={`M${x - reach} ${y}h${2 * reach}M${x} ${y - reach}v${2 * reach}`} />
    </svg>
  );
}

/** A picture that zooms and pans, with whatever is drawn over it in the picture's own units. */
export function Viewport(props: ViewportProps): ReactNode {
  const { label, picture, width, height, focus, tool, busy, cursor, onHover, onGrip, onClick } = props;
  const frame = useRef<HTMLDivElement>(null);
  const view = useView(frame, props);
  const { zoom, shift } = view;
  const press = useRef<Press>(undefined);
  const [aimed, setAim] = useState<Position>();
  const [held, setHeld] = useState<Position>();
  const [loaded, setLoaded] = useState<{ picture: string; isLost: boolean }>();
  const middle = view.inPicture([view.frame.width / 2, view.frame.height / 2]);
  const aim = tool && (aimed ?? tool.start ?? focus ?? middle);

  function inFrame({ clientX, clientY }: { clientX: number; clientY: number }): Position {
    const { left, top } = frame.current!.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
  const onPicture = ([x, y]: Position): Position => [Math.min(width, Math.max(0, x)), Math.min(height, Math.max(0, y))];
  const placeOf = (point: Position): Position => onPicture(view.inPicture(point));

  const wheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 16);
    view.zoomBy(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), view.inPicture(inFrame(event)));
  });
  useEffect(() => {
    const element = frame.current!;
    // React's own wheel listener is passive, and could not keep the page from scrolling.
    element.addEventListener("wheel", wheel, { passive: false });
    return () => element.removeEventListener("wheel", wheel);
  }, []);
  const follow = useEffectEvent((at: Position) => press.current || view.reveal(at));
  const [focusX, focusY] = focus ?? [];
  useEffect(() => {
    if (focusX !== undefined && focusY !== undefined) follow([focusX, focusY]);
  }, [focusX, focusY]);

  const zoomBy = (factor: number) => (): void => view.zoomBy(factor, aim ?? focus ?? middle);
  const aiming: Bindings = {};
  for (const [key, [x, y]] of aim ? Object.entries(ARROWS) : []) {
    const move = (pixels: number) => (): void => {
      const to = onPicture([aim![0] + (x * pixels) / zoom, aim![1] + (y * pixels) / zoom]);
      setAim(to);
      view.reveal(to);
    };
    Object.assign(aiming, { [key]: move(STEP.coarse), [`Shift+${key}`]: move(STEP.fine) });
  }
  useKeys({
    "]": zoomBy(ZOOM_STEP),
    "[": zoomBy(1 / ZOOM_STEP),
    f: view.fit,
    ...aiming,
    Enter: aim && (() => tool.onPick(aim)),
  });

  function down(event: PointerEvent): void {
    if (event.button !== 0 || busy) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const from = inFrame(event);
    const grip = tool ? undefined : onGrip?.(view.inPicture(from), zoom);
    press.current = { from, last: from, hasMoved: false, grip, isBoxing: tool?.picksByDragging ?? false };
  }
  function move(event: PointerEvent): void {
    const [point, now] = [inFrame(event), press.current];
    if (tool) setAim(placeOf(point));
    if (!now) return onHover?.(tool ? undefined : view.inPicture(point), zoom);
    if (!now.hasMoved && Math.hypot(point[0] - now.from[0], point[1] - now.from[1]) < LEAST_DRAG) return;
    if (now.grip) setHeld(now.grip.move(placeOf(point), event.shiftKey));
    else if (!now.isBoxing) view.panBy([point[0] - now.last[0], point[1] - now.last[1]]);
    else if (!now.hasMoved) tool?.onPick(placeOf(now.from));
    press.current = { ...now, last: point, hasMoved: true };
  }
  function up(event: PointerEvent): void {
    const now = press.current;
    const isWhole = event.type === "pointerup";
    press.current = undefined;
    setHeld(undefined);
    if (now?.grip) now.grip.release(now.hasMoved && isWhole);
    else if (now && isWhole && (!now.hasMoved || now.isBoxing)) (tool?.onPick ?? onClick)?.(placeOf(inFrame(event)));
  }

  const magnified = held ?? aim ?? (props.magnifiesFocus ? focus : undefined);
  const state = loaded?.picture !== picture ? "loading" : loaded.isLost ? "lost" : "loaded";
  return (
    <div className={`viewport ${state}`} ref={frame}>
      <svg
        role="img"
        aria-label={label}
        style={{ cursor: tool ? "crosshair" : (cursor ?? (view.isFitted ? "default" : "grab")) }}
        onPointerDown={down}
        onPointerMove={move}
        onPointerUp={up}
        onPointerCancel={up}
        onPointerLeave={() => onHover?.(undefined, zoom)}
      >
        <g transform={`translate(${shift.join(" ")}) scale(${zoom})`}>
          <rect className="paper" width={width} height={height} />
          <image
            href={picture}
            width={width}
            height={height}
            preserveAspectRatio="none"
            onLoad={() => setLoaded({ picture, isLost: false })}
            onError={() => setLoaded({ picture, isLost: true })}
          />
          {props.children(zoom, aim)}
          {aim && <path className="crosshair" d={`M0 ${aim[1]}H${width}M${aim[0]} 0V${height}`} />}
        </g>
      </svg>
      {state === "lost" && (
        <Empty title="The picture could not be loaded">
          <p>Its document may have been moved or changed since it was read.</p>
        </Empty>
      )}
      {magnified && <Loupe {...props} at={magnified} zoom={zoom} isLeft={magnified[0] > middle[0]} />}
      {(tool || busy) && (
        <p className="prompt" role="status">
          {busy && <span className="spinner" />}
          {busy ?? tool?.prompt}
        </p>
      )}
      <div className="zooms">
        {props.controls}
        <Button title="Zoom out ( [ )" disabled={view.isFitted} onClick={zoomBy(1 / ZOOM_STEP)}>
          −
        </Button>
        <Button title="Zoom in ( ] )" onClick={zoomBy(ZOOM_STEP)}>
          +
        </Button>
        <Button title="Fit (F)" disabled={view.isFitted} onClick={view.fit}>
          Fit
        </Button>
      </div>
    </div>
  );
}
