import { useQuery } from "@tanstack/react-query";
import type { Action, ReviewChart } from "@unchart/client";
import { applyEdits, type Edit, resultOf, type Sheet } from "@unchart/review";
import type { Result } from "@unchart/table";
import { type ReactNode, useEffect, useMemo } from "react";
import { go, redirect } from "../address.ts";
import { Awaited, Button, Empty, Working } from "../controls.tsx";
import { counted, dollars, fileName, placeName, sentence } from "../format.ts";
import { useKeys } from "../keys.ts";
import { chartQuery } from "../server.ts";
import { useStore } from "../store.ts";
import { Downloads } from "./downloads.tsx";
import { FieldsDesk } from "./fields.tsx";
import { isOf, save, saves } from "./saving.ts";
import { TableDesk } from "./table-desk.tsx";
import { forgetVerdict, noteVerdict, undoVerdict } from "./verdict.ts";

/** A chart with the edits that are still being saved. */
export interface Work {
  id: string;
  chart: ReviewChart;
  sheet: Sheet;
  result: Result;
  /** While it is being read, or read again. */
  isLocked: boolean;
  isMeasuring: boolean;
  act(action: Action): void;
  edit(...edits: Edit[]): void;
}

const STOPS: Record<NonNullable<Result["stop"]>, string> = {
  measured: "Measured, with no model",
  agreed: "Measured, and the model agrees",
  converged: "The samples converged",
  "max-samples": "The samples did not settle",
  budget: "Stopped at the budget",
  unread: "Unread",
  entered: "Entered by hand",
};

function Heading({
  chart,
  result,
  children,
}: {
  chart: ReviewChart;
  result?: Result;
  children?: ReactNode;
}): ReactNode {
  const { origin } = chart;
  const { stop, samples = 0, usage, fields, kind } = result ?? {};
  const about = [
    placeName(origin),
    kind,
    stop && !fields && STOPS[stop],
    samples > 0 && counted(samples, "sample"),
    usage?.dollars !== undefined && dollars(usage.dollars),
    origin.caption,
  ].filter(Boolean);
  return (
    <header className="heading">
      <div className="names">
        <h1 title={origin.file}>{fileName(origin.file)}</h1>
        <p title={origin.caption}>{about.join(" · ")}</p>
      </div>
      {children}
    </header>
  );
}

function Actions({ work, isSaving, onJudged }: { work: Work; isSaving: boolean; onJudged(): void }): ReactNode {
  const { id, chart, sheet, result, isLocked, act, edit } = work;
  const canAccept = result.cells.length > 0 || result.fields !== undefined;
  function judge(verdict: "accepted" | "rejected"): void {
    if (isLocked || (verdict === "accepted" && !canAccept)) return;
    if (sheet.verdict !== verdict || chart.review?.outdated) {
      edit({ type: "judge", verdict });
      noteVerdict(id, chart, verdict);
    }
    onJudged();
  }
  const canUndo = !isLocked && (chart.canUndo || isSaving);
  const undo = (): unknown => undoVerdict() || (canUndo && act({ type: "undo" }));
  const redo = (): unknown => !isLocked && chart.canRedo && act({ type: "redo" });
  const openPage = (): void => go(id, "documents", chart.document, chart.origin.page);
  useKeys({
    a: () => judge("accepted"),
    r: () => judge("rejected"),
    z: undo,
    "Mod+z": undo,
    "Shift+z": redo,
    "Mod+Shift+z": redo,
    b: !result.fields && openPage,
  });
  return (
    <div className="row">
      <span className="saved" role="status">
        {isSaving ? "Saving…" : chart.steps.length > 0 && "Saved"}
      </span>
      <Button title="Undo (Z)" disabled={!canUndo} onClick={() => act({ type: "undo" })}>
        Undo
      </Button>
      <Button title="Redo (Shift+Z)" disabled={isLocked || !chart.canRedo} onClick={redo}>
        Redo
      </Button>
      {!result.fields && <Downloads work={work} isSaving={isSaving} />}
      <Button kind="danger" hint="R" disabled={isLocked} onClick={() => judge("rejected")}>
        Reject
      </Button>
      <Button kind="primary" hint="A" disabled={isLocked || !canAccept} onClick={() => judge("accepted")}>
        Accept
      </Button>
    </div>
  );
}

function Banners({ work: { chart, sheet, result, isLocked, act, edit } }: { work: Work }): ReactNode {
  const by = chart.review?.status === sheet.verdict ? `, last changed by ${chart.review.by}` : "";
  return (
    <>
      {sheet.verdict && (
        <div className={`banner ${sheet.verdict}`}>
          <p>
            {sheet.verdict === "accepted"
              ? `Accepted${by}. Every value counts as trusted.`
              : `Rejected${by}. Its values are left out of exports.`}
          </p>
          <Button onClick={() => edit({ type: "judge", verdict: null })}>Reopen</Button>
        </div>
      )}
      {chart.hasRerun && (
        <div className="banner">
          <p>Another run read this chart differently. What you see and export is the reading that was reviewed.</p>
          <Button
            disabled={isLocked}
            title="Values and names that people entered are kept"
            onClick={() => act({ type: "rerun" })}
          >
            Take the other reading
          </Button>
        </div>
      )}
      {result.stop === "unread" && !sheet.verdict && (
        <div className="banner">
          <p>
            <b>Unread.</b> {sentence(result.reason ?? "no reason was given")}{" "}
            {!result.fields && "Set an axis to measure it again, enter its points yourself, or reject it."}
          </p>
        </div>
      )}
    </>
  );
}

function Bench({
  id,
  chart,
  saved,
  onJudged,
}: {
  id: string;
  chart: ReviewChart;
  saved: Sheet;
  onJudged(): void;
}): ReactNode {
  const all = useStore(saves);
  const [pending, sheet, result] = useMemo(() => {
    const own = all.filter((each) => isOf(each, id, chart.key) && chart.steps.every((step) => step.id !== each.id));
    const edited = applyEdits(
      saved,
      own.flatMap(({ action }) => (action.type === "edit" ? action.edits : [])),
    );
    return [own, edited, resultOf(edited)] as const;
  }, [all, id, chart, saved]);
  const isMeasuring = pending.some(({ action }) => action.type === "measure" || action.type === "rerun");
  const isLocked = chart.status !== "done" || isMeasuring;
  function act(action: Action): void {
    if (isLocked) return;
    forgetVerdict();
    save(id, chart, action);
  }
  const edit = (...edits: Edit[]): unknown => edits.length > 0 && act({ type: "edit", edits });
  const work: Work = { id, chart, sheet, result, isLocked, isMeasuring, act, edit };
  return (
    <section className="bench">
      <Heading chart={chart} result={result}>
        {chart.status === "done" ? (
          <Actions work={work} isSaving={pending.length > 0} onJudged={onJudged} />
        ) : (
          <span className="badge running">still reading; the table may change</span>
        )}
      </Heading>
      <Banners work={work} />
      {result.fields ? <FieldsDesk work={work} /> : <TableDesk work={work} />}
    </section>
  );
}

export function ChartView({ id, chartKey, onJudged }: { id: string; chartKey: string; onJudged(): void }): ReactNode {
  const query = useQuery(chartQuery(id, chartKey));
  const chart = query.data;
  const key = chart?.key ?? chartKey;
  useEffect(() => {
    // A dropped chart gets its lasting key when it is done.
    if (key !== chartKey) redirect(id, "charts", key);
  }, [id, key, chartKey]);
  if (!chart || (query.isError && chart.status !== "done")) return <Awaited query={query} what="the chart" />;
  if (chart.sheet && !chart.error) return <Bench id={id} chart={chart} saved={chart.sheet} onJudged={onJudged} />;
  return (
    <section className="bench">
      <Heading chart={chart} />
      {chart.error ? (
        <Empty title="Reading this chart failed">
          <p>
            <span className="badge failed">{chart.error.code}</span> {sentence(chart.error.message)}
          </p>
        </Empty>
      ) : (
        <Working>Reading the chart…</Working>
      )}
    </section>
  );
}
