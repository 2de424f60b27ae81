import { type ReactNode, useEffect } from "react";
import { linkTo } from "../address.ts";
import { Awaited } from "../controls.tsx";
import { useCollection } from "../server.ts";
import { AuditView } from "./audit.tsx";
import { Documents } from "./documents.tsx";
import { PageView } from "./page-view.tsx";
import { QueueView } from "./queue.tsx";
import { Status } from "./status.tsx";

export function CollectionNav({ id, view = "" }: { id: string; view: string | undefined }): ReactNode {
  const { name, kind } = useCollection(id).data ?? {};
  useEffect(() => {
    if (name) document.title = `${name} · unchart`;
  }, [name]);
  const current = { documents: "documents", failures: "documents", audit: "audit" }[view] ?? "charts";
  const link = (to: string, label: string): ReactNode => (
    <a href={linkTo(id, to)} aria-current={to === current ? "page" : undefined}>
      {label}
    </a>
  );
  return (
    name && (
      <>
        <span className="crumb" title={name}>
          {name}
        </span>
        <nav aria-label="Views">
          {link("charts", "Review")}
          {kind !== "singles" && link("documents", "Documents")}
          {link("audit", "Audit")}
        </nav>
      </>
    )
  );
}

export function CollectionView(props: { id: string; parts: string[]; uploads: string | undefined }): ReactNode {
  const { id, parts, uploads } = props;
  const [view, key, page] = parts;
  const query = useCollection(id);
  const collection = query.data;
  if (!collection) return <Awaited query={query} what="the batch" />;
  return (
    <>
      <Status collection={collection} isLost={query.isError} />
      {view === "audit" ? (
        <AuditView collection={collection} />
      ) : view === "documents" && key ? (
        <PageView key={key} id={id} document={key} page={Number(page ?? 1)} />
      ) : view === "documents" || view === "failures" ? (
        <Documents key={view} collection={collection} showsFailed={view === "failures"} />
      ) : (
        <QueueView collection={collection} chosen={key} showsFailed={view === "failed"} uploads={uploads} />
      )}
    </>
  );
}
