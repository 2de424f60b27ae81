import type { ReactNode } from "react";
import { Button } from "../controls.tsx";
import { sentence } from "../format.ts";
import { Store, useStore } from "../store.ts";

const SHOWN_MS = 5000;

export interface Notice {
  /** A notice takes the place of one on the same topic. */
  topic: string;
  text: string;
  /** An alarm stays until it is dealt with. */
  kind?: "alarm" | "busy";
  actions?: { label: string; hint?: string; act(): void }[];
}

const notices = new Store<Notice[]>([]);

export function dismiss(topic: string): void {
  notices.set(notices.get().filter((notice) => notice.topic !== topic));
}

export function tell(notice: Notice): void {
  notices.set([...notices.get().filter(({ topic }) => topic !== notice.topic), notice]);
  if (!notice.kind) setTimeout(() => notices.get().includes(notice) && dismiss(notice.topic), SHOWN_MS);
}

export function alarm({ message }: Error): void {
  tell({ topic: "error", kind: "alarm", text: sentence(message) });
}

export function Notices(): ReactNode {
  return (
    <div className="notices" aria-live="polite">
      {useStore(notices).map(({ topic, text, kind, actions = [] }) => (
        <div key={topic} className={`notice ${kind ?? ""}`} role={kind === "alarm" ? "alert" : undefined}>
          {kind === "busy" && <span className="spinner" />}
          <p>{text}</p>
          {actions.map(({ label, hint, act }) => (
            <Button
              key={label}
              hint={hint}
              onClick={() => {
                dismiss(topic);
                act();
              }}
            >
              {label}
            </Button>
          ))}
          {kind === "alarm" && <Button onClick={() => dismiss(topic)}>Dismiss</Button>}
        </div>
      ))}
    </div>
  );
}
