#include "region_options.hpp"

#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::cli {
namespace {

/// From "0.5" or "age=0.5".
std::pair<std::string, Rational> named_number(const std::string& item, const char* option) {
  const std::size_t sign = item.rfind('=');
  const bool has_name = sign != std::string::npos;
  return {has_name ? item.substr(0, sign) : "",
          require_number(item.substr(has_name ? sign + 1 : 0), option)};
}

}  // namespace

void declare_nearness(Command& command, Nearness& near, std::optional<Norm>* said) {
  const auto store_eps = [&near](const std::vector<std::string>& items) {
    for (const std::string& item : items) near.eps.push_back(named_number(item, "--eps"));
  };
  command.on_items("--eps E", store_eps,
                   "How far an input may lie from a point, such as 2/255; or one for each column "
                   "or channel; or NAME=E,...");
  const auto store_norm = [&near, said](const std::string& name) {
    near.norm = name == "2" ? Norm::euclidean : Norm::max;
    if (said != nullptr) *said = near.norm;
  };
  command
      .on_option(
          "--norm ", store_norm,
          "--eps bounds the largest change of a coordinate (default), or the Euclidean distance")
      .one_of({"inf", "2"});
  const auto store_range = [&near](const std::vector<std::string>& items) {
    if (items.size() % 2 != 0) throw InputError("--range: give LOW,HIGH, such as 0,1");
    for (std::size_t k = 0; k < items.size(); k += 2) {
      const auto [name, low] = named_number(items[k], "--range");
      near.range.push_back({name, {low, require_number(items[k + 1], "--range")}});
    }
  };
  command.on_items("--range LOW,HIGH", store_range,
                   "Every coordinate stays within this range; or one for each column or channel; "
                   "or NAME=LOW,HIGH,...");
  command.flag("--hulls", near.hulls, "Ask about the whole hull of each class");
}

void RegionOptions::declare(Command& command, const std::string& data_help) {
  data.declare(command, "DATA,--data FILE", data_help);
  command.option("--box FILE", box, "Ask about the inputs that this VNN-LIB file allows").reads();
  declare_nearness(command, near, &norm);
}

std::string region_words(const Document& entry, const Text& text) {
  return entry["line"]  ? "line " + entry["line"].text()
         : entry["box"] ? "box " + entry["box"].text()
                        : text.name(entry["class"]);
}

std::string regions_words(const Document& answer) {
  return answer["regions"].count() == 1 ? "the region"
                                        : fmt::format("each of the {} regions", answer["regions"]);
}

void add_region_table(const Document& answer, TextRow headings,
                      const std::function<TextRow(const Document&)>& cells, Text& text) {
  constexpr std::size_t most = 10;
  const Document results = answer["results"];
  if (!results) return;
  headings.insert(headings.begin(), "region");
  std::vector<TextRow> rows = {std::move(headings)};
  for (std::size_t k = 0; k < std::min(results.size(), most); ++k) {
    TextRow& row = rows.emplace_back(cells(results[k]));
    row.insert(row.begin(), region_words(results[k], text));
  }
  text.table(rows);
  if (results.size() > most) text.line("and {} more; --json lists all", results.size() - most);
}

void describe_outcome(bool is_expected, Text& text) {
  const Expectation& own = text.expectations[0];
  if (is_expected || own.outcome != Outcome::met)
    text.verdict(own.outcome, own.outcome == Outcome::met ? own.name : own.detail);
}

void describe_verdicts(const Document& answer, const std::string& holding, bool is_expected,
                       const std::function<void(const Document& runs)>& refute, Text& text) {
  text.counts(answer);
  if (answer["verdict"] == "holds") {
    text.line("holds: on {}, {}, in real arithmetic", regions_words(answer), holding);
    const std::size_t leaves = answer["leaves"].count();
    text.line("  the proof has {} {}", leaves, leaves == 1 ? "leaf" : "leaves");
  } else if (answer["counterexample"]) {
    refute(answer["counterexample"]);
  }
  if (answer["results"] && answer["verdict"] != "holds") {
    text.line("of the {}, it holds on {}, is violated on {} and is undecided on {}",
              counted(answer["regions"].count(), "region"), answer["holds"], answer["violated"],
              answer["undecided"]);
  }
  describe_outcome(is_expected, text);
}

}  // namespace hullproof::cli
