// Both charts' styles. They take the host page's font and colour scheme.

export const styles = new CSSStyleSheet();
styles.replaceSync(`
  :host {
    display: block;
    --surface: var(--driftglass-surface, Canvas);
    --quiet: light-dark(#566173, #a5b0c2);
    --line: light-dark(#d5dbe5, #39445a);
    --cue: var(--driftglass-cue, light-dark(#a85b00, #ffc15e));
  }
  .harmful, [data-category=harmful] {
    --tone: var(--driftglass-harmful, light-dark(#cc3b44, #f2777e));
  }
  .neutral, [data-category=neutral] {
    --tone: var(--driftglass-neutral, light-dark(#687386, #9ba7bb));
  }
  .desirable, [data-category=desirable] {
    --tone: var(--driftglass-desirable, light-dark(#17825a, #4cc795));
  }
  svg { display: block; width: 100%; overflow: visible; }
  text { fill: currentColor; font-size: var(--driftglass-text-size, 13.5px); }
  [role=button] { cursor: pointer; outline: none; }
  .edge { fill: none; stroke: transparent; stroke-width: 1.2; stroke-linejoin: round; }
  .edge { pointer-events: none; }
  [aria-pressed=true] .edge, [role=button]:hover .edge { stroke: currentColor; }
  [role=button].cue .edge { stroke: var(--cue); stroke-width: 3; animation: pulse 1.2s 4; }
  [role=button]:focus-visible .edge { stroke: currentColor; stroke-width: 3; stroke-dasharray: 4 2; }
  @keyframes pulse { 50% { stroke-width: 8; stroke-opacity: 0.5; } }

  .frame { position: relative; container-type: inline-size; }
  .frame svg { max-height: var(--driftglass-sunburst-height, none); }
  .sector path, .fill, .track { fill: var(--tone); stroke: var(--surface); stroke-width: 1.5; }
  .track { fill-opacity: 0.12; }
  .fill { transition: d 0.5s ease-out; }
  .sector text { fill: var(--surface); font-weight: 700; text-anchor: middle; }
  .sector text { dominant-baseline: central; }
  .wedge[aria-pressed=true] text { font-weight: 650; }
  .amount, .tick { fill: var(--quiet); font-size: calc(var(--driftglass-text-size, 13.5px) - 1px); font-weight: 400; }
  .legend { display: flex; flex-wrap: wrap; gap: 0.2em 0.6em; justify-content: center; }
  .legend b {
    display: inline-grid; place-items: center; width: 1.35em; height: 1.35em; line-height: 1;
    margin-right: 0.4em; border-radius: 50%; background: var(--tone); color: var(--surface);
  }
  .popup {
    position: absolute; z-index: 1; top: 50%; translate: 0 -50%; width: 48%; padding: 0.8em;
    box-sizing: border-box; border: 1px solid var(--line); border-radius: 0.7em;
    background: var(--surface); box-shadow: 0 6px 24px #0003; pointer-events: none;
    overflow-wrap: break-word;
  }
  .popup[data-side=right] { right: 0; }
  @container (max-width: 25rem) {
    .popup { inset: 0 0 auto; width: auto; translate: none; padding: 0.5em 0.7em; }
    .popup[data-half=upper] { inset: auto 0 0; }
  }
  .popup strong { display: flex; justify-content: space-between; font-size: 1.1em; }
  .popup p { margin: 0.45em 0 0; }
  .note { color: var(--quiet); border-top: 1px solid var(--line); padding-top: 0.45em; }

  label { display: flex; gap: 0.6em; align-items: center; justify-content: end; }
  label span { display: var(--driftglass-label, inline); }
  select {
    font: inherit; color: inherit; background: var(--surface); padding: 0.25em 0.4em;
    border: 1px solid var(--line); border-radius: 0.5em;
  }
  .half { fill: var(--tone); fill-opacity: 0.09; }
  .span { fill: var(--cue); fill-opacity: 0.14; stroke: var(--cue); stroke-dasharray: 2 3; }
  .rule { stroke: var(--quiet); stroke-dasharray: 3 4; stroke-width: 0.8; }
  .tick { text-anchor: middle; }
  polyline { fill: none; stroke: var(--quiet); stroke-width: 1.8; stroke-linejoin: round; }
  .target { fill: transparent; }
  .mark { fill: var(--tone); }
  .sustained { margin: 0.4em 0 0; color: var(--cue); font-weight: 600; }
  .sustained:empty { display: none; }

  .legend, .popup, label, .sustained, details { font-size: 0.8rem; line-height: 1.35; }
  summary { color: var(--quiet); cursor: pointer; width: fit-content; padding-top: 0.6em; }
  table { width: 100%; border-collapse: collapse; }
  caption, th, td { text-align: left; padding: 0.3em 0.5em 0.3em 0; }
  tr { border-top: 1px solid var(--line); }

  @media (prefers-reduced-motion: reduce) {
    * { animation: none !important; transition: none !important; }
  }
`);
