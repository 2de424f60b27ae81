import type { Spot } from "@unchart/review";
import { type Cell, type Result, seriesAt } from "@unchart/table";
import type { ReactNode } from "react";
import { counted, sentence, seriesFacts } from "../format.ts";
import { Swatch } from "../picture/marks.tsx";
import { cellAt, cellsUnder, isValue, NAMES } from "./edits.ts";

const SOURCES: Record<Cell["source"], string> = {
  printed: "Printed on the chart",
  vector: "The PDF's own drawing",
  measured: "Measured in the pixels",
  model: "The model's samples",
  corrected: "Corrected by a person",
};

/** The samples as dots beside the value and its interval. */
function Spread({ cell: { value, low, high, votes = [] } }: { cell: Cell }): ReactNode {
  const [least, most] = [Math.min(low, ...votes), Math.max(high, ...votes)];
  const at = (number: number): string => `${most > least ? (100 * (number - least)) / (most - least) : 50}%`;
  return (
    <div className="interval" aria-hidden="true">
      <i style={{ left: at(low), right: `calc(100% - ${at(high)})` }} />
      <b style={{ left: at(value) }} />
      {[...new Set(votes)].map((vote) => (
        <u key={vote} style={{ left: at(vote) }} />
      ))}
    </div>
  );
}

function tally(votes: readonly number[]): string {
  const times = (vote: number): number => votes.filter((other) => other === vote).length;
  return [...new Set(votes)].map((vote) => (times(vote) > 1 ? `${vote} (×${times(vote)})` : vote)).join(",  ");
}

function Facts({ cell, result }: { cell: Cell; result: Result }): ReactNode {
  const { source, low, high, votes, measured, original, errorBar, xErrorBar, xDate, xValue, row } = cell;
  const { samples } = result;
  const series = seriesAt(result, cell.columnIndex);
  const facts = {
    Date: xDate,
    x: String(xValue) === row ? undefined : xValue,
    Series: (series && seriesFacts(series)) || undefined,
    "Error bar": errorBar?.join(" to "),
    "Error bar in x": xErrorBar?.join(" to "),
    Source: SOURCES[source],
    "Was read as": original,
    "Our 90% interval": low === high ? undefined : `${low} to ${high}`,
    "The pixels say": measured,
    Samples: votes ? tally(votes) : samples > 0 ? `None of ${samples} gave this cell` : undefined,
  };
  return (
    <dl>
      {Object.entries(facts).map(
        ([name, fact]) =>
          fact !== undefined && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{fact}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function trustInWords({ trusted, valueTrusted, checked }: Cell): string {
  if (!trusted) return valueTrusted ? "only the value is trusted" : "not trusted";
  return checked ? "checked by a person" : "trusted";
}

function Key(): ReactNode {
  return (
    <p className="key faint">
      <Swatch cell={{ trusted: true, source: "measured" }} colour="#fff" /> trusted
      <Swatch cell={{ trusted: false, source: "measured" }} colour="#fff" /> in doubt
      <Swatch cell={{ trusted: false, valueTrusted: true, source: "measured" }} colour="#fff" /> value trusted
      <Swatch cell={{ trusted: true, source: "corrected" }} colour="#fff" /> corrected
    </p>
  );
}

function Named({ result, spot: { rowIndex, columnIndex } }: { result: Result; spot: Spot }): ReactNode {
  const cells = cellsUnder(result, { rowIndex, columnIndex });
  const kind = rowIndex !== NAMES ? "row" : columnIndex !== NAMES ? "series" : undefined;
  const series = seriesAt(result, columnIndex);
  const facts = series && seriesFacts(series);
  return (
    <>
      <h2>{result.rows[rowIndex] ?? result.columns[columnIndex] ?? (result.xName || "The name of x")}</h2>
      {series && !series.named && <p>The chart prints no name for this series that could be read.</p>}
      {facts && <p>{sentence(facts)}</p>}
      <p className="faint">
        {kind && `A ${kind} of ${counted(cells.length, "value")}. `}
        {kind && (
          <>
            <kbd>Space</kbd> confirms them all.{" "}
          </>
        )}
        <kbd>Enter</kbd> renames it
        {kind && (
          <>
            , and <kbd>Delete</kbd> removes it
          </>
        )}
        .
      </p>
    </>
  );
}

export function Details({ result, colours, spot }: { result: Result; colours: string[]; spot: Spot }): ReactNode {
  const cell = cellAt(result, spot);
  const names = `${result.columns[spot.columnIndex]}, ${result.rows[spot.rowIndex]}`;
  return (
    <section className="panel details" aria-label="Cell">
      {!isValue(spot) ? (
        <Named result={result} spot={spot} />
      ) : !cell ? (
        <>
          <h2>{names}</h2>
          <p className="faint">Empty. Type a value{result.axes && ", or place its mark with P"}.</p>
        </>
      ) : (
        <>
          <h2 title={names}>
            <Swatch cell={cell} colour={colours[cell.columnIndex]} />
            {names}
          </h2>
          <p className="verdict">
            <output className="big">{cell.value}</output>
            <span className={`badge ${cell.trusted ? "done" : "paused"}`}>{trustInWords(cell)}</span>
            {cell.doubt && <span>{sentence(cell.doubt)}</span>}
          </p>
          <Facts cell={cell} result={result} />
          {cell.votes && <Spread cell={cell} />}
        </>
      )}
      <Key />
    </section>
  );
}
