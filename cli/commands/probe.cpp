#include "hullproof/jobs/probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data_options.hpp"
#include "distance_text.hpp"
#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "run.hpp"
#include "text_table.hpp"

namespace hullproof::cli {
namespace {

void add_layer_table(const ProbeResult& result, Answer& answer) {
  std::vector<TextRow> rows = {
      {"layer", "name", "values", "separable", "overlapping", "|dz|^2/|dx|^2"}};
  std::size_t measured = 0;
  for (const ProbedLayer& layer : result.layers) {
    const auto count = [&](auto is) {
      return std::to_string(std::ranges::count_if(layer.findings, is));
    };
    rows.push_back({std::to_string(rows.size() - 1), printable(layer.name),
                    std::to_string(layer.width), count(&Finding::separable),
                    count(&Finding::overlapping)});
    if (!layer.distortion) continue;
    rows.back().push_back(
        range_words(layer.distortion->smallest.ratio, layer.distortion->largest.ratio));
    measured = layer.distortion->rows.size();
  }
  add_table(rows, answer);
  answer.line(fmt::format(
      "the counts are of {} of classes{}", counted(result.layers[0].findings.size(), "pair"),
      measured == 0
          ? ""
          : fmt::format("; distances are against the input, over {} {} points",
                        measured < result.points.size() ? "a sample of" : "all", measured)));
}

std::string pair_cell(const ProbedLayer& layer, std::size_t pair) {
  if (pair < layer.errors.size()) {
    if (const std::optional<ErrorBounds>& bounds = layer.errors[pair])
      return errors_range(*bounds) + " wrong";
  }
  const Finding& finding = layer.findings[pair];
  return finding.margin ? bound_words(Towards::below, finding.margin->lower) : finding.verdict();
}

/// Pairs that are separable at every layer are left out, unless they have margins to show.
void add_pair_table(const ProbeResult& result, bool margins, Answer& answer) {
  constexpr std::size_t most_shown = 50;
  const std::vector<std::string> names = printable(result.points.class_names());
  std::vector<TextRow> rows = {{"pair"}};
  for (std::size_t k = 0; k < result.layers.size(); ++k)
    rows[0].push_back(fmt::format("layer {}", k));
  std::size_t count = 0;
  for (std::size_t pair = 0; pair < result.layers[0].findings.size(); ++pair) {
    const auto separates = [&](const ProbedLayer& layer) {
      return layer.findings[pair].separable();
    };
    if ((!margins && std::ranges::all_of(result.layers, separates)) || ++count > most_shown)
      continue;
    const auto& [first, second] = result.layers[0].findings[pair].question;
    rows.push_back({names[first] + " and " + names[second.value()]});
    for (const ProbedLayer& layer : result.layers) rows.back().push_back(pair_cell(layer, pair));
  }
  if (count == 0) return;
  answer.line("");
  answer.line(margins ? "squared margins, rounded down:"
                      : "the pairs that are not separable at every layer:");
  add_table(rows, answer);
  if (count > most_shown)
    answer.line(fmt::format("and {} more; --json lists them all", count - most_shown));
  if (!result.layers[0].errors.empty())
    answer.line("\"wrong\" counts the points of the pair that the best hyperplane gets wrong");
}

nlohmann::json layer_fields(const Points& points, const ProbedLayer& layer) {
  nlohmann::json fields = {{"name", layer.name},
                           {"dimensions", layer.width},
                           {"depth", layer.depth},
                           {"distortion", distortion_fields(points, layer.distortion)}};
  for (std::size_t k = 0; k < layer.findings.size(); ++k) {
    nlohmann::json& own = fields["results"].emplace_back(finding_fields(points, layer.findings[k]));
    if (k < layer.errors.size()) add_errors_fields(points, layer.findings[k], layer.errors[k], own);
  }
  return fields;
}

struct ProbeCommand {
  std::string network;
  DataOptions data;
  bool margin = false;
  bool errors = false;
  std::vector<std::string> classes;
  Run run;

  void declare(Command& command) {
    declare_network(command, network);
    data.declare(command);
    command.flag("--margin", margin, "Find the squared distance between separable hulls");
    command.flag("--errors", errors, "Bound the fewest points that any hyperplane gets wrong");
    command.option("--classes A,B", classes, "Keep these classes only");
    run.declare(command);
  }

  Exit operator()() {
    const ProbeResult result = run(ProbeJob{network, data.source(), margin, classes, errors});
    Answer answer;
    answer.count(result.counts);
    add_layer_table(result, answer);
    add_pair_table(result, margin, answer);
    for (const ProbedLayer& layer : result.layers) {
      if (run.json()) answer.fields["layers"].push_back(layer_fields(result.points, layer));
    }
    return run.finish(result, std::move(answer));
  }
};

const Registration probe_command(
    "probe", "Find which classes are linearly separable after each layer of a network",
    declare<ProbeCommand>);

}  // namespace
}  // namespace hullproof::cli
