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
body { max-width: 68rem; margin: 2.5rem auto; padding: 0 1.25rem; background: #fff; color: #1c2128;
       font: 16px/1.55 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: anywhere }
h1 { margin: .4rem 0 .2rem; font-size: 1.9rem; line-height: 1.2 }
h2 { margin: 2.6rem 0 .8rem; padding-bottom: .3rem; font-size: 1.25rem; border-bottom: 1px solid #d8dee4 }
p, li { max-width: 54rem }
li { margin: .3rem 0 }
.verified { padding: .2rem .7rem; border-radius: 1rem; background: #17693a; color: #fff;
            font-size: .8rem; font-weight: 600; letter-spacing: .06em }
.headline { padding: .8rem 1.1rem; border-left: 4px solid #17693a; background: #f0f8f3; font-size: 1.08rem }
.note, .given, figcaption span, footer { color: #57606a }
.given { margin: .1rem 0 }
.note, figcaption, footer { font-size: .88rem }
footer { margin-top: 3rem; border-top: 1px solid #d8dee4 }
code { padding: .1rem .3rem; border-radius: 4px; background: #f1f3f5 }
summary { cursor: pointer; color: #0969da }
.scroll { max-height: 46rem; margin: .8rem 0; overflow: auto }
table { border-collapse: collapse; font-size: .92rem; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .3rem .9rem; border-bottom: 1px solid #e6eaee; text-align: left }
th i, td i { display: inline-block; width: .65em; height: .65em; margin-right: .4em; border-radius: 50% }
.matrix th, .matrix td { padding: .25rem .5rem; border: 2px solid #fff; font-size: .82rem }
.separable { background: #e6f4ea }
.overlapping { background: #fdebe3 }
.figures { display: flex; flex-wrap: wrap; gap: 1.5rem 1.2rem; margin-top: 1.2rem }
figure { display: table; margin: 0; break-inside: avoid }
figure > svg { display: block; max-width: calc(100vw - 2.5rem); height: auto }
figcaption { display: table-caption; caption-side: bottom; padding-left: .6rem }
figcaption b { display: block }
@media (min-width: 60rem) {
  #hulls, #regions, #distances { display: flex; gap: 1.2rem; align-items: flex-start }
  #hulls figcaption, #regions figcaption, #distances figcaption { display: block; max-width: 22rem; font-size: 1rem }
}
button { padding: 0; border: 0; background: none; color: #0969da; font: inherit; cursor: pointer; white-space: nowrap }
@media print { button { display: none } .scroll { max-height: none } }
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
</script>
</html>
)page";

}  // namespace hullproof
