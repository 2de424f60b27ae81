import { guidesOf } from "@unchart/review";
import { faultOfGivenAxes, type GivenAxes, type GivenAxis, type Position, type Result } from "@unchart/table";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "../controls.tsx";
import { sentence, typedNumber } from "../format.ts";
import { pinned } from "../picture/marks.tsx";
import type { Tool } from "../picture/viewport.tsx";
import type { Work } from "./chart.tsx";

const SIDES: Record<keyof GivenAxes, string> = { y: "Upright axis", x: "Level axis", y2: "Second upright axis" };
const ORDINALS = ["first", "second"];

interface Draft {
  /** Unless a person says, the ticks' places do. */
  side?: keyof GivenAxes;
  kind: GivenAxis["kind"];
  places: Position[];
  texts: string[];
  /** The tick whose value is being typed. While there is none, the crosshair picks the next. */
  typing?: number | undefined;
  fault?: string | undefined;
}

export interface AxisReset extends Draft {
  side: keyof GivenAxes;
  tool: Tool | undefined;
  change(changes: Partial<Draft>): void;
  submit(): void;
}

const BLANK: Draft = { kind: "linear", places: [], texts: ["", ""] };

function sideOf({ side, places: [a, b] }: Draft): keyof GivenAxes {
  return side ?? (a && b && Math.abs(a[0] - b[0]) > Math.abs(a[1] - b[1]) ? "x" : "y");
}

/** Has a person pick two ticks and type their values, and then has the chart measured again. */
export function useAxisReset({ act, result }: Work, isActive: boolean, onEnd: () => void): AxisReset {
  const [draft, setDraft] = useState(BLANK);
  if (!isActive && draft !== BLANK) setDraft(BLANK);
  const { kind, places, texts, typing } = draft;
  const side = sideOf(draft);
  const change = (changes: Partial<Draft>): void => setDraft((before) => ({ ...before, fault: undefined, ...changes }));
  function submit(): void {
    const values = places.map((_, index) => typedNumber(texts[index]!.trim()));
    if (values.includes(undefined)) return change({ fault: "type the number that is printed at the tick" });
    if (places.length < 2) return change({ typing: undefined });
    const ticks = places.map((at, index) => ({ at, value: values[index]! })) as GivenAxis["ticks"];
    const axes = { [side]: { kind, ticks } };
    const fault = faultOfGivenAxes(axes);
    if (fault) return change({ fault });
    act({ type: "measure", axes });
    onEnd();
  }
  const tool: Tool = {
    prompt: places.length === 0 ? "Pick a tick on the axis." : "Pick a second tick, far from the first.",
    start: guidesOf(result).corners[3],
    onPick: (at) => change({ places: [...places, at], typing: places.length }),
  };
  return { ...draft, side, tool: places.length < 2 && typing === undefined ? tool : undefined, change, submit };
}

export function AxisTicks({ reset, zoom, result }: { reset: AxisReset; zoom: number; result: Result }): ReactNode {
  const { width, height } = result.figure!;
  return reset.places.map(([x, y], index) => (
    <g key={ORDINALS[index]} className="pointer">
      {reset.places.length > 1 && <path d={reset.side === "x" ? `M${x} 0V${height}` : `M0 ${y}H${width}`} />}
      <g transform={pinned([x, y], zoom)}>
        <circle className="under" r={6} />
        <circle r={6} />
        <text className="halo" x={10} y={-8}>
          {reset.texts[index] || "?"}
        </text>
      </g>
    </g>
  ));
}

export function AxisForm({ reset, onCancel }: { reset: AxisReset; onCancel(): void }): ReactNode {
  const { side, kind, places, texts, typing, fault, change, submit } = reset;
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    const inputs = [...form.current!.querySelectorAll<HTMLInputElement>(".tick input")];
    if (typing === undefined) (document.activeElement as HTMLElement | null)?.blur();
    else inputs[typing]!.focus();
  }, [typing]);
  return (
    <form
      ref={form}
      className="panel axis"
      aria-label="Reset an axis"
      onKeyDown={(event) => {
        if (event.key === "Escape") onCancel();
        if (event.key !== "Enter" || event.target instanceof HTMLButtonElement) return;
        event.preventDefault();
        submit();
      }}
    >
      <h2>Reset an axis from two ticks</h2>
      <div className="row">
        {ORDINALS.map((ordinal, index) => (
          <label key={ordinal} className="tick">
            Value at the {ordinal} tick
            <input
              inputMode="decimal"
              disabled={!places[index]}
              placeholder={places[index] ? "" : "pick it first"}
              value={texts[index]}
              onChange={({ target }) =>
                change({ texts: texts.with(index, target.value), typing: index === places.length - 1 ? typing : index })
              }
            />
          </label>
        ))}
        <label>
          Scale
          <select value={kind} onChange={({ target }) => change({ kind: target.value as Draft["kind"] })}>
            <option value="linear">Linear</option>
            <option value="log">Logarithmic</option>
          </select>
        </label>
        <label>
          Axis
          <select value={side} onChange={({ target }) => change({ side: target.value as Draft["side"] })}>
            {Object.entries(SIDES).map(([name, label]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        </label>
      </div>
      <div className="row">
        <Button kind="primary" hint="Enter" onClick={submit} disabled={places.length === 0}>
          {places.length < 2 ? "Next tick" : "Measure again"}
        </Button>
        <Button disabled={places.length === 0} onClick={() => change({ places: [], typing: undefined })}>
          Pick again
        </Button>
        <Button hint="Esc" onClick={onCancel}>
          Cancel
        </Button>
        <p className={fault ? "bad" : "faint"} role="alert">
          {fault ? sentence(fault) : "What you have typed into the table is kept."}
        </p>
      </div>
    </form>
  );
}
