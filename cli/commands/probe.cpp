#include <algorithm>

#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "region_options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

std::string distortion_cell(const Document& layer) {
  const Rational smallest = layer["distortion"]["smallest"]["ratio"].number();
  const Rational largest = layer["distortion"]["largest"]["ratio"].number();
  if (!layer["is_enclosed"]) return range_words(smallest, largest);
  return fmt::format("from {} to {} (not certified)", bound_text(Towards::below, smallest),
                     bound_text(Towards::above, largest));
}

void add_layer_table(const std::vector<Document>& layers, Text& text) {
  std::vector<TextRow> rows = {
      {"layer", "name", "values", "separable", "overlapping", "|dz|^2/|dx|^2"}};
  const bool has_regions = static_cast<bool>(layers.back()["distance_squared"]);
  if (has_regions) rows[0].emplace_back("within a region");
  std::string measured;
  for (const Document& layer : layers) {
    rows.push_back({std::to_string(rows.size() - 1), printable(layer["name"].text()),
                    layer["dimensions"].text(), layer["separable"].text(),
                    layer["overlapping"].text()});
    const Document distortion = layer["distortion"];
    if (distortion || has_regions) rows.back().push_back(distortion ? distortion_cell(layer) : "");
    if (const Document nearby = layer["distance_squared"])
      rows.back().push_back(open_range_text(nearby));
    if (!distortion) continue;
    measured = fmt::format("; distances are against the input, over {} {} points",
                           distortion["sampled"] ? "a sample of" : "all", distortion["points"]);
  }
  text.table(rows);
  text.line("the counts are of {} of classes{}", counted(layers[0]["results"].size(), "pair"),
            measured);
}

std::string pair_cell(const Document& finding) {
  if (finding["errors"]["wrong"]) return errors_range(finding["errors"]) + " wrong";
  const Document margin = finding["margin_squared"];
  return margin ? bound_words(Towards::below, margin["lower"].number()) : finding["verdict"].text();
}

/// Pairs that are separable at every layer are left out, unless they have margins to show.
void add_pair_table(const std::vector<Document>& layers, bool margins, Text& text) {
  constexpr std::size_t most_shown = 50;
  std::vector<TextRow> rows = {{"pair"}};
  for (std::size_t k = 0; k < layers.size(); ++k) rows[0].push_back(fmt::format("layer {}", k));
  std::size_t count = 0;
  for (std::size_t pair = 0; pair < layers[0]["results"].size(); ++pair) {
    const auto separates = [&](const Document& layer) {
      return layer["results"][pair]["verdict"] == "separable";
    };
    if ((!margins && std::ranges::all_of(layers, separates)) || ++count > most_shown) continue;
    const Document first = layers[0]["results"][pair];
    rows.push_back({text.name(first["first"]) + " and " + text.name(first["second"])});
    for (const Document& layer : layers) rows.back().push_back(pair_cell(layer["results"][pair]));
  }
  if (count == 0) return;
  text.line("");
  text.line("{}", margins ? "squared margins, rounded down:"
                          : "the pairs that are not separable at every layer:");
  text.table(rows);
  if (count > most_shown) text.line("and {} more; --json lists them all", count - most_shown);
  if (layers[0]["has_errors"])
    text.line("\"wrong\" counts the points of the pair that the best hyperplane gets wrong");
}

struct ProbeCommand {
  ProbeJob job;
  Nearness near;
  Run run;

  void declare(Command& command) {
    declare_network(command, job.network);
    declare_data(command, job.data);
    declare_measures(command, job.margin, job.errors);
    declare_classes(command, job.classes);
    declare_nearness(command, near);
    run.declare(command);
  }

  Exit operator()() {
    if (!near.eps.empty() || !near.range.empty() || near.hulls) job.near = near;
    return run.conclude(job, [&](const Document& answer, Text& text) {
      std::vector<Document> layers;
      for (const Document layer : answer["layers"]) layers.push_back(layer);
      text.counts(answer);
      add_layer_table(layers, text);
      add_pair_table(layers, job.margin, text);
    });
  }
};

const Registration probe_command(
    "probe", "Find which classes are linearly separable after each layer of a network",
    declare<ProbeCommand>);

}  // namespace
}  // namespace hullproof::cli
