import type { Batch, Collection, ExportFormat } from "@unchart/client";
import type { ReactNode } from "react";
import { linkTo } from "../address.ts";
import { Button, Menu } from "../controls.tsx";
import { count, counted, dollars, sentence, share } from "../format.ts";
import { client, refreshLists, urlOf } from "../server.ts";
import { alarm } from "../shell/notices.tsx";

const EXPORTS: Record<ExportFormat, string> = {
  csv: "All cells as CSV",
  jsonl: "All cells as JSON Lines",
  parquet: "All cells as Parquet",
  zip: "A zip with a table for each chart",
};

export function failuresOf({ charts, documents }: Collection): number {
  return charts.failed + documents.failed;
}

export function readCount({ charts }: Collection): number {
  return charts.waiting + charts.accepted + charts.rejected;
}

export function speedOf({ chartsPerMinute }: Collection): string | undefined {
  return chartsPerMinute ? `${count(Number(chartsPerMinute.toPrecision(2)))}/min` : undefined;
}

export function spendOf({ batch }: Collection): string | undefined {
  if (!batch?.spent.calls) return undefined;
  const { calls, dollars: spent } = batch.spent;
  return spent > 0 ? `${dollars(spent)} in ${counted(calls, "call")}` : counted(calls, "call");
}

export function StateBadge({ collection: { batch, busy } }: { collection: Collection }): ReactNode {
  const state = batch?.restoring ? "restoring" : (batch?.status ?? (busy ? "running" : "done"));
  return <span className={`badge ${state}`}>{state}</span>;
}

/** A document that has not been opened counts as one chart. */
export function Progress({ collection }: { collection: Collection }): ReactNode {
  const { charts, documents, batch } = collection;
  const left = charts.open + documents.open + (batch ? batch.charts.cancelled + batch.inputs.cancelled : 0);
  const parts = { ...charts, failed: failuresOf(collection), open: left };
  const text =
    counted(readCount(collection), "chart") +
    (left > 0 ? `, ${count(left)} ${batch?.status === "cancelled" ? "cancelled" : "to go"}` : "");
  return (
    <span className="progress">
      <span className="bar" title={`${count(charts.accepted + charts.rejected)} reviewed`}>
        {(["accepted", "rejected", "waiting", "failed", "open"] as const).map((part) => (
          <i key={part} className={part} style={{ flexGrow: parts[part] }} />
        ))}
      </span>
      {text}
    </span>
  );
}

function Steering({ batch: { id, status }, failures }: { batch: Batch; failures: number }): ReactNode {
  const steer = (how: "pause" | "resume" | "retry") => (): unknown =>
    client[how](id).then(() => refreshLists(id), alarm);
  return (
    <>
      {status === "running" && <Button onClick={steer("pause")}>Pause</Button>}
      {status === "paused" && <Button onClick={steer("resume")}>Resume</Button>}
      {status !== "cancelled" && failures > 0 && <Button onClick={steer("retry")}>Retry failures</Button>}
    </>
  );
}

export function Status({ collection, isLost }: { collection: Collection; isLost: boolean }): ReactNode {
  const { id, batch, cells, documents } = collection;
  const [failures, speed, spend] = [failuresOf(collection), speedOf(collection), spendOf(collection)];
  return (
    <section className="status" aria-label="Status">
      {isLost ? (
        <span className="badge failed">no answer from the server</span>
      ) : (
        <StateBadge collection={collection} />
      )}
      <Progress collection={collection} />
      {cells.total > 0 && (
        <span>
          <b>{share(cells.trusted, cells.total)}</b> of {counted(cells.total, "cell")} trusted
        </span>
      )}
      {speed && <span className="spare">{speed}</span>}
      {spend && <span>{spend + (batch?.maxDollars === undefined ? "" : `, of ${dollars(batch.maxDollars)}`)}</span>}
      {failures > 0 && (
        <a className="bad" href={documents.failed > 0 ? linkTo(id, "failures") : linkTo(id, "failed")}>
          {count(failures)} failed
        </a>
      )}
      {batch?.reason && <span className="bad">{sentence(batch.reason.message)}</span>}
      <span className="gap" />
      {batch && <Steering batch={batch} failures={failures} />}
      <Menu label="Export">
        {Object.entries(EXPORTS).map(([format, label]) => (
          <a key={format} href={`${urlOf(id, "export")}?format=${format}`} download>
            {label}
          </a>
        ))}
      </Menu>
    </section>
  );
}
