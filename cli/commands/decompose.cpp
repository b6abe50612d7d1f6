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

  Exit operator()() const {
    const Budget budget = run.start();
    Answer answer;
    const Points points = search.read(answer);
    const Structure structure = decompose(points, search.effort.value_or(1), budget);
    if (points.classes() == 2) answer.fields["category"] = nullptr;
    describe_structure(points, structure, answer);
    const bool undecided = !structure.decomposition && structure.shared.empty();
    answer.fields["verdict"] = undecided                 ? "undecided"
                               : structure.decomposition ? "decomposed"
                                                         : "not-disjoint";
    if (structure.decomposition) list_parts(points, *structure.decomposition, answer);
    if (undecided) answer.line("undecided: the search was stopped before it had a DCHD");
    run.finish(certify(points, structure), std::move(answer));
    return undecided ? Exit::undecided : Exit::answered;
  }
};

void declare_decompose(Command& command) {
  const auto self = std::make_shared<Decompose>();
  self->search.declare(command);
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration decompose_command("decompose",
                                     "Split the classes into parts whose convex hulls are disjoint",
                                     declare_decompose);

}  // namespace
}  // namespace hullproof::cli
