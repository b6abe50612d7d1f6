#include "cascade_text.hpp"
#include "evidence_text.hpp"
#include "export_option.hpp"
#include "hullproof/exact/wording.hpp"
#include "options.hpp"

namespace hullproof::cli {
namespace {

std::string widths_text(const Document& units) {
  if (units.size() == 0) return "no hidden layer";
  const std::string sum = list_text(units, " + ");
  return fmt::format("{} hidden unit{}", sum, sum == "1" ? "" : "s");
}

std::string coordinates_text(const Document& point) {
  if (point.size() > 8) return fmt::format("({} coordinates; see --json)", point.size());
  std::vector<std::string> texts;
  for (const Document value : point)
    texts.push_back(value.text().size() <= 12 ? value.text() : approximate(value.number()) + "...");
  return fmt::format("({})", fmt::join(texts, ", "));
}

/// `obstacle` words what an overlap rules out.
void describe_indicator(const Document& answer, const char* obstacle, Text& text) {
  text.counts(answer);
  const std::string& name = text.name(answer["class"]);
  if (answer["overlap"])
    return text.line("impossible: {} {}; {}", name, obstacle, overlap_text(answer["overlap"]));
  text.line("constructed: {} give exactly 1 on {} and 0 on all other points",
            widths_text(answer["hidden_units"]), name);
  if (const Document units = answer["cascade_hidden_units"]) {
    text.uncertified("the cascade of `hullproof prove` separates that class with {}",
                     widths_text(units));
  }
}

void describe_table(const Document& answer, Text& text) {
  text.counts(answer);
  text.line("constructed: a layer of {} gives the table exactly",
            widths_text(answer["hidden_units"]));
}

void describe_tree(const Document& answer, Text& text) {
  describe_structure(answer, text);
  if (!answer["hidden_units"]) return;
  text.line("constructed: the parts are the tree's leaves, and {} classify every point",
            widths_text(answer["hidden_units"]));
}

void describe_ray(const Document& answer, Text& text) {
  if (answer["cause"]) return text.line("undecided: {}", answer["cause"]);
  text.line("constructed: no rectified unit changes sign on {} + t {}, t >= 0",
            coordinates_text(answer["origin"]), coordinates_text(answer["direction"]));
  text.line("there {}{} leads all others, and its lead grows with t at a rate of at least {}",
            answer["scores_phrase"] ? "the score of " : "",
            text.output(answer["winner"], "output "),
            bound_words(Towards::below, answer["growth"].number()));
}

void describe_adversarial(const Document& answer, Text& text) {
  text.counts(answer);
  if (answer["cause"]) return text.line("undecided: {}", answer["cause"]);
  text.line("constructed: line {}, {}, gives {}", answer["line"], coordinates_text(answer["point"]),
            text.output(answer["winner"], "output "));
  text.line("{} gives {}, at the squared distance {}", coordinates_text(answer["moved"]),
            text.output(answer["moved_winner"], "output "),
            describe(answer["distance_squared"].number()));
  if (const Document range = answer["range"]) {
    text.line(
        "its coordinates stay from {} to {}{}", range[0], range[1],
        answer["range_is_given"] ? "" : ", as the data's do; --range LOW,HIGH sets other limits");
  } else {
    text.line(
        "the search met none within the range of the data; --range LOW,HIGH keeps to a range");
  }
}

/// Adds a subcommand with the options that all have. Its job lives as long as the program.
template <class Job>
std::pair<Command, Job&> add_construction(Command& parent, const char* name, const char* help,
                                          const Describe& words) {
  struct Values {
    Job job;
    ExportOption onnx;
    Run run;
  };
  const auto own = std::make_shared<Values>();
  Command command = parent.subcommand(name, help);
  own->onnx.declare(command);
  own->run.declare(command);
  command.action([=] { return own->onnx.conclude(own->run, own->job, words); });
  return {command, own->job};
}

void add_indicator(Command& parent, const char* name, const char* help, IndicatorJob::Shape shape,
                   const char* obstacle) {
  auto [command, job] = add_construction<IndicatorJob>(
      parent, name, help,
      [=](const Document& answer, Text& text) { describe_indicator(answer, obstacle, text); });
  job.shape = shape;
  declare_data(command, job.data);
  command.option("--class NAME", job.inside,
                 "The class that maps to 1 (default: the last in the order of names)");
}

void declare_construct(Command& parent) {
  using Shape = IndicatorJob::Shape;
  add_indicator(parent, "half-space", "Two units that give 1 on one class and 0 on the rest",
                Shape::half_space, "is not linearly separable from the rest");
  add_indicator(parent, "polytope", "An AND of half-spaces around one class", Shape::polytope,
                "has a point of another class in its hull");
  add_indicator(parent, "memoriser", "An OR of small cubes around the points of one class",
                Shape::memoriser, "shares a point with another class");

  auto [table, table_job] = add_construction<TruthTableJob>(
      parent, "truth-table", "A Boolean function as one hidden layer", describe_table);
  table.argument("DIGITS", table_job.digits, "The outputs for s = 0, 1, 2, ...: 0110 is XOR");

  auto [tree, tree_job] = add_construction<TreeJob>(
      parent, "tree", "A decision tree as a DCHD and a network", describe_tree);
  declare_data(tree, tree_job.data);

  auto [ray, ray_job] = add_construction<RayJob>(
      parent, "ray", "A ray on which a network's confidence grows without limit", describe_ray);
  declare_network(ray, ray_job.network);

  auto [pair, pair_job] = add_construction<AdversarialJob>(
      parent, "adversarial", "An input near a data point at which a network's answer changes",
      describe_adversarial);
  declare_network(pair, pair_job.network);
  declare_data(pair, pair_job.data);
  declare_range(pair, pair_job.range,
                "Every coordinate stays within this range (default: that of the data)");
}

const Registration construct_command(
    "construct", "Build a half-space, polytope, memoriser, circuit, tree, ray or adversarial pair",
    declare_construct);

}  // namespace
}  // namespace hullproof::cli
