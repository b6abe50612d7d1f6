#include "hullproof/jobs/decompose.hpp"

#include <fmt/format.h>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "hullproof/io/names.hpp"
#include "run.hpp"
#include "structure_text.hpp"

namespace hullproof::cli {
namespace {

void list_parts(const DecomposeResult& result, const std::vector<Part>& parts, Answer& answer) {
  constexpr std::size_t most_shown = 40;
  const Points& points = result.points;
  const std::vector<std::string> names = printable(points.class_names());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const auto& [label, rows] = parts[k];
    nlohmann::json fields = {{"class", points.class_names()[label]},
                             {"lines", lines_of(points, rows)}};
    std::string line = "  " + names[label] + ": " + lines_text(points, rows);
    if (!result.vertices.empty()) {
      const Rows& vertices = result.vertices[k];
      fields["vertices"] = lines_of(points, vertices);
      answer.uncertified("vertices");
      if (vertices.size() < rows.size()) {
        line += "; vertices: " + lines_text(points, vertices) + " (not certified)";
      }
    }
    answer.fields["decomposition"].push_back(std::move(fields));
    if (parts.size() <= most_shown) answer.line(line);
  }
}

struct DecomposeCommand {
  DataOptions data;
  PartOptions parts;
  bool sequential = false;
  bool minimal = false;
  Run run;

  void declare(Command& command) {
    data.declare(command);
    parts.declare(command);
    command.flag("--sequential", sequential,
                 "Follow equations 3 and 4, in the order of --classes or else of the names");
    command.flag("--minimal", minimal, "Find a smallest DCHD, and prove that it is one");
    command.exclusive("--sequential", "--minimal");
    run.declare(command);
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

  Exit operator()() {
    using Aim = DecomposeJob::Aim;
    const Aim aim = minimal ? Aim::minimal : sequential ? Aim::sequential : Aim::few_parts;
    const DecomposeResult result = run(DecomposeJob{data.source(), parts.classes, aim,
                                                    static_cast<double>(parts.effort.value_or(1))});
    const FewestParts& found = result.found;
    const Structure& structure = found.structure;
    Answer answer;
    answer.count(result.counts);
    if (result.points.classes() == 2) answer.fields["category"] = nullptr;
    describe_structure(result.points, structure, answer);
    const bool disjoint = structure.shared.empty();
    answer.fields["verdict"] = found.verdict();
    if (minimal)
      answer.fields["lower_bound"] = disjoint ? nlohmann::json(result.lower_bound) : nullptr;
    if (structure.decomposition) list_parts(result, structure.decomposition->parts, answer);
    if (found.undecided() || (disjoint && aim != Aim::few_parts)) answer.line(conclusion(found));
    return run.finish(result, std::move(answer));
  }
};

const Registration decompose_command("decompose",
                                     "Split the classes into parts whose convex hulls are disjoint",
                                     declare<DecomposeCommand>);

}  // namespace
}  // namespace hullproof::cli
