#include "hullproof/jobs/hunt.hpp"

#include <fmt/format.h>

#include "evidence_text.hpp"
#include "files.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/points/table_writer.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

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
                    : fmt::format("{} is between {} and {}", name,
                                  bound_words(Towards::below, value->lower),
                                  bound_words(Towards::above, value->upper)));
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
  std::optional<std::uint64_t> samples;
  bool exhaustive = false;
  std::optional<std::string> instance;
  Run run;

  void declare(Command& command) {
    command.argument("CONJECTURE", path, "A JSON file with a family, hypotheses and a claim");
    command.reads("CONJECTURE");
    command.option(
        "--samples N", samples, 1, 1'000'000'000'000,
        "Enumerate a family of up to N instances, and else try N at random (default: 1000000)");
    command.flag("--exhaustive", exhaustive, "Enumerate the family, however long that takes");
    command.exclusive("--samples", "--exhaustive");
    command.option("--instance FILE", instance, "Write the counterexample's points as CSV");
    command.writes("--instance");
    run.declare(command);
  }

  Exit operator()() {
    const HuntResult result =
        run(HuntJob{path, {samples.value_or(HuntOptions().samples), exhaustive}});
    const Hunt& found = result.found;
    Answer answer;
    answer.fields = {{"verdict", found.counterexample ? "counterexample" : "none-found"},
                     {"family_size", found.family_size.get_str()},
                     {"exhaustive", found.exhaustive && !found.stopped},
                     {"tried", found.tried},
                     {"relevant", found.relevant},
                     {"open", found.open}};
    if (const std::optional<Specimen>& specimen = found.counterexample) {
      answer.line("counterexample to " + result.conjecture.claim.text());
      answer.count(Counts(specimen->points));
      describe_instance(*specimen, answer);
      if (instance) write_output(*instance, csv_text(specimen->points));
    } else {
      describe_coverage(found, run.seed(), answer);
    }
    return run.finish(result, std::move(answer));
  }
};

const Registration hunt_command("hunt", "Look for a small counterexample to a conjecture",
                                declare<HuntCommand>);

}  // namespace
}  // namespace hullproof::cli
