#include "hullproof/report/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/figure_files.hpp"
#include "hullproof/report/glossary.hpp"
#include "hullproof/report/html_table.hpp"
#include "hullproof/report/markup.hpp"
#include "hullproof/report/page_template.hpp"

namespace hullproof {
namespace {

std::optional<Figure> take_telling_figure(PagePlan& plan) {
  plan.telling.emplace_back();
  for (const std::string& name : plan.telling) {
    for (PageSection& section : plan.sections) {
      const auto found = std::ranges::find_if(
          section.figures, [&](const Figure& own) { return name.empty() || own.name == name; });
      if (found == section.figures.end()) continue;
      Figure figure = std::move(*found);
      section.figures.erase(found);
      return figure;
    }
  }
  return std::nullopt;
}

std::string answer_html(const PagePlan& plan) {
  std::string html = "<div id=\"answer\">\n";
  for (const auto& [headline, details] : plan.answer) {
    const std::string more = escaped(fmt::to_string(fmt::join(details, " ")));
    if (&headline != &plan.answer[0].headline) {
      html += fmt::format("<p><b>{}</b> {}</p>\n", escaped(headline), more);
      continue;
    }
    html += "<p class=\"headline\">" + escaped(headline) + "</p>\n";
    if (!more.empty()) html += "<p>" + more + "</p>\n";
  }
  html += "</div>\n";
  for (const std::string& given : plan.given) html += html_note(given);
  return html;
}

class PageWriter {
 public:
  explicit PageWriter(const std::vector<std::string>& names) : glossary_(names) {}

  void opening(PagePlan& plan, const std::string& title) {
    page.html += fmt::format(
        "<title>{0}</title>\n<header><h1>{0}</h1> <span class=\"verified\">Certificate "
        "VERIFIED</span></header>\n<section class=\"opening\"><div>\n",
        escaped(isolated(title)));
    const std::string answer = answer_html(plan);
    page.html += answer + glossary_.explain(answer) + "</div>\n";
    if (const std::optional<Figure> telling = take_telling_figure(plan)) figure(*telling);
    page.html += "</section>\n";
  }

  void section(const PageSection& section) {
    if (section.html.empty() && section.figures.empty()) return;
    const std::string heading = "<h2>" + escaped(section.heading) + "</h2>\n";
    page.html += "<section>" + heading + glossary_.explain(heading + section.html) + section.html;
    page.html += "<div class=\"figures\">\n";
    for (const Figure& own : section.figures) figure(own);
    page.html += "</div></section>\n";
  }

  /// What is folded stands after the <details> and not in it, where no style could open it for
  /// print.
  void statements(const std::vector<std::string>& all, std::size_t claims) {
    const std::size_t given = all.size() - std::min(claims, all.size());
    std::string list = html_note(fmt::format(
        "These are the lines of {}, word for word, but that a name is shown as typed where that is "
        "safe. They use fractions, and count "
        "rows, layers and coordinates from 0 as the certificate does: their layer 0 is layer 1 "
        "above.",
        page.checker == Checker::lean ? "hullproof-check-lean" : "hullproof-check"));
    for (std::size_t k = 0; k < given; ++k) list += "<p>" + escaped(all[k]) + "</p>\n";
    list += "<ol>\n";
    for (std::size_t k = given; k < all.size(); ++k) list += "<li>" + escaped(all[k]) + "</li>\n";
    page.html += fmt::format(
        "<section id=\"statements\"><h2>What the checker says</h2>\n<details><summary>{}</summary>"
        "</details>\n<div class=\"folded\">\n{}{}</ol></div></section>\n",
        counted(claims, "statement"), glossary_.explain(list), list);
  }

  Report page{page_head, {}};

 private:
  void figure(Figure figure) {
    mark_with_name(figure);
    const std::string words =
        fmt::format("<b>{}</b> <span>{}</span>", escaped(figure.title), escaped(figure.caption));
    page.html += fmt::format(
        "<figure id=\"{}\">{}<figcaption>{} <button>Save as SVG</button>{}</figcaption></figure>\n",
        figure.name, figure.svg, words, glossary_.explain(figure.svg + words));
    page.figures.push_back(std::move(figure));
  }

  Glossary glossary_;
};

}  // namespace

Report set_page(PagePlan plan, const std::string& title, const std::vector<std::string>& statements,
                std::size_t claims, Checker checker) {
  PageWriter writer(plan.names);
  writer.opening(plan, title);
  for (const PageSection& section : plan.sections) writer.section(section);
  writer.page.checker = checker;
  writer.statements(statements, claims);
  writer.page.html +=
      "<footer><p>The answer follows from the checker's statements, and is about exact numbers "
      "unless it names a floating-point run. Bounds are rounded outwards. Rows and layers count "
      "from 1, and outputs from 0. The figures illustrate, and prove nothing. To check for "
      "yourself, run <code>hullproof-check</code> on the certificate. Made by "
      "hullproof " HULLPROOF_VERSION ".</p></footer>\n";
  writer.page.html += page_script;
  return std::move(writer.page);
}

}  // namespace hullproof
