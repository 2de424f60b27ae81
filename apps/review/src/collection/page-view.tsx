import { keepPreviousData, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import type { ReviewPage } from "@unchart/client";
import { type Box, boxAround, heightOf, holds, type Position, widthOf } from "@unchart/table";
import { type ReactNode, useState } from "react";
import { go, redirect } from "../address.ts";
import { Awaited, Button, Editor } from "../controls.tsx";
import { fileName } from "../format.ts";
import { useKeys } from "../keys.ts";
import { Viewport } from "../picture/viewport.tsx";
import { cache, chartQuery, refreshLists, reviewerOf, urlOf } from "../server.ts";
import { alarm } from "../shell/notices.tsx";
import { personName } from "../shell/person.tsx";

export function usePage(id: string, document: string, page: number): UseQueryResult<ReviewPage> {
  return useQuery({
    queryKey: ["page", id, document, page],
    queryFn: () => reviewerOf(id).page(document, page),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
  });
}

export function Outline(props: { box: Box; zoom: number; kind?: string; label?: string }): ReactNode {
  const { box, zoom, kind = "", label } = props;
  return (
    <g className={`outline ${kind}`}>
      <rect x={box.left} y={box.top} width={widthOf(box)} height={heightOf(box)} />
      {label && (
        <text className="halo" transform={`translate(${box.left} ${box.top}) scale(${1 / zoom})`} y={-5}>
          {label}
        </text>
      )}
    </g>
  );
}

/** A page with the figures that were found on it, where a person can box another. */
export function PageView({ id, document, page }: { id: string; document: string; page: number }): ReactNode {
  const query = usePage(id, document, page);
  const [corners, setCorners] = useState<Position[] | undefined>([]);
  const [isJumping, setJumping] = useState(false);
  const boxing = useMutation({
    mutationFn: (box: Box) => reviewerOf(id).box(document, page, box, personName()),
    onSuccess(chart) {
      cache.setQueryData(chartQuery(id, chart.key).queryKey, chart);
      refreshLists(id);
    },
    onError: alarm,
    onSettled: () => setCorners([]),
  });
  const pages = query.data?.pages ?? page;
  function turn(to: number): void {
    if (!(to >= 1 && to <= pages) || boxing.isPending) return;
    setCorners((before) => before && []);
    redirect(id, "documents", document, to);
  }
  const toggle = (): void => setCorners(corners ? undefined : []);
  useKeys({
    j: () => turn(page + 1),
    k: () => turn(page - 1),
    PageDown: () => turn(page + 1),
    PageUp: () => turn(page - 1),
    b: toggle,
    Escape: () => (corners?.length ? setCorners([]) : history.back()),
  });
  if (!query.data) return <Awaited query={query} what="the page" />;

  const { file, box, canBox } = query.data;
  const figures = query.isPlaceholderData ? [] : query.data.figures;
  const open = (key: string | undefined): unknown => key && go(id, "charts", key);
  function pick(at: Position): void {
    const picked = [...corners!, at];
    setCorners(picked);
    if (picked.length === 2) boxing.mutate(boxAround(picked), { onSuccess: ({ key }) => open(key) });
  }
  const isBoxing = canBox && corners !== undefined && !boxing.isPending;
  const prompt = corners?.length
    ? "Now pick the opposite corner."
    : "Drag a box round the chart, with its axes and legend. Or pick two corners with the arrow keys and Enter.";
  return (
    <main className="bench">
      <header className="heading">
        <h1 title={file}>{fileName(file)}</h1>
        {figures.map(({ key, figure }) => (
          <Button key={key} onClick={() => open(key)}>{`Open figure ${figure}`}</Button>
        ))}
        <span className="gap" />
        <div className="pager">
          <Button title="Previous page" disabled={page <= 1} onClick={() => turn(page - 1)}>
            ‹
          </Button>
          {isJumping ? (
            <Editor
              label="Page"
              start={String(page)}
              onEnd={(text) => {
                setJumping(false);
                turn(Number.parseInt(text ?? "", 10));
              }}
            />
          ) : (
            <Button kind="quiet" onClick={() => setJumping(true)}>{`Page ${page} of ${pages}`}</Button>
          )}
          <Button title="Next page" disabled={page >= pages} onClick={() => turn(page + 1)}>
            ›
          </Button>
        </div>
        <Button hint="B" pressed={isBoxing} disabled={!canBox} onClick={toggle}>
          Box a figure
        </Button>
      </header>
      <Viewport
        key={page}
        label={`Page ${page}`}
        picture={urlOf(id, "documents", document, "pages", page, "picture")}
        width={widthOf(box)}
        height={heightOf(box)}
        busy={boxing.isPending ? "Measuring the figure…" : undefined}
        tool={isBoxing ? { prompt, picksByDragging: corners.length === 0, onPick: pick } : undefined}
        onClick={(at) => open(figures.find((figure) => holds(figure.box, at))?.key)}
      >
        {(zoom, aim) => (
          <>
            {figures.map(({ key, figure, box }) => (
              <Outline key={key} box={box} zoom={zoom} label={`Figure ${figure}`} />
            ))}
            {corners?.[0] && (
              <Outline kind="chosen" zoom={zoom} box={boxAround([corners[0], corners[1] ?? aim ?? corners[0]])} />
            )}
          </>
        )}
      </Viewport>
    </main>
  );
}
