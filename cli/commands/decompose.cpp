#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "evidence_text.hpp"
#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/decomposition/hull_vertices.hpp"
#include "search_options.hpp"
#include "structure_text.hpp"

namespace hullproof::cli {
namespace {

void list_parts(const Points& points, const Decomposition& decomposition, Answer& answer) {
  constexpr std::size_t most_shown = 40;
  for (const Part& part : decomposition.parts) {
    const std::string& name = points.class_names()[part.label];
    nlohmann::json fields = {{"class", name}, {"lines", lines_of(points, part.rows)}};
    std::string line = "  " + name + ": " + lines_text(points, part.rows);
    if (has_hull_vertices(points.dimensions())) {
      const Rows vertices = hull_vertices(points.coordinates(), part.rows);
      fields["vertices"] = lines_of(points, vertices);
      if (vertices.size() < part.rows.size()) line += "; vertices: " + lines_text(points, vertices);
    }
    answer.fields["decomposition"].push_back(std::move(fields));
    if (decomposition.parts.size() <= most_shown) answer.line(line);
  }
}

struct Decompose {
  SearchOptions search;
  RunOptions run;
  bool sequential = false;
  bool minimal = false;

  FewestParts find(const Points& points, const Budget& budget) const {
    const double effort = search.effort.value_or(1);
    if (minimal) return decompose_minimally(points, effort, budget);
    if (!sequential) return {decompose(points, effort, budget)};
    std::vector<std::uint32_t> order;
    for (const std::string& name : search.classes) order.push_back(points.class_index(name));
    return decompose_sequentially(points, order, effort, budget);
  }

  std::string conclusion(const FewestParts& found) const {
    if (!found.structure.decomposition)
      return "undecided: the search was stopped before it had a DCHD";
    if (minimal) {
      return fmt::format("{}: every DCHD has at least {} parts",
                         !found.stopped ? "smallest" : "undecided", found.lower_bound);
    }
    return !found.stopped
               ? "sequential: no class can do with fewer parts, given the classes before it"
               : "undecided: the procedure was stopped, and this DCHD is not its result";
  }

  Exit operator()() const {
    const Budget budget = run.start();
    Answer answer;
    const Points points = search.read(answer);
    const FewestParts found = find(points, budget);
    const Structure& structure = found.structure;
    if (points.classes() == 2) answer.fields["category"] = nullptr;
    describe_structure(points, structure, answer);
    const bool disjoint = structure.shared.empty();
    const bool undecided = found.undecided();
    answer.fields["verdict"] = found.verdict();
    if (minimal) {
      answer.fields["lower_bound"] =
          disjoint ? nlohmann::json(std::max(found.lower_bound, points.classes())) : nullptr;
    }
    if (structure.decomposition) list_parts(points, *structure.decomposition, answer);
    if (undecided || (disjoint && (minimal || sequential))) answer.line(conclusion(found));
    run.finish(certify(points, found), std::move(answer));
    return undecided ? Exit::undecided : Exit::answered;
  }
};

void declare_decompose(Command& command) {
  const auto self = std::make_shared<Decompose>();
  self->search.declare(command);
  command.flag("--sequential", self->sequential,
               "Follow equations 3 and 4, in the order of --classes or else of the names");
  command.flag("--minimal", self->minimal, "Find a smallest DCHD, and prove that it is one");
  command.exclusive("--sequential", "--minimal");
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration decompose_command("decompose",
                                     "Split the classes into parts whose convex hulls are disjoint",
                                     declare_decompose);

}  // namespace
}  // namespace hullproof::cli
