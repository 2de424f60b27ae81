import { basename, resolve } from "node:path";
import sharp from "sharp";
import { type Assessment, type Evaluation, headlineOf, LOSSES, TRAITS } from "../evaluate/assess.ts";
import { Markup, markup } from "../markup.ts";
import { COST, LOSS, SCORES, TRUST, tabulate } from "./columns.ts";
import { comparisonPlot, lossPlot, rankingPlot, spreadPlot } from "./plots.ts";
import { mainWay, namedWays, type Report } from "./report.ts";
import { STYLE } from "./style.ts";

const WORST_SHOWN = 12;
const PICTURE_SIDE = 1000;

function table([header = [], ...rows]: readonly string[][]): Markup {
  const body = rows.map(
    ([name, ...cells]) => markup`<tr><th scope="row">${name}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`,
  );
  const head = header.map((heading) => markup`<th scope="col">${heading}</th>`);
  return markup`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function scoresSection(report: Report, score: string): Markup {
  const meaning =
    score === "hits"
      ? "Hits is the F1 of points within 2% of the data's extent from the truth."
      : "f1 is RMS F1 as published. Strict needs row and column each to match; what it lacks of 100 is split into wrong values, wrong labels, missing cells and extra ones.";
  return markup`<h2>Scores</h2>
    <p>${meaning} Calls and cost are what each way would take alone, for a chart and for 1,000.</p>
    ${table(tabulate("way", namedWays(report), [...SCORES, ...LOSS, ...COST]))}
    <div class="pair">
      <div>${spreadPlot(report.ways, score)}</div>
      ${score === "strict" && markup`<div>${lossPlot(namedWays(report))}</div>`}
    </div>`;
}

function traitSection({ way, by, loss }: Evaluation, trait: (typeof TRAITS)[number]): Markup | false {
  const groups = by[trait].map((summary) => [summary.name, summary] as const);
  const charts = { heading: "charts", of: (summary: { charts: number }) => summary.charts, digits: 0 };
  return (
    groups.length > 1 &&
    markup`<h2>By ${trait}: ${way}</h2>
    <div class="pair">
      ${table(tabulate(trait, groups, [charts, ...SCORES, ...LOSS]))}
      ${loss && markup`<div>${lossPlot(groups)}</div>`}
    </div>`
  );
}

function trustSection(report: Report, score: string): Markup | false {
  const { way, each, calls } = mainWay(report);
  return (
    calls !== null &&
    markup`<h2>Trust</h2>
    ${table(tabulate("way", namedWays(report), TRUST))}
    <div class="pair">
      <div>${rankingPlot(each, score)}</div>
      <div>
        ${
          score === "strict" &&
          markup`<p>Of the trusted cells, one is wrong when it is off by over 2% of its table's largest value, and not found when the truth lacks its row or series.</p>
        <p>Intervals should hold the truth 90% of the time. Their median width is a share of that largest value.</p>`
        }
        <p>Ranking is Spearman's correlation of a chart's uncertainty with its score. At −1, checking the most uncertain charts first finds the worst first. The plot has a dot for each chart under ${way}.</p>
      </div>
    </div>`
  );
}

/** Nothing for a picture that cannot be decoded; the reason beside it says so. */
async function pictureOf({ chart }: Assessment): Promise<Markup | undefined> {
  const webp = await sharp(chart.picture)
    .autoOrient()
    .resize(PICTURE_SIDE, PICTURE_SIDE, { fit: "inside", withoutEnlargement: true })
    .flatten({ background: "white" })
    .webp()
    .toBuffer()
    .catch(() => undefined);
  return webp && markup`<img alt="${chart.name}" src="data:image/webp;base64,${webp.toString("base64")}">`;
}

function verdictOn(assessment: Assessment, score: string): string {
  const { loss, trust, reason, uncertainty } = assessment;
  const losses = LOSSES.filter((part) => loss && loss[part] >= 0.05).map((part) => `${part} ${loss![part].toFixed(1)}`);
  return [
    `${score} ${headlineOf(assessment).toFixed(1)}`,
    reason ?? (losses.length > 0 && `lost to ${losses.join(", ")}`),
    trust?.cells && `${trust.trusted} of ${trust.cells} cells trusted, ${trust.wrong} of those wrong`,
    uncertainty !== undefined && `uncertainty ${uncertainty.toFixed(3)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

async function worstSection({ way, each }: Evaluation, score: string): Promise<Markup> {
  const articles: Markup[] = [];
  for (const assessment of each.toSorted((a, b) => headlineOf(a) - headlineOf(b)).slice(0, WORST_SHOWN)) {
    articles.push(markup`<article>
      <h3>${assessment.chart.name}</h3>
      <p>${verdictOn(assessment, score)}</p>
      <div class="pair"><div>${await pictureOf(assessment)}</div><div>${comparisonPlot(assessment)}</div></div>
    </article>`);
  }
  return markup`<h2>The worst charts: ${way}</h2><p>Rings are true values and dots are what was read.</p>${articles}`;
}

/** One file with no script, which loads nothing. */
export async function reportHtml(report: Report): Promise<string> {
  const main = mainWay(report);
  const score = main.hits === undefined ? "strict" : "hits";
  const name = basename(resolve(report.set));
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${name}: unchart evaluation</title>
<style>${new Markup(STYLE)}</style>
<h1>${name}</h1>
<p>Charts: ${main.charts}${report.models.length > 0 && ` · Model: ${report.models.join(", ")}`}</p>
${scoresSection(report, score)}
${TRAITS.map((trait) => traitSection(main, trait))}
${trustSection(report, score)}
${await worstSection(main, score)}
</html>
`.text;
}
