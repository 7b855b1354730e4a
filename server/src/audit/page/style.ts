/** Blue and orange stay apart for colour-blind readers, and on a grey printer. */
export const STYLE = `
:root { --ink: #1c2430; --quiet: #586374; --rule: #dde2e9; --truth: #17599c; --written: #e0701f; --outage: #e3defa;
  color: var(--ink); background: #fff; font: 15px/1.5 system-ui, 'Segoe UI', Helvetica, Arial, sans-serif;
  print-color-adjust: exact; }
.bad { --tone: #b3261e; --wash: #fdf2f1; }
.good { --tone: #1b7340; --wash: #f0f8f3; }
.doubt { --tone: #936300; --wash: #fff8e6; }
body { max-width: 880px; margin: 0 auto; padding: 40px 24px; overflow-wrap: anywhere; }
p { margin: 6px 0; }
header { margin-bottom: 20px; }
.subject { font-weight: 600; color: var(--quiet); }
.effect { font-size: 18px; }
h1 { margin: 0; font-size: 30px; line-height: 1.25; color: var(--tone); text-wrap: balance; }
h2 { margin: 32px 0 12px; padding-bottom: 6px; font-size: 19px; border-bottom: 2px solid var(--ink); break-after: avoid; }
h3 { margin: 22px 0 4px; font-size: 15px; break-after: avoid; }
.quiet, footer, dt, th { color: var(--quiet); }
.box { margin: 12px 0; padding: 10px 16px; border-left: 4px solid var(--tone); background: var(--wash); }
.box b { color: var(--tone); }
.figures { display: flex; flex-wrap: wrap; gap: 8px; margin: 0 0 20px; }
.figures div { flex: auto; padding: 10px 14px; border-radius: 6px; background: #f4f6f9; }
.figures dt { font-size: 13px; }
.figures dd { margin: 0; font-size: 21px; font-weight: 600; white-space: nowrap; }
.figures .fault dd { color: #b3261e; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 8px; border-bottom: 1px solid var(--rule); text-align: left; white-space: nowrap; }
th { font-size: 13px; font-weight: 600; }
th:first-child, td:first-child { padding-left: 0; }
th:last-child, td:last-child { padding-right: 0; }
.number { text-align: right; }
summary { margin-top: 10px; color: var(--truth); cursor: pointer; }
.causes { margin: 0; padding: 0; list-style: none; }
.causes li { margin: 8px 0; }
.cure { font-weight: 600; color: var(--truth); }
footer { font-size: 13px; }
footer h2 { font-size: 15px; border-bottom: 1px solid var(--rule); }
footer dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 20px; }
footer dd { margin: 0; color: var(--ink); }
figure { margin: 0; overflow-x: auto; }
figure, tr, .box, .figures { break-inside: avoid; }
svg { display: block; width: 100%; min-width: 620px; }
svg text { font-size: 11.5px; fill: var(--quiet); }
svg .caption { font-size: 13px; font-weight: 600; fill: var(--ink); }
svg .grid { stroke: var(--rule); }
svg .tick { stroke: var(--quiet); }
.truth { --mark: var(--truth); }
.written, .difference { --mark: var(--written); }
.outage { --mark: var(--outage); }
.recompute { --mark: #b3261e; }
svg path { fill: none; stroke: var(--mark); stroke-width: 1.5; stroke-linejoin: round; }
svg rect, svg circle { fill: var(--mark); }
.keys { display: flex; flex-wrap: wrap; gap: 4px 20px; margin: 8px 0 0; padding: 0; font-size: 13px; list-style: none; }
.keys li::before { content: ''; display: inline-block; width: 16px; height: 3px; margin-right: 6px; vertical-align: middle; background: var(--mark); }
.keys .outage::before { height: 12px; }
.keys .recompute::before { height: 6px; }
@media print { :root { font-size: 12px; } body { padding: 0; } table { font-size: 11px; } .figures dd { font-size: 17px; } details:not([open]) { display: none; } }
`;
