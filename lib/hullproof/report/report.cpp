#include "hullproof/report/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "hullproof/report/claims_on_regions.hpp"
#include "hullproof/report/contents.hpp"
#include "hullproof/report/markup.hpp"
#include "hullproof/report/page_template.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::string list_items(std::span<const std::string> statements) {
  std::string html;
  for (const std::string& statement : statements) html += "<li>" + escaped(statement) + "</li>\n";
  return html;
}

/// The checker words the points and the network first, and then each claim.
std::string statements_html(const Contents& contents, std::span<const std::string> statements) {
  constexpr std::size_t most_open = 12;
  const nlohmann::json& claims = contents.document.at("claims");
  const std::span<const std::string> proved = statements.last(claims.size());
  std::string html;
  for (const std::string& given : statements.first(statements.size() - claims.size())) {
    html += "<p class=\"given\">" + escaped(given) + "</p>\n";
  }
  for (std::size_t k = 0; k < claims.size(); ++k) {
    const nlohmann::json& kind = claims[k].at("kind");
    if (kind == "theorem" || kind == "lipschitz" ||
        (kind == "stretch" && contents.graph && claims[k].at("node") == contents.graph->last()))
      html += "<p class=\"headline\">" + escaped(proved[k]) + "</p>\n";
  }
  const std::size_t open = proved.size() <= most_open ? proved.size() : most_open - 2;
  html += "<h2>What is proved</h2>\n<ol>\n" + list_items(proved.first(open)) + "</ol>\n";
  if (open < proved.size()) {
    html += fmt::format(
        "<details><summary>{} more statements</summary><ol start=\"{}\">\n{}</ol></details>\n",
        proved.size() - open, open + 1, list_items(proved.subspan(open)));
  }
  return html;
}

std::string layer_table(const Network& network) {
  std::string html =
      "<div class=\"scroll\"><table><tr><th>Layer</th><th>Activation</th><th>Inputs</th>"
      "<th>Outputs</th><th>Weights other than 0</th></tr>\n";
  for (std::size_t k = 0; k < network.layers.size(); ++k) {
    const Layer& layer = network.layers[k];
    std::size_t weights = 0;
    for (const Unit& unit : layer.units) weights += unit.terms.size();
    html += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n", k,
                        name_of(layer.activation), layer.inputs, layer.outputs(), weights);
  }
  return html + "</table></div>\n";
}

/// The least bound that the claims of a kind give a node, or one of its operands.
using NodeBounds = std::map<std::pair<std::size_t, std::size_t>, Rational>;
NodeBounds node_bounds(const Contents& contents, const char* kind) {
  NodeBounds bounds;
  for (const nlohmann::json* claim : contents.claims(kind)) {
    const Rational bound = decode_number(text_at(*claim, "bound"));
    Rational& least =
        bounds.try_emplace({claim->value("node", 0U), claim->value("operand", 0U)}, bound)
            .first->second;
    least = std::min(least, bound);
  }
  return bounds;
}

std::string node_table(const Contents& contents, const Graph& graph) {
  const NodeBounds norms = node_bounds(contents, "norm");
  const NodeBounds stretches = node_bounds(contents, "stretch");
  std::string html = fmt::format(
      "<div class=\"scroll\"><table><tr><th>Node</th><th>Values</th><th>Is</th>{}</tr>\n",
      stretches.empty() ? "" : "<th>|dz|/|dx| at most</th>");
  for (std::size_t v = 0; v < graph.size(); ++v) {
    const Node& node = graph[v];
    std::vector<std::string> terms;
    for (const auto& [source, map] : node.operands) {
      const auto norm = norms.find({v, terms.size()});
      terms.push_back(fmt::format(
          "a {} of node {}{}", map.convolution() ? "convolution" : "linear map", source,
          norm == norms.end() ? "" : " (norm ≤ " + bound_text(Towards::above, norm->second) + ")"));
    }
    terms.push_back(v == 0 ? "the input"
                    : node.kind == Node::Kind::affine
                        ? "a bias"
                        : fmt::format("the rectifier of node {}", node.source));
    html += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td>", v, node.width,
                        fmt::join(terms, " + "));
    if (const auto stretch = stretches.find({v, 0}); !stretches.empty()) {
      html += fmt::format("<td>{}</td>", stretch == stretches.end()
                                             ? ""
                                             : bound_text(Towards::above, stretch->second));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

void add_figures(Report& page, const std::vector<Figure>& figures) {
  if (figures.empty()) return;
  page.html += "<div class=\"figures\">\n";
  for (const Figure& figure : figures) {
    page.html += fmt::format(
        "<figure id=\"{}\">{}<figcaption><b>{}</b> <span>{}</span> <button>Save as "
        "SVG</button></figcaption></figure>\n",
        figure.name, figure.svg, escaped(figure.title), escaped(figure.caption));
    page.figures.push_back(figure);
  }
  page.html += "</div>\n";
}

void add_section(Report& page, const std::string& heading, const std::vector<Figure>& figures) {
  if (!figures.empty()) page.html += "<h2>" + heading + "</h2>\n";
  add_figures(page, figures);
}

void add_point_sections(Report& page, const Contents& contents, const Budget& budget) {
  add_section(page, "Layer by layer", depth_figures(contents));
  if (const std::string table = pair_table(contents, budget); !table.empty())
    page.html += "<h2>Pairs of classes</h2>\n" + table;
  page.html += "<h2>Hulls and separators</h2>\n";
  if (const Coordinates& points = contents.points.value().coordinates();
      points.pattern() != nullptr && points.dimensions() > 4096) {
    page.html += "<p class=\"note\">The sparse points have too many dimensions to draw.</p>\n";
    return;
  }
  add_figures(page, {hull_figure(contents)});
  budget.poll();
  const std::vector<Figure> separated = separator_figures(contents);
  if (!separated.empty()) {
    page.html +=
        "<p>Up to six separated pairs, each seen along its separator, which is the dashed "
        "line.</p>\n";
  }
  add_figures(page, separated);
}

void add_network_sections(Report& page, const Contents& contents, const Rows& slice,
                          const Budget& budget) {
  page.html += "<h2>The network</h2>\n" + (contents.graph ? node_table(contents, *contents.graph)
                                                          : layer_table(contents.network.value()));
  if (const std::optional<Figure> regions = region_figure(contents, slice, budget)) {
    add_figures(page, {*regions});
  } else {
    page.html += "<p class=\"note\">The network has too many linear regions to draw.</p>\n";
  }
  if (!contents.points) return;
  add_figures(page, layer_figures(contents, budget));
  budget.poll();
  if (const std::optional<Figure> distances = distance_figure(contents)) {
    page.html += "<h2>Distances</h2>\n";
    add_figures(page, {*distances});
  }
}

Report page_of(const Certificate& certificate, const std::vector<std::string>& statements,
               const ReportOptions& options, const Budget& budget) {
  const Contents contents(certificate, options.coordinate_names);
  const bool has_network = contents.network || contents.graph;
  if (!options.slice.empty() && !has_network)
    throw InputError("a slice needs a network, and the certificate holds none");
  Report page{page_head, {}};
  page.html +=
      fmt::format("<title>{0}</title>\n<span class=\"verified\">VERIFIED</span>\n<h1>{0}</h1>\n",
                  escaped(options.title));
  page.html += statements_html(contents, statements);
  add_section(page, "Counterexamples", counterexample_figures(contents, options.image));
  add_section(page, "How the proof splits its region", split_figures(contents));
  if (contents.points) add_point_sections(page, contents, budget);
  if (has_network) add_network_sections(page, contents, options.slice, budget);
  page.html +=
      "<footer><p>The statements are the checker's own words, and are about exact real arithmetic "
      "unless they name a floating-point run. Rows and layers count from 0; |dx| is the distance "
      "between "
      "two inputs and |dz| that between their images. The figures illustrate, and prove nothing. "
      "Theorems are numbered as in An, Boussaid and Bennamoun, <cite>How Can Deep Rectifier "
      "Networks Achieve Linear Separability and Preserve Distances?</cite>, ICML 2015. "
      "To check for yourself, run <code>hullproof-check</code> on the certificate. "
      "Made by hullproof " HULLPROOF_VERSION ".</p></footer>\n";
  page.html += page_script;
  return page;
}

}  // namespace

Report report(const Certificate& certificate, const ReportOptions& options, const Budget& budget) {
  return page_of(certificate, certificate.check(), options, budget);
}

Report report_of_file(const std::string& path, const ReportOptions& options, const Budget& budget) {
  std::vector<std::string> statements;
  const Certificate certificate = load_certificate(path, &statements);
  return page_of(certificate, statements, options, budget);
}

}  // namespace hullproof
