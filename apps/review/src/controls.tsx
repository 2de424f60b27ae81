import { type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { count, sentence } from "./format.ts";

interface ButtonProps {
  onClick(): void;
  children: ReactNode;
  hint?: string;
  title?: string;
  kind?: "primary" | "danger" | "quiet";
  disabled?: boolean;
  pressed?: boolean;
}

/** A click leaves the focus where it was, so that Enter and Space go on meaning the table. */
export function Button({ onClick, children, hint, title, kind, disabled, pressed }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={kind}
      title={title}
      aria-label={typeof children === "string" && children.length > 1 ? children : title}
      aria-pressed={pressed}
      disabled={disabled}
      onMouseDown={(event) => {
        event.preventDefault();
        if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
      }}
      onClick={onClick}
    >
      {children}
      {hint && <kbd>{hint}</kbd>}
    </button>
  );
}

export function Menu({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  function place({ currentTarget }: { currentTarget: HTMLElement }): void {
    const { bottom, right } = currentTarget.getBoundingClientRect();
    const fromRight = Math.max(8, Math.min(innerWidth - right, innerWidth - 270));
    Object.assign(list.current!.style, { top: `${bottom + 4}px`, right: `${fromRight}px` });
  }
  return (
    <>
      <button type="button" className="opens" popoverTarget={id} onClick={place}>
        {label}
      </button>
      <div id={id} ref={list} popover="auto" className="menu" onClickCapture={() => list.current!.hidePopover()}>
        {children}
      </div>
    </>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Working({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="empty working" role="status">
      <span className="spinner" />
      <p>{children}</p>
    </div>
  );
}

/** What stands in for a query that has no data yet. */
export function Awaited({
  query,
  what,
}: {
  query: { error: Error | null; refetch(): unknown };
  what: string;
}): ReactNode {
  if (!query.error) return <Working>Loading {what}…</Working>;
  return (
    <Empty title={`Could not load ${what}`}>
      <p role="alert">{sentence(query.error.message)}</p>
      <Button onClick={() => query.refetch()}>Try again</Button>
    </Empty>
  );
}

export const PAGE_SIZE = 50;

export function Pager({
  offset,
  total,
  onMove,
}: {
  offset: number;
  total: number;
  onMove(to: number): void;
}): ReactNode {
  if (total <= PAGE_SIZE && offset === 0) return null;
  return (
    <div className="pager">
      <Button title="Previous page" disabled={offset === 0} onClick={() => onMove(Math.max(0, offset - PAGE_SIZE))}>
        ‹
      </Button>
      <span>
        {count(Math.min(total, offset + 1))}–{count(Math.min(total, offset + PAGE_SIZE))} of {count(total)}
      </span>
      <Button title="Next page" disabled={offset + PAGE_SIZE >= total} onClick={() => onMove(offset + PAGE_SIZE)}>
        ›
      </Button>
    </div>
  );
}

export function Tabs<Name extends string>(props: {
  tabs: [name: Name, label: string, amount: number][];
  chosen: Name;
  onChoose(name: Name): void;
}): ReactNode {
  return (
    <div className="tabs">
      {props.tabs.map(([name, label, amount]) => (
        <Button key={name} pressed={name === props.chosen} onClick={() => props.onChoose(name)}>
          <b>{count(amount)}</b> {label}
        </Button>
      ))}
    </div>
  );
}

export type Leaving = "Enter" | "Tab" | "blur";

interface EditorProps {
  label: string;
  start: string;
  /** True when `start` is the first key of a new text, and not the old one. */
  isBegun?: boolean;
  /** Why the text cannot be taken. */
  faultOf?(text: string): string | undefined;
  /** With no text, it was given up. */
  onEnd(text: string | undefined, how: Leaving): void;
}

export function Editor({ label, start, isBegun, faultOf, onEnd }: EditorProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const hasEnded = useRef(false);
  const [fault, setFault] = useState<string>();
  useLayoutEffect(() => {
    const element = input.current!;
    element.focus();
    element.setSelectionRange(isBegun ? element.value.length : 0, element.value.length);
  }, [isBegun]);
  function end(how: Leaving, isGivenUp = false): void {
    const text = input.current?.value.trim() ?? "";
    const found = isGivenUp ? undefined : faultOf?.(text);
    if (hasEnded.current || (found && how !== "blur")) return setFault(found);
    hasEnded.current = true;
    onEnd(isGivenUp || found ? undefined : text, how);
  }
  return (
    <span className="editor">
      <input
        ref={input}
        aria-label={label}
        aria-invalid={fault !== undefined}
        defaultValue={start}
        maxLength={1000}
        spellCheck={false}
        onChange={() => setFault(undefined)}
        // Looking at another window is no reason to save half a number.
        onBlur={() => document.hasFocus() && end("blur")}
        onKeyDown={(event) => {
          if (!["Enter", "Tab", "Escape"].includes(event.key) || event.nativeEvent.isComposing) return;
          event.preventDefault();
          end(event.key === "Tab" ? "Tab" : "Enter", event.key === "Escape");
        }}
      />
      {fault && <span role="alert">{fault}</span>}
    </span>
  );
}
