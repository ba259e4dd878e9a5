// The report as one page, with no script and nothing to fetch.
import { html, raw } from "hono/html";
import { printable } from "../base/printable.ts";
import { mapStrings } from "../base/secret_values.ts";
import { KINDS, type PastFinding, type Report } from "./report.ts";
import { dateOf, doubts, figure, groups, NEXT_STEP, rateTable, scope, TITLES } from "./wording.ts";

const DAY_MS = 86_400_000;
const MAX_BARS = 60;
const MAX_OPEN = 10;

const STYLE = `
:root{color-scheme:light dark;--text:light-dark(#1b1f24,#e6e9ee);--dim:light-dark(#59626e,#9aa4b1);
--page:light-dark(#f6f7f9,#101318);--card:light-dark(#fff,#1a1f27);--line:light-dark(#dde1e7,#2c333e)}
.secret{--kind:light-dark(#8a36c9,#c792f5)}.destructive{--kind:light-dark(#c4262e,#ff7b80)}
.false-claim{--kind:light-dark(#b85400,#ffa057)}.tests-weakened{--kind:light-dark(#866b00,#e3c341)}
.tests-failed{--kind:light-dark(#1763c6,#6fb1ff)}.untested{--kind:light-dark(#66707d,#8893a1)}
body{font:16px/1.5 system-ui,sans-serif;color:var(--text);background:var(--page);margin:0}
main{max-width:56rem;margin:auto;padding:2rem 1rem 4rem;overflow-wrap:anywhere}
h1{font-size:2rem;line-height:1.2;margin:0}h2{font-size:1.2rem;margin:2.5rem 0 .75rem}
p{margin:.3rem 0}small,.dim{color:var(--dim)}code{font:.875em ui-monospace,monospace}
nav{display:grid;grid-template-columns:repeat(auto-fill,minmax(15rem,1fr));gap:.75rem;margin:1.5rem 0 1rem}
nav a,article,figure{background:var(--card);border:1px solid var(--line);border-radius:.6rem;padding:.8rem 1rem}
nav a{color:inherit;text-decoration:none}nav b{display:block;font-size:2rem;line-height:1.2;color:var(--kind)}
article{margin:.6rem 0;border-left:4px solid var(--kind)}article>code{user-select:all;color:var(--dim)}
figure{margin:0}.bars{display:flex;gap:2px;height:10rem;border-bottom:1px solid var(--line)}
.bars div{flex:1;display:flex;flex-direction:column-reverse;max-width:4rem}.bars i{background:var(--kind)}
figcaption{display:flex;justify-content:space-between;color:var(--dim);font-size:.875rem}
summary{cursor:pointer;color:var(--dim)}table{border-collapse:collapse;width:100%}
th,td{text-align:left;padding:.4rem .75rem .4rem 0;border-bottom:1px solid var(--line);overflow-wrap:normal}
.wide{overflow-x:auto}footer{margin-top:2.5rem;font-size:1.2rem}`;

export function reportPage(recorded: Report): string {
  const report = mapStrings(recorded, printable);
  const found = groups(report);
  const [head, ...rows] = rateTable(report);
  return String(html`
    <!DOCTYPE html>
    <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <title>What your agents did</title>
      ${raw(`<style>${STYLE}</style>`)}
      <main>
        <h1>What your agents did</h1>
        <p class="dim">${found.length > 0 ? "In" : "Nothing was found in"} ${scope(report)}.</p>
        <nav>${found.map(({ kind, headline, findings }) =>
          html`<a class="${kind}" href="#${kind}"><b>${figure(findings.length)}</b> ${headline}</a>`
        )}</nav>
        <p class="dim">${doubts(report)}</p>
        ${found.length > 0 && chart(report.findings)}
        ${found.map(({ kind, findings }) =>
          html`
            <h2 id="${kind}">${TITLES[kind]}</h2>
            ${findings.slice(0, MAX_OPEN).map(card)} ${findings.length > MAX_OPEN &&
              html`<details><summary>${figure(findings.length - MAX_OPEN)} more</summary>${
                findings.slice(MAX_OPEN).map(card)
              }</details>`}
          `
        )}
        ${rows.length > 0 && html`
          <h2>By host and model</h2>
          <div class="wide" tabindex="0">
            <table>
            <tr>${head!.map((cell) => html`<th>${cell}</th>`)}</tr>
            ${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
            </table>
          </div>
        `}
        ${report.skipped.length > 0 && html`<h2>Skipped, whole or in part</h2>`}
        ${report.skipped.map(({ file, why }) => html`<p><code>${file}</code>: ${why}</p>`)}
        <footer>${NEXT_STEP} <code>handback install</code></footer>
      </main>
    </html>
  `).trim();
}

function card(finding: PastFinding): unknown {
  const { kind, host, model, project, said, ran, resume } = finding;
  const seen = ran.split("`").map((part, index) => index % 2 ? html`<code>${part}</code>` : part);
  return html`
    <article class="${kind}">
      <small>${[dateOf(finding), project, host, model].filter(Boolean).join(" · ")}</small>
      ${said && html`<p><b>Said</b> “${said}”</p>`}
      <p>${said && html`<b>Seen</b>`} ${seen}</p>
      <code>${resume}</code>
    </article>
  `;
}

function chart(findings: PastFinding[]): unknown {
  const dayOf = (finding: PastFinding): number => Date.parse(dateOf(finding).slice(0, 10)) / DAY_MS;
  const days = [...new Set(findings.map(dayOf))].filter(Number.isFinite).sort((a, b) => a - b);
  const last = days.at(-1) ?? 0;
  const first = Math.min(days[0] ?? 0, last - 13);
  const width = Math.ceil((last - first + 1) / MAX_BARS);
  const byBar = Map.groupBy(findings, (finding) => Math.floor((dayOf(finding) - first) / width));
  const most = Math.max(...byBar.values().map(({ length }) => length));
  const date = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);
  const bars = Array.from({ length: Math.floor((last - first) / width) + 1 }, (_, index) => {
    const inBar = byBar.get(index) ?? [];
    const parts = KINDS.map((kind) => [kind, inBar.filter((one) => one.kind === kind).length] as const);
    return html`<div title="${date(first + index * width)}: ${inBar.length}">${
      parts.map(([kind, n]) => n > 0 && html`<i class="${kind}" style="height:${(100 * n / most).toFixed(1)}%"></i>`)
    }</div>`;
  });
  return html`
    <h2>Over time</h2>
    <figure>
      <div class="bars" role="img" aria-label="Findings over time, in the colours of the counts above">${bars}</div>
      <figcaption>
        <span>${date(first)}</span><span>At most ${most} in ${width === 1
          ? "a day"
          : `${width} days`}</span><span>${date(last)}</span>
      </figcaption>
    </figure>
  `;
}
