#include "evidence_text.hpp"
#include "files.hpp"
#include "hullproof/exact/wording.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void describe_instance(const Document& answer, Text& text) {
  text.line("counterexample to {}", answer["claim"]);
  text.counts(answer);
  for (const Document label : answer["class_names"]) {
    std::string points;
    for (const Document point : answer["instance"][label.text()])
      points += " (" + list_text(point) + ")";
    text.line("  {}:{}", label, points);
  }
  for (const auto& [key, name] :
       {std::pair("layer", "unit"), {"second_layer", "unit of the second layer"}}) {
    for (const Document unit : answer[key])
      text.line("  {}: weights ({}), bias {}", name, list_text(unit["weights"]), unit["bias"]);
  }
  for (const Document name : answer["quantity_names"]) {
    const Rational lower = answer["quantities"][name.text()]["lower"].number();
    const Rational upper = answer["quantities"][name.text()]["upper"].number();
    if (lower == upper) {
      text.line("{} = {}", name, describe(lower));
    } else {
      text.line("{} is between {} and {}", name, bound_words(Towards::below, lower),
                bound_words(Towards::above, upper));
    }
  }
}

void describe_coverage(const Document& answer, std::uint64_t seed, Text& text) {
  const std::string size = approximate(answer["family_size"].number());
  const std::size_t tried = answer["tried"].count();
  if (answer["is_sampled"]) {
    text.line("no counterexample in {} with seed {}, from a family of {}", counted(tried, "sample"),
              seed, size);
  } else if (answer["exhaustive"]) {
    text.line("no counterexample in all {} of the family", counted(tried, "instance"));
  } else {
    text.line("no counterexample in the first {} of the family's {} instances", tried, size);
  }
  text.line("{} met the hypotheses, and the claim stayed open on {} of those", answer["relevant"],
            answer["open"]);
  text.line("This is not a proof: nothing is certified.");
}

struct HuntCommand {
  HuntJob job;
  std::optional<std::string> instance;
  Run run;

  void declare(Command& command) {
    command
        .argument("CONJECTURE", job.conjecture, "A JSON file with a family, hypotheses and a claim")
        .reads();
    command.count(
        "--samples N", job.options.samples, 1, 1'000'000'000'000,
        "Enumerate a family of up to N instances, and else try N at random (default: 1000000)");
    command
        .flag("--exhaustive", job.options.exhaustive,
              "Enumerate the family, however long that takes")
        .excludes("--samples");
    command.option("--instance FILE", instance, "Write the counterexample's points as CSV")
        .writes();
    run.declare(command);
  }

  Exit operator()() {
    const HuntResult result = run(job);
    const Fields fields = answer_of(job, result);
    if (instance && fields.contains("csv")) write_output(*instance, fields.at("csv").text());
    return run.finish(result, fields, [&](const Document& answer, Text& text) {
      answer["instance"] ? describe_instance(answer, text)
                         : describe_coverage(answer, run.seed(), text);
    });
  }
};

const Registration hunt_command("hunt", "Look for a small counterexample to a conjecture",
                                declare<HuntCommand>);

}  // namespace
}  // namespace hullproof::cli
