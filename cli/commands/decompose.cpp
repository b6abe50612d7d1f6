#include "cascade_text.hpp"
#include "evidence_text.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

using Aim = DecomposeJob::Aim;

void list_parts(const Document& parts, Text& text) {
  constexpr std::size_t most_shown = 40;
  if (parts.size() > most_shown) return;
  for (const Document part : parts) {
    const std::string words = text.name(part["class"]) + ": " + lines_text(part["lines"]);
    const Document vertices = part["vertices"];
    if (vertices && vertices.size() < part["lines"].size()) {
      text.uncertified("  {}; vertices: {}", words, lines_text(vertices));
    } else {
      text.line("  {}", words);
    }
  }
}

void describe_decomposition(const Document& answer, Aim aim, Text& text) {
  describe_structure(answer, text);
  list_parts(answer["decomposition"], text);
  if (answer["shared_points"]) return;
  const bool is_whole = answer["verdict"] == "decomposed";
  if (!answer["parts"]) {
    text.line("undecided: the search was stopped before it had a DCHD");
  } else if (aim == Aim::minimal) {
    text.line("{}: every DCHD has at least {} parts", is_whole ? "smallest" : "undecided",
              answer["lower_bound"]);
  } else if (!is_whole) {
    text.line("undecided: the procedure was stopped, and this DCHD is not its result");
  } else if (aim == Aim::sequential) {
    text.line("sequential: no class can do with fewer parts, given the classes before it");
  }
}

struct DecomposeCommand {
  DecomposeJob job;
  Run run;

  void declare(Command& command) {
    declare_data(command, job.data);
    declare_classes(command, job.classes);
    declare_effort(command, job.effort);
    command.on_flag(
        "--sequential", [this] { job.aim = Aim::sequential; },
        "Follow equations 3 and 4, in the order of --classes or else of the names");
    command.on_flag(
        "--minimal", [this] { job.aim = Aim::minimal; },
        "Find a smallest DCHD, and prove that it is one");
    command.excludes("--sequential");
    run.declare(command);
  }

  Exit operator()() {
    return run.conclude(job, [&](const Document& answer, Text& text) {
      describe_decomposition(answer, job.aim, text);
    });
  }
};

const Registration decompose_command("decompose",
                                     "Split the classes into parts whose convex hulls are disjoint",
                                     declare<DecomposeCommand>);

}  // namespace
}  // namespace hullproof::cli
