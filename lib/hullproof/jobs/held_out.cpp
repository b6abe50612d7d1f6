#include "hullproof/jobs/held_out.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/io/names.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// The number of names if it is none of them.
std::size_t place_among(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, composed(name), composed) - names.begin();
}

}  // namespace

Points held_out_points(Steps& steps, const DataSource& source, const Points& known) {
  // The certificate is not about these points, so it gets no notice of how they are read.
  ReadOptions options = source.reading;
  options.warn = [&](const std::string& remark) { steps.warn(remark); };
  options.note = [](const std::string&) {};
  const auto* path = std::get_if<std::string>(&source.origin);
  auto [points, labelled] = path != nullptr ? read_inputs(*path, known.dimensions(), options)
                                            : in_memory(source, options);
  if (points.dimensions() != known.dimensions()) {
    throw InputError(fmt::format("{}: the test points have {} coordinates, and the data has {}",
                                 source.name(), points.dimensions(), known.dimensions()));
  }
  if (!labelled) throw InputError(source.name() + ": the test points have no labels");
  std::vector<std::string> kept;
  std::vector<std::string> unknown;
  for (const std::string& name : points.class_names()) {
    if (place_among(known.omitted(), name) < known.omitted().size()) continue;
    kept.push_back(name);
    if (place_among(known.class_names(), name) == known.classes()) unknown.push_back(name);
  }
  if (unknown.size() == kept.size()) {
    throw InputError(
        fmt::format("{}: no test point is of a class of the data; one has the label {}",
                    source.name(), in_quotes(points.class_names()[0])));
  }
  if (!unknown.empty()) {
    steps.warn(fmt::format("{}: points of a class that the data lacks, such as {}, count as wrong",
                           source.name(), in_quotes(unknown[0])));
  }
  return kept.size() < points.classes() ? points.only(kept) : std::move(points);
}

std::size_t count_held_out(const Network& network, const Points& known, const Points& held_out,
                           const Budget& budget) {
  budget.progress("classifying the test points");
  const Graph graph = graph_of(without_unread_units(network));
  const Coordinates scores = evaluate(graph, held_out.coordinates(), graph.last(), budget);
  std::size_t correct = 0;
  for (std::size_t label = 0; label < held_out.classes(); ++label) {
    const std::size_t own = place_among(known.class_names(), held_out.class_names()[label]);
    if (own == known.classes()) continue;
    for (const std::uint32_t row : held_out.rows_of(label)) {
      if (is_one_largest(scores.numerators(row), own)) ++correct;
    }
  }
  return correct;
}

}  // namespace hullproof
