#include <fmt/format.h>

#include <memory>

#include "conjecture_file.hpp"
#include "evidence_text.hpp"
#include "hullproof/certificate/specimen_claims.hpp"
#include "hullproof/formats/output_file.hpp"
#include "run_options.hpp"

namespace hullproof::cli {
namespace {

std::string instance_table(const Points& points) {
  std::string table;
  for (std::size_t row = 0; row < points.size(); ++row) {
    table += exact_text(points.coordinates().point(row), ",") + ',' +
             points.class_names()[points.labels()[row]] + '\n';
  }
  return table;
}

void describe_instance(const Specimen& specimen, Answer& answer) {
  const Points& points = specimen.points;
  for (std::size_t label = 0; label < points.classes(); ++label) {
    std::string line = "  " + points.class_names()[label] + ":";
    for (const std::uint32_t row : points.rows_of(label)) {
      line += " (" + exact_text(points.coordinates().point(row)) + ")";
      answer.fields["instance"][points.class_names()[label]].push_back(
          exact_list(points.coordinates().point(row)));
    }
    answer.line(line);
  }
  for (const Unit& unit :
       specimen.network ? specimen.network->layers[0].units : std::vector<Unit>()) {
    const Vector weights = dense_weights(unit, points.dimensions());
    answer.line(
        fmt::format("  unit: weights ({}), bias {}", exact_text(weights), to_string(unit.bias)));
    answer.fields["layer"].push_back(
        {{"weights", exact_list(weights)}, {"bias", to_string(unit.bias)}});
  }
  for (const auto& [index, value] : specimen.values) {
    const char* name = quantities()[index].name;
    answer.fields["quantities"][name] = {{"lower", to_string(value->lower)},
                                         {"upper", to_string(value->upper)}};
    answer.line(value->lower == value->upper
                    ? fmt::format("{} = {}", name, describe(value->lower))
                    : fmt::format("{} is between {} and {}", name, approximate(value->lower),
                                  approximate(value->upper)));
  }
}

void describe_coverage(const Hunt& found, std::uint64_t seed, Answer& answer) {
  const std::string size = approximate(found.family_size);
  const std::string covered =
      !found.exhaustive ? fmt::format("{} with seed {}, from a family of {}",
                                      counted(found.tried, "sample"), seed, size)
      : found.stopped ? fmt::format("the first {} of the family's {} instances", found.tried, size)
                      : fmt::format("all {} of the family", counted(found.tried, "instance"));
  answer.line("no counterexample in " + covered);
  answer.line(fmt::format("{} met the hypotheses, and the claim stayed open on {} of those",
                          found.relevant, found.open));
  answer.line("This is not a proof: nothing is certified.");
}

struct HuntCommand {
  std::string path;
  RunOptions run;
  std::optional<std::uint64_t> samples;
  bool exhaustive = false;
  std::optional<std::string> instance;

  Exit operator()() const {
    const Budget budget = run.start();
    const Conjecture conjecture = read_conjecture(path);
    const Hunt found =
        hunt(conjecture, {samples.value_or(HuntOptions().samples), exhaustive}, budget);
    Answer answer;
    answer.fields = {{"verdict", found.counterexample ? "counterexample" : "none-found"},
                     {"family_size", found.family_size.get_str()},
                     {"exhaustive", found.exhaustive && !found.stopped},
                     {"tried", found.tried},
                     {"relevant", found.relevant},
                     {"open", found.open}};
    if (!found.counterexample) {
      describe_coverage(found, budget.seed, answer);
      run.finish(Certificate(), std::move(answer));
      return Exit::undecided;
    }
    answer.line("counterexample to " + conjecture.claim.text());
    answer.count(found.counterexample->points);
    describe_instance(*found.counterexample, answer);
    if (instance) write_file(*instance, instance_table(found.counterexample->points));
    run.finish(certify(*found.counterexample), std::move(answer));
    return Exit::answered;
  }
};

void declare_hunt(Command& command) {
  const auto self = std::make_shared<HuntCommand>();
  command.argument("CONJECTURE", self->path, "A JSON file with a family, hypotheses and a claim");
  command.option(
      "--samples N", self->samples, 1, 1'000'000'000'000,
      "Enumerate a family of up to N instances, and else try N at random (default: 1000000)");
  command.flag("--exhaustive", self->exhaustive, "Enumerate the family, however long that takes");
  command.exclusive("--samples", "--exhaustive");
  command.option("--instance FILE", self->instance, "Write the counterexample's points as CSV");
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration hunt_command("hunt", "Look for a small counterexample to a conjecture",
                                declare_hunt);

}  // namespace
}  // namespace hullproof::cli
