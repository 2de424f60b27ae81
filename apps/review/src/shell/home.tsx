import type { Collection } from "@unchart/client";
import { type ReactNode, useState } from "react";
import { linkTo } from "../address.ts";
import { failuresOf, Progress, StateBadge, speedOf, spendOf } from "../collection/status.tsx";
import { Awaited, PAGE_SIZE, Pager } from "../controls.tsx";
import { count, share, when } from "../format.ts";
import { useCollections } from "../server.ts";
import { DropZone } from "./drop.tsx";

function Row({ collection }: { collection: Collection }): ReactNode {
  const { id, name, batch, charts, cells } = collection;
  const failures = failuresOf(collection);
  return (
    <tr>
      <th scope="row">
        <a href={linkTo(id)}>{name}</a>
        <small>{batch ? when(batch.created) : "The latest charts and fields outside any batch"}</small>
      </th>
      <td>
        <StateBadge collection={collection} />
      </td>
      <td className="wide">
        <Progress collection={collection} />
      </td>
      <td className="number">{count(charts.waiting)}</td>
      <td className="number spare">{cells.total > 0 ? share(cells.trusted, cells.total) : "–"}</td>
      <td className="number spare">{speedOf(collection) ?? "–"}</td>
      <td className="number spare">{spendOf(collection) ?? "–"}</td>
      <td className={`number spare ${failures > 0 ? "bad" : ""}`}>{failures > 0 ? count(failures) : "–"}</td>
    </tr>
  );
}

export function Home(): ReactNode {
  const [offset, setOffset] = useState(0);
  const query = useCollections(offset, PAGE_SIZE);
  if (!query.data) return <Awaited query={query} what="the batches" />;
  const { items, total, uploads } = query.data;
  return (
    <main className="sheet">
      <DropZone route={uploads} />
      <h1>Batches</h1>
      {items.length === 0 ? (
        <p className="faint">
          None yet. Drop some files above, or run <code>unchart submit FOLDER</code>.
        </p>
      ) : (
        <table className="listing">
          <thead>
            <tr>
              <th>Name</th>
              <th>State</th>
              <th>Progress</th>
              <th className="number">To review</th>
              {["Trusted", "Speed", "Spend", "Failed"].map((heading) => (
                <th key={heading} className="number spare">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {items.map((collection) => (
              <Row key={collection.id} collection={collection} />
            ))}
          </tbody>
        </table>
      )}
      <Pager offset={offset} total={total} onMove={setOffset} />
    </main>
  );
}
