import type { ReactNode } from "react";
import { when } from "../format.ts";
import type { Work } from "./chart.tsx";

export function History({ work: { chart, result } }: { work: Work }): ReactNode {
  return (
    <section className="panel history" aria-label="Log">
      <h2>Log</h2>
      <ol>
        {chart.steps.toReversed().map(({ id, by, at, text, undone }) => (
          <li key={id}>
            {undone ? <del>{text}</del> : text}
            <small>
              {by}, {when(at)}
            </small>
          </li>
        ))}
        {result.notes.map((note) => (
          <li key={note}>
            {note}
            <small>Noted while reading</small>
          </li>
        ))}
      </ol>
      {chart.steps.length === 0 && <p className="faint">No corrections yet. The original reading is always kept.</p>}
    </section>
  );
}
