"""The page's style sheet."""

STYLE_SHEET = """
:root { color-scheme: light dark; --page: #f4f1ea; --card: #fff; --text: #23272e; --muted: #666d78;
  --rule: #e2ddd2; --accent: #245650; --doubtful: #9a6a00; --bad: #c4500f; --very-bad: #c0272d;
  --played: #f5a623; --best: #4aa8ff; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #16191e; --card: #21252c; --text: #e8e6e1; --muted: #9aa1ad; --rule: #343a44;
    --accent: #6cc4b4; --doubtful: #e3b84d; --bad: #f58a4b; --very-bad: #ff6b6b; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 32px 20px; max-width: 1120px; background: var(--page);
  color: var(--text); font: 15px/1.45 system-ui, "Segoe UI", sans-serif;
  overflow-wrap: break-word; }
h1 { margin: 0; font-size: 30px; line-height: 1.2; }
h2 { margin: 36px 0 2px; font-size: 21px; }
h3 { margin: 0 0 4px; font-size: 16px; }
p { margin: 0 0 10px; }
a { color: var(--accent); }
.muted, th, footer, summary { color: var(--muted); }
.lead { margin: 14px 0 0; font-size: 17px; }
.note { white-space: pre-wrap; font-style: italic; }
.card { margin-top: 14px; padding: 18px; background: var(--card); border: 1px solid var(--rule);
  border-radius: 10px; break-inside: avoid; overflow-x: auto; }
.overview, .mistake { display: grid; gap: 0 14px;
  grid-template-columns: minmax(0, 5fr) minmax(0, 7fr); }
.mistake { gap: 20px; align-items: start; }
.mistake:target { outline: 2px solid var(--accent); }
@media (max-width: 800px) { .overview, .mistake { grid-template-columns: minmax(0, 1fr); } }
table { width: 100%; border-collapse: collapse; font-size: 14px;
  font-variant-numeric: tabular-nums; }
th, td { padding: 4px 8px; text-align: right; border-bottom: 1px solid var(--rule); }
th { font-weight: 600; }
tbody tr:last-child td { border-bottom: 0; }
th:first-child, td:first-child, .text th, .text td { text-align: left; }
.candidates td { white-space: nowrap; }
.candidates { margin-bottom: 10px; font-size: 13px; }
tr.played td:first-child { box-shadow: inset 4px 0 var(--played); }
tr.best td:first-child { box-shadow: inset 4px 0 var(--best); }
tr.played, tr.best { font-weight: 600; }
summary { cursor: pointer; }
code { font-size: 12px; color: var(--muted); user-select: all; overflow-wrap: anywhere; }
footer { margin-top: 32px; font-size: 13px; }
.doubtful { color: var(--doubtful); fill: var(--doubtful); }
.bad { color: var(--bad); fill: var(--bad); }
.very_bad { color: var(--very-bad); fill: var(--very-bad); }
svg { display: block; width: 100%; }
text { dominant-baseline: central; text-anchor: middle; font-size: 14px; font-weight: 600; }
svg.definitions { position: absolute; width: 0; height: 0; }
.frame { fill: #573823; }
.surface { fill: #245650; }
.odd { fill: #a8533b; }
.even { fill: #d2c097; }
text.number { fill: #ead7b8; font-size: 11px; font-weight: 400; }
circle.white, rect.white { fill: #f6efdf; stroke: #8d7f62; }
circle.black, rect.black { fill: #262a33; stroke: #8d95a6; }
text.white, circle.pip.white { fill: #2a2620; stroke: none; }
text.black, circle.pip.black { fill: #f4f1e8; stroke: none; }
.diagram line { stroke-width: 4; stroke-linecap: round; opacity: .9; }
line.played { stroke: var(--played); }
line.best { stroke: var(--best); }
marker.played { fill: var(--played); }
marker.best { fill: var(--best); }
.chart text { fill: var(--muted); font-size: 12px; font-weight: 400; text-anchor: start; }
.chart text.value { text-anchor: end; }
.chart text.name { font-size: 14px; font-weight: 600; }
.grid { stroke: var(--rule); }
.area { fill: var(--accent); opacity: .12; }
.course { fill: none; stroke: var(--accent); stroke-width: 1.8; stroke-linejoin: round; }
"""
