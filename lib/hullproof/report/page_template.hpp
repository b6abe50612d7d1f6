// The fixed parts of the page. Its policy lets it load nothing.
#pragma once

namespace hullproof {

constexpr const char* page_head = R"page(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #57606a; --rule: #d8dee4;
        --shade: #f3f5f7; --link: #0969da; --yes: #e1f3e6; --no: #fdebe3 }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #14181d; --ink: #e3e8ee; --faint: #a4aeb9; --rule: #39414b;
          --shade: #1f252c; --link: #6cb6ff; --yes: #173a26; --no: #4a261a }
  .answer { fill-opacity: .38 }
}
body { max-width: 70rem; margin: 1.5rem auto; padding: 0 .75rem; background: var(--paper); color: var(--ink);
       font: 16px/1.5 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: anywhere }
header { display: flex; flex-wrap: wrap; gap: .3rem 1rem; align-items: center; margin-bottom: 1rem }
h1 { margin: 0; font-size: 1.25rem }
h2 { margin: 2.4rem 0 .8rem; padding-bottom: .3rem; font-size: 1.25rem; border-bottom: 1px solid var(--rule); break-after: avoid }
p, li, dl { max-width: 54rem }
li { margin: .3rem 0 }
.verified { padding: .15rem .7rem; border-radius: 1rem; background: #17693a; color: #fff; font-size: .8rem; font-weight: 600 }
#answer { padding: .1rem 1rem; border-left: 4px solid var(--link); background: var(--shade) }
#answer p { margin: .7rem 0 }
.headline { font-size: 1.3rem; font-weight: 600; line-height: 1.3 }
.note, .terms, figcaption span, footer { color: var(--faint) }
.note, .terms, figcaption, footer { font-size: .88rem }
.terms { margin: .7rem 0 }
.terms div { margin: .2rem 0 }
dt, dd { display: inline; margin: 0 }
dt { color: var(--ink); font-style: italic }
dt::after { content: ":" }
footer { margin-top: 2.5rem; border-top: 1px solid var(--rule) }
code { padding: .1rem .3rem; border-radius: 4px; background: var(--shade) }
summary { cursor: pointer; color: var(--link) }
button { padding: 0; border: 0; background: none; color: var(--link); font: inherit; cursor: pointer; white-space: nowrap }
@media screen { details:not([open]) + .folded { display: none } }

.scroll { max-height: 85vh; margin: .8rem 0; overflow: auto }
table { border-collapse: separate; border-spacing: 0; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem; border: solid var(--rule); border-width: 0 0 1px; text-align: left }
td { overflow-wrap: normal }
th { position: sticky; background: var(--paper) }
th div { max-width: 18rem }
thead div { overflow-wrap: break-word }
.wide th + th div { max-width: 7.5rem }
tbody th { left: 0; min-width: 5.5em; font-weight: 500 }
thead th { top: 0; z-index: 1; vertical-align: bottom }
thead th:first-child { left: 0; z-index: 2 }
.yes { background: var(--yes) }
.no { background: var(--no) }
@media print, (max-width: 44rem) {
  .scroll { max-height: none; overflow: visible }
  th, td { padding: .3rem .4rem }
  th div { max-width: none; overflow-wrap: inherit }
  thead th { overflow-wrap: normal }
  .wide :is(table, tbody) { display: block }
  .wide :is(thead, td:empty) { display: none }
  .wide tr { display: flex; flex-wrap: wrap; gap: 3px; padding-bottom: .5rem; border-bottom: 1px solid var(--rule); break-inside: avoid }
  .wide th { top: 0; flex-basis: 100%; border: 0; font-weight: 600 }
  .wide td { min-width: 3.5rem; padding: .15rem .4rem; border: 0; overflow-wrap: anywhere }
  .wide td::before { content: attr(data-column); display: block; color: var(--faint); font-size: .78rem }
}

.figures { display: flex; flex-wrap: wrap; gap: 1.5rem 1rem; margin-top: 1rem }
figure { flex: 0 1 auto; min-width: 0; margin: 0; break-inside: avoid }
figure > svg { display: block; max-width: 100%; height: auto; color: var(--ink) }
.paper { fill: var(--paper) }
.tag { stroke: var(--paper) }
figcaption { width: 0; min-width: 100% }
figcaption b { display: block }
.opening { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem 1.5rem; align-items: start }
.opening > figure { justify-self: start; max-width: 100% }
@media screen and (min-width: 60rem) { .opening:has(> figure) { grid-template-columns: minmax(0, 1fr) fit-content(50%) } }
@media print {
  :root { color-scheme: light; print-color-adjust: exact }
  body { margin: 0; font-size: 14px }
  button, details, .more { display: none }
  .opening { display: block }
  th { position: static }
  figure { width: 48% }
}
</style>
)page";

constexpr const char* page_script = R"page(<script>
for (const button of document.querySelectorAll("figure button")) {
  button.onclick = () => {
    const figure = button.closest("figure");
    const text = new XMLSerializer().serializeToString(figure.querySelector("svg"));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], {type: "image/svg+xml"}));
    link.download = figure.id + ".svg";
    link.click();
  };
}
// Many systems show no scroll bar until one scrolls.
for (const box of document.querySelectorAll(".scroll")) {
  const more = Object.assign(document.createElement("p"), {className: "note more"});
  box.after(more);
  const tell = () => {
    const sideways = box.scrollWidth > box.clientWidth + 1;
    more.hidden = !sideways && box.scrollHeight <= box.clientHeight + 1;
    more.textContent = sideways ? "Scroll the table for more columns." : "Scroll the table for more rows.";
  };
  tell();
  new ResizeObserver(tell).observe(box);
}
</script>
</html>
)page";

}  // namespace hullproof
