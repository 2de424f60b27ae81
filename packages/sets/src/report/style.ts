export const STYLE = `
:root { color-scheme: light dark; --ink: #1d2430; --faint: #5d6776; --rule: #dde1e7; --paper: #fff; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ee; --faint: #9aa4b2; --rule: #363d48; --paper: #171b21; } }
body { margin: 0 auto; padding: 2rem 1.25rem 4rem; max-width: 66rem; background: var(--paper); color: var(--ink);
  font: 15px/1.5 system-ui, "Liberation Sans", sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.7rem; }
h2 { margin: 2.75rem 0 0.25rem; font-size: 1.2rem; }
h3 { margin: 0; font-size: 1rem; }
p { margin: 0.25rem 0 1rem; max-width: 50rem; color: var(--faint); }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 1rem 2.5rem;
  align-items: start; }
.pair + .pair, .scroll + .pair { margin-top: 1.5rem; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: 0.4rem 0 0.4rem 0.9rem; border-bottom: 1px solid var(--rule); text-align: right; }
thead th { color: var(--faint); font-size: 0.85rem; font-weight: 500; }
th:first-child { padding-left: 0; text-align: left; }
svg { display: block; width: 100%; height: auto; font-size: 11.5px; font-family: inherit; }
svg text { white-space: pre; }
img { max-width: 100%; max-height: 24rem; border: 1px solid var(--rule); }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; margin: 0.4rem 0; padding: 0; list-style: none; font-size: 0.85rem; }
.legend i { display: inline-block; width: 0.7em; height: 0.7em; margin-right: 0.4em; border-radius: 2px; }
article { padding: 1.25rem 0; border-top: 1px solid var(--rule); break-inside: avoid; }
`;
