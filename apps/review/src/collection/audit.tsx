import { useMutation, useQuery } from "@tanstack/react-query";
import type { Audit, Collection, Drawn } from "@unchart/client";
import { resultOf, shown } from "@unchart/review";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { linkTo } from "../address.ts";
import { figureOf } from "../chart/figure.tsx";
import { Awaited, Button, Empty } from "../controls.tsx";
import { count, counted, fileName, percent, when } from "../format.ts";
import { useKeys } from "../keys.ts";
import { Guides, Pointer } from "../picture/marks.tsx";
import { Viewport } from "../picture/viewport.tsx";
import { cache, chartQuery, refreshLists, reviewerOf } from "../server.ts";
import { alarm } from "../shell/notices.tsx";
import { personName } from "../shell/person.tsx";

type Verdict = "right" | "wrong";

const SIZES = [30, 100, 300, 1000];

function Rate({ audit: { judged, wrong, low, high, cells, population } }: { audit: Audit }): ReactNode {
  const end = [0.02, 0.05, 0.1, 0.2, 0.5].find((limit) => limit >= high) ?? 1;
  const at = (rate: number): string => `${(100 * rate) / end}%`;
  return (
    <div className="rate">
      <h2>Error rate of trusted cells</h2>
      <p className="big">{judged > 0 ? percent(wrong / judged) : "–"}</p>
      <p>
        95% interval: <b>{percent(low)}</b> to <b>{percent(high)}</b>
      </p>
      <div className="interval">
        <i style={{ left: at(low), width: at(high - low) }} />
        {judged > 0 && <b style={{ left: at(wrong / judged) }} />}
      </div>
      <p className="ends faint">
        <span>0%</span>
        <span>{percent(end)}</span>
      </p>
      <p className="faint">
        {count(wrong)} wrong in {count(judged)} judged. {count(cells.length)} were drawn at random from{" "}
        {counted(population, "trusted cell")}.
      </p>
    </div>
  );
}

function Exhibit({ id, cell, children }: { id: string; cell: Drawn; children: ReactNode }): ReactNode {
  const query = useQuery(chartQuery(id, cell.key));
  const sheet = query.data?.sheet;
  const result = useMemo(() => sheet && resultOf(sheet), [sheet]);
  if (!sheet || !result) return <Awaited query={query} what="the chart" />;
  const [rowIndex, columnIndex] = [
    shown(sheet.rows).findIndex((line) => line.id === cell.address.row),
    shown(sheet.columns).findIndex((line) => line.id === cell.address.column),
  ];
  const now = result.cells.find((each) => each.rowIndex === rowIndex && each.columnIndex === columnIndex);
  const at = result.id === cell.reading ? now?.at : undefined;
  return (
    <section className="bench">
      <header className="heading question">
        <div>
          <p className="faint">Does the chart say this, with these labels?</p>
          <h1>
            {cell.column}, {cell.row}: <output>{cell.value}</output> <small>{result.unit}</small>
          </h1>
        </div>
        <span className="gap" />
        <a href={linkTo(id, "charts", cell.key)}>Open {fileName(cell.file)}</a>
        {children}
      </header>
      <Viewport key={cell.key} {...figureOf(id, cell.key, result)} focus={at} magnifiesFocus>
        {(zoom) => (
          <>
            <Guides result={result} zoom={zoom} />
            {at && <Pointer result={result} at={at} zoom={zoom} />}
          </>
        )}
      </Viewport>
    </section>
  );
}

function firstOpen({ cells }: Audit, from = 0): number | undefined {
  const open = cells.flatMap(({ verdict }, index) => (verdict ? [] : [index]));
  return open.find((index) => index >= from) ?? open[0];
}

function Sitting({ id, audit, children }: { id: string; audit: Audit; children: ReactNode }): ReactNode {
  const [index, setIndex] = useState(() => firstOpen(audit));
  const cell = index === undefined ? undefined : audit.cells[index];
  const judging = useMutation({
    mutationFn: (verdict: Verdict) =>
      reviewerOf(id).judge(audit.id, index!, { verdict, was: cell!.verdict, by: personName() }),
    onSuccess(judged) {
      cache.setQueryData<Audit[]>(["audits", id], (all) => all?.map((each) => (each.id === judged.id ? judged : each)));
      setIndex(firstOpen(judged, index! + 1));
      refreshLists(id);
    },
    onError(error) {
      alarm(error);
      void cache.invalidateQueries({ queryKey: ["audits", id] });
    },
  });
  const isShown = (): boolean => cache.getQueryData(chartQuery(id, cell!.key).queryKey) !== undefined;
  const judge = (verdict: Verdict) => (): unknown => cell && isShown() && !judging.isPending && judging.mutate(verdict);
  const step = (by: number) => (): void =>
    setIndex(Math.max(0, Math.min(audit.cells.length - 1, (index ?? audit.cells.length) + by)));
  useKeys({ y: judge("right"), w: judge("wrong"), j: step(1), k: step(-1) });
  const coming = audit.cells[(index ?? 0) + 1]?.key;
  useEffect(() => {
    if (coming) void cache.prefetchQuery(chartQuery(id, coming));
  }, [id, coming]);
  return (
    <main className="split">
      <aside className="audit">
        <Rate audit={audit} />
        <div className="lots">
          {audit.cells.map(({ key, address, verdict }, place) => (
            <button
              type="button"
              key={`${key} ${address.row} ${address.column}`}
              className={verdict ?? ""}
              aria-label={`Cell ${place + 1}: ${verdict ?? "not judged"}`}
              aria-current={place === index}
              tabIndex={-1}
              onClick={() => setIndex(place)}
            >
              {verdict && (verdict === "right" ? "✓" : "✕")}
            </button>
          ))}
        </div>
        {children}
      </aside>
      {cell ? (
        <Exhibit id={id} cell={cell}>
          <Button
            kind="danger"
            hint="W"
            disabled={judging.isPending}
            pressed={cell.verdict === "wrong"}
            onClick={judge("wrong")}
          >
            Wrong
          </Button>
          <Button
            kind="primary"
            hint="Y"
            disabled={judging.isPending}
            pressed={cell.verdict === "right"}
            onClick={judge("right")}
          >
            Right
          </Button>
        </Exhibit>
      ) : (
        <Empty title="The audit is complete">
          <p>
            {count(audit.wrong)} of {counted(audit.judged, "cell")} {audit.wrong === 1 ? "was" : "were"} wrong. With 95%
            confidence, between {percent(audit.low)} and {percent(audit.high)} of the {count(audit.population)} trusted
            cells are wrong (Clopper–Pearson).
          </p>
          {audit.wrong > 0 && <p>The wrong ones are no longer trusted, and their charts are in the queue.</p>}
        </Empty>
      )}
    </main>
  );
}

function Draw({ collection: { id, cells } }: { collection: Collection }): ReactNode {
  const [size, setSize] = useState(SIZES[1]!);
  const drawing = useMutation({
    mutationFn: () => reviewerOf(id).startAudit(size, personName()),
    onSuccess: (audit) => cache.setQueryData<Audit[]>(["audits", id], (all = []) => [audit, ...all]),
    onError: alarm,
  });
  return (
    <div className="row">
      <select aria-label="Sample size" value={size} onChange={({ target }) => setSize(Number(target.value))}>
        {SIZES.map((amount) => (
          <option key={amount} value={amount}>
            {counted(amount, "cell")}
          </option>
        ))}
      </select>
      <Button kind="primary" disabled={drawing.isPending || cells.trusted === 0} onClick={() => drawing.mutate()}>
        Draw a sample
      </Button>
    </div>
  );
}

export function AuditView({ collection }: { collection: Collection }): ReactNode {
  const { id, cells } = collection;
  const query = useQuery({
    queryKey: ["audits", id],
    queryFn: () => reviewerOf(id).audits(),
    refetchOnWindowFocus: false,
  });
  if (!query.data) return <Awaited query={query} what="the audits" />;
  const [audit, ...earlier] = query.data;
  if (!audit)
    return (
      <Empty title="How many of the trusted cells are wrong?">
        <p>
          {cells.trusted === 0
            ? "There are no trusted cells to draw from yet."
            : `Check a random sample of the ${counted(cells.trusted, "trusted cell")} against their charts, and get the error rate with its confidence interval. If none of 100 is wrong, the rate is below 3.7%; if none of 300, below 1.3%.`}
        </p>
        <Draw collection={collection} />
      </Empty>
    );
  return (
    <Sitting key={audit.id} id={id} audit={audit}>
      <details>
        <summary>Another audit</summary>
        <Draw collection={collection} />
      </details>
      {earlier.map(({ id, at, wrong, judged, low, high }) => (
        <p key={id} className="faint">
          {when(at)}: {wrong} wrong in {judged}, {percent(low)} to {percent(high)}
        </p>
      ))}
    </Sitting>
  );
}
