#include "hullproof/solvers/competition_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <set>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Between commas, semicolons or tabs, without the quotes around them. Empty ones are left out.
std::vector<std::string> fields_in(std::string_view line) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (!quoted && (c == ',' || c == ';' || c == '\t')) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  for (std::string& field : fields) field = std::string(trimmed(field));
  std::erase(fields, "");
  if (!fields.empty() && fields[0].starts_with('#')) fields.clear();
  return fields;
}

std::filesystem::path unpacked_name(std::string_view path) {
  if (path.ends_with(".gz")) path.remove_suffix(3);
  return std::filesystem::path(path).filename();
}

bool names_a_property(const std::string& field) {
  return lower_case(unpacked_name(field).extension().string()) == ".vnnlib";
}

bool names_a_network(const std::string& field) {
  const std::string ending = lower_case(unpacked_name(field).extension().string());
  return ending == ".onnx" || ending == ".nnet" || ending == ".json";
}

std::optional<VerifierAnswer::Verdict> verdict_named(std::string_view text) {
  using enum VerifierAnswer::Verdict;
  const std::string word = lower_case(text);
  if (word == "sat" || word == "violated") return sat;
  if (word == "unsat" || word == "holds") return unsat;
  if (word == "unknown" || word == "undecided" || word.ends_with("timeout")) return undecided;
  if (word.starts_with("error") || word == "no_result_in_file") return broken;
  return std::nullopt;
}

VerifierAnswer answer_of(VerifierAnswer::Verdict verdict) {
  return {verdict, {}, verdict == VerifierAnswer::Verdict::broken ? "reported an error" : ""};
}

/// Pairs such as (X_3 0.25), in any order. A negative number may be written (- 0.25).
Vector input_values(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char c) { return c == '(' || c == ')' || c == '\n' || c == '\r'; }, ' ');
  std::map<std::size_t, Rational> values;
  std::string_view rest = plain;
  for (std::string_view name = take_word(rest); !name.empty(); name = take_word(rest)) {
    if (!name.starts_with("X_")) continue;
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(name.begin() + 2, name.end(), index);
    if (error != std::errc() || end != name.end()) throw InputError(shown(name) + " is no input");
    std::string_view word = take_word(rest);
    const bool negated = word == "-";
    const Rational value = require_number(negated ? take_word(rest) : word, name);
    if (!values.emplace(index, negated ? Rational(-value) : value).second)
      throw InputError(shown(name) + " is given twice");
  }
  if (values.empty() && trimmed(text).starts_with('(')) throw InputError("X_0 is missing");
  Vector input;
  for (const auto& [index, value] : values) {
    if (index != input.size()) throw InputError(fmt::format("X_{} is missing", input.size()));
    input.push_back(value);
  }
  return input;
}

void give_names(std::vector<ListedInstance>& instances) {
  const auto stem = [](const std::string& path) { return unpacked_name(path).stem().string(); };
  std::map<std::string, std::size_t> uses;
  for (const ListedInstance& one : instances) ++uses[stem(one.property)];
  std::set<std::string> taken;
  for (ListedInstance& one : instances) {
    const std::string own = stem(one.property);
    const std::string name = uses[own] == 1 ? own : stem(one.network) + '-' + own;
    one.name = name;
    for (int k = 2; !taken.insert(one.name).second; ++k) one.name = fmt::format("{}-{}", name, k);
  }
}

/// Whether a list's path and a result's are the same, but for the folders before the shorter.
bool same_file(std::string_view listed, std::string_view given) {
  for (std::string_view* path : {&listed, &given}) {
    if (path->ends_with(".gz")) path->remove_suffix(3);
    if (path->starts_with("./")) path->remove_prefix(2);
  }
  if (listed.size() < given.size()) std::swap(listed, given);
  return listed == given || listed.ends_with('/' + std::string(given));
}

}  // namespace

bool lists_instances(InputFile& file) {
  // Room for a header, or for some lines of comment.
  constexpr std::size_t start = 4096;
  return lower_case(file.bytes().substr(0, start)).find(".vnnlib") != std::string::npos;
}

std::vector<ListedInstance> read_instance_list(InputFile& file) {
  std::vector<ListedInstance> instances;
  std::string_view text = file.text();
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::vector<std::string> fields = fields_in(take_line(text));
    if (fields.empty() || (instances.empty() && std::ranges::none_of(fields, names_a_property)))
      continue;
    if (fields.size() < 2 || fields.size() > 3 || !names_a_property(fields[1]))
      file.fail(line, "a line is a network, a .vnnlib file and perhaps a time limit, with commas");
    if (!is_utf8(fields[0] + fields[1])) file.fail(line, "a file's name is not UTF-8");
    ListedInstance& one = instances.emplace_back(ListedInstance{{}, fields[0], fields[1], {}});
    if (fields.size() == 2) continue;
    // A year, past which a clock's count may overflow.
    constexpr int longest = 31'536'000;
    const std::optional<Rational> seconds = parse_number(fields[2]);
    if (!seconds || *seconds <= 0 || *seconds > longest)
      file.fail(line, shown(fields[2]) + " is no time limit in seconds");
    one.seconds = seconds->get_d();
  }
  if (instances.empty()) file.fail("it lists no network with a .vnnlib file");
  give_names(instances);
  return instances;
}

VerifierAnswer parse_result(std::string_view text) {
  using enum VerifierAnswer::Verdict;
  std::optional<VerifierAnswer::Verdict> verdict;
  std::string_view values;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = take_line(rest);
    const std::string_view word = line.substr(0, line.find_first_of(" \t("));
    const std::string_view after = trimmed(line.substr(word.size()));
    const auto named = verdict_named(word);
    // In a log, a sentence may start with such a word too.
    if (!named || (!after.empty() && !after.starts_with('('))) continue;
    verdict = named;
    values = text.substr(word.data() + word.size() - text.data());
  }
  if (!verdict) return {broken, {}, "its result has no line sat, unsat, timeout or unknown"};
  if (verdict != sat) return answer_of(*verdict);
  try {
    return {sat,
            input_values(values.substr(std::min(values.find_first_not_of("\r\n"), values.size())))};
  } catch (const InputError& error) {
    return {broken, {}, std::string("its counterexample is malformed: ") + error.what()};
  }
}

std::vector<VerifierAnswer> read_verdicts(InputFile& file,
                                          const std::vector<ListedInstance>& instances) {
  std::vector<VerifierAnswer> answers(instances.size());
  std::vector<bool> answered(instances.size());
  std::string_view text = file.text();
  bool is_first = true;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::vector<std::string> fields = fields_in(take_line(text));
    const auto property = std::ranges::find_if(fields, names_a_property);
    if (fields.empty() || (is_first && property == fields.end())) continue;
    is_first = false;
    const auto network = std::ranges::find_if(fields, names_a_network);
    const auto verdict = std::ranges::find_if(
        fields, [](const std::string& own) { return verdict_named(own).has_value(); });
    if (property == fields.end() || network == fields.end() || verdict == fields.end())
      file.fail(line, "a line holds a network, a .vnnlib file, and sat, unsat, timeout or unknown");
    std::size_t k = 0;
    bool is_listed = false;
    for (; k < instances.size(); ++k) {
      if (!same_file(instances[k].property, *property) ||
          !same_file(instances[k].network, *network)) {
        continue;
      }
      is_listed = true;
      if (!answered[k]) break;
    }
    if (k == instances.size()) {
      file.fail(line, fmt::format("{} with {} is {}", shown(*network), shown(*property),
                                  is_listed ? "answered twice" : "no instance of the list"));
    }
    answered[k] = true;
    answers[k] = answer_of(verdict_named(*verdict).value());
  }
  if (is_first) file.fail("no line names a network and a .vnnlib file");
  return answers;
}

}  // namespace hullproof
