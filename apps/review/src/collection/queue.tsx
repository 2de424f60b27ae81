import { keepPreviousData, type UseQueryOptions, useQuery } from "@tanstack/react-query";
import type { Collection, Page, QueueItem, QueueQuery } from "@unchart/client";
import { type ReactNode, useEffect, useState } from "react";
import { go, linkTo, redirect } from "../address.ts";
import { ChartView } from "../chart/chart.tsx";
import { saves } from "../chart/saving.ts";
import { forgetVerdict, undoVerdict } from "../chart/verdict.ts";
import { Awaited, Empty, PAGE_SIZE, Pager, Tabs, Working } from "../controls.tsx";
import { count, counted, fileName, placeName } from "../format.ts";
import { useKeys } from "../keys.ts";
import { cache, chartQuery, reviewerOf } from "../server.ts";
import { DropZone } from "../shell/drop.tsx";
import { alarm } from "../shell/notices.tsx";
import { useStore } from "../store.ts";
import { failuresOf, readCount } from "./status.tsx";

type Stage = QueueQuery["stage"];

const MOST_WATCHED = 4;

/** The counts are part of the key, so that a list follows a running batch. */
function queueQuery({ id, charts }: Collection, stage: Stage, offset: number): UseQueryOptions<Page<QueueItem>> {
  const limit = stage === "open" ? MOST_WATCHED : PAGE_SIZE;
  return {
    queryKey: ["lists", id, "queue", stage, offset, charts],
    queryFn: () => reviewerOf(id).queue({ stage, offset, limit }),
    placeholderData: keepPreviousData,
    gcTime: 5000,
  };
}

function Trust({ item: { status, stop, cells, trusted, fields, review, error } }: { item: QueueItem }): ReactNode {
  if (status === "open") return <span className="badge running">reading</span>;
  if (status === "failed") return <span className="badge failed">{error?.code ?? "failed"}</span>;
  if (review?.outdated) return <span className="badge paused">read again</span>;
  if (review?.status === "rejected") return <span className="badge failed">rejected</span>;
  if (fields !== undefined) return <span className="badge">{counted(fields, "field")}</span>;
  if (stop === "unread") return <span className="badge failed">unread</span>;
  if (trusted === cells) return <span className="tally">{counted(cells, "cell")}</span>;
  return (
    <span className="tally doubtful" title={`${cells - trusted} of ${cells} cells are not trusted`}>
      {count(cells - trusted)} of {count(cells)}
    </span>
  );
}

function reveal(element: HTMLElement | null): void {
  const list = element?.closest("ol");
  if (!element || !list) return;
  const [top, bottom] = [element.offsetTop, element.offsetTop + element.offsetHeight];
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
}

function Entry({ id, item, isChosen }: { id: string; item: QueueItem; isChosen: boolean }): ReactNode {
  const { key, origin, title, review } = item;
  const about = [review?.status === "corrected" && "edited", placeName(origin), title ?? origin.caption];
  return (
    <li ref={isChosen ? reveal : undefined}>
      <a
        href={linkTo(id, "charts", key)}
        title={origin.file}
        aria-current={isChosen}
        tabIndex={isChosen ? 0 : -1}
        onClick={({ currentTarget }) => {
          forgetVerdict();
          currentTarget.blur();
        }}
      >
        <b>{fileName(origin.file)}</b>
        <Trust item={item} />
        <small>{about.filter(Boolean).join(" · ")}</small>
      </a>
    </li>
  );
}

function Nothing({
  collection,
  stage,
  uploads,
}: {
  collection: Collection;
  stage: Stage;
  uploads?: string;
}): ReactNode {
  const { id, busy, charts, documents, batch } = collection;
  if (stage !== "waiting") return <Empty title={`No ${stage} charts`} />;
  if (busy) return <Working>Finding and measuring the charts…</Working>;
  if (readCount(collection) > 0)
    return (
      <Empty title="Nothing is left to review">
        <p>
          {count(charts.accepted)} accepted and {count(charts.rejected)} rejected. Every export has your corrections.
        </p>
      </Empty>
    );
  if (batch && batch.status !== "done")
    return <Empty title={`The batch is ${batch.status}, and no chart has been read`} />;
  if (failuresOf(collection) + documents["no-charts"] === 0)
    return <Empty title="There are no charts here yet">{uploads && <DropZone route={uploads} />}</Empty>;
  return (
    <Empty title="No chart was read">
      <p>
        The <a href={linkTo(id, "documents")}>documents</a> say why. If a chart was missed, you can draw a box round it.
      </p>
    </Empty>
  );
}

interface QueueProps {
  collection: Collection;
  chosen: string | undefined;
  showsFailed: boolean;
  uploads: string | undefined;
}

export function QueueView({ collection, chosen, showsFailed, uploads }: QueueProps): ReactNode {
  const { id, charts } = collection;
  const [{ stage, offset }, show] = useState<{ stage: Stage; offset: number }>({ stage: "waiting", offset: 0 });
  const query = useQuery(queueQuery(collection, stage, offset));
  const isWatching = stage === "waiting" && offset === 0 && charts.open > 0;
  const watched = useQuery({ ...queueQuery(collection, "open", 0), enabled: isWatching }).data?.items ?? [];
  const listed = query.data?.items ?? [];
  const items = [
    ...(isWatching ? watched : []).filter(({ key }) => listed.every((item) => item.key !== key)),
    ...listed,
  ];
  const place = items.findIndex(({ key }) => key === chosen);
  const [first, next] = [(listed[0] ?? items[0])?.key, items[place + 1]?.key];
  const isSettled = useStore(saves).length === 0 && !query.isFetching && !query.isPlaceholderData;
  const isPastEnd = isSettled && listed.length === 0 && offset > 0;

  useEffect(() => {
    if (showsFailed && stage !== "failed") show({ stage: "failed", offset: 0 });
    else if (isPastEnd) show({ stage, offset: 0 });
    else if (!chosen && first && isSettled) redirect(id, "charts", first);
  }, [id, chosen, first, isSettled, isPastEnd, showsFailed, stage]);
  useEffect(() => {
    if (next) void cache.prefetchQuery(chartQuery(id, next));
  }, [id, next]);

  useEffect(() => forgetVerdict, []);

  async function step(by: 1 | -1): Promise<void> {
    forgetVerdict();
    const near = items[place < 0 ? 0 : place + by];
    if (near) return go(id, "charts", near.key);
    const other = offset + by * PAGE_SIZE;
    if (other < 0 || other >= (query.data?.total ?? 0)) return;
    const page = await cache.fetchQuery(queueQuery(collection, stage, other));
    show({ stage, offset: other });
    go(id, "charts", page.items.at(by > 0 ? 0 : -1)?.key ?? "");
  }
  useKeys({ j: () => step(1).catch(alarm), k: () => step(-1).catch(alarm), z: !chosen && undoVerdict });

  const tabs: [Stage, string, number][] = [
    ["waiting", "to review", charts.waiting],
    ["accepted", "accepted", charts.accepted],
    ["rejected", "rejected", charts.rejected],
    ["failed", "failed", charts.failed],
  ];
  function choose(name: Stage): void {
    forgetVerdict();
    show({ stage: name, offset: 0 });
    go(id, "charts");
  }
  const leave = (): void => go(id, "charts", (place >= 0 && next) || "");
  const isEmpty = items.length === 0 && query.data !== undefined && !query.isPlaceholderData;
  return (
    <main className="split">
      <aside className="queue" aria-label="Queue, the most doubtful first">
        <Tabs tabs={tabs.slice(0, charts.failed > 0 || stage === "failed" ? 4 : 3)} chosen={stage} onChoose={choose} />
        <ol>
          {items.map((item) => (
            <Entry key={item.key} id={id} item={item} isChosen={item.key === chosen} />
          ))}
        </ol>
        <Pager offset={offset} total={query.data?.total ?? 0} onMove={(to) => show({ stage, offset: to })} />
      </aside>
      {chosen ? (
        <ChartView key={chosen} id={id} chartKey={chosen} onJudged={leave} />
      ) : isEmpty || (collection.busy && items.length === 0) ? (
        <Nothing collection={collection} stage={stage} uploads={uploads} />
      ) : (
        <Awaited query={query} what="the queue" />
      )}
    </main>
  );
}
