#include "hullproof/testing/solvers/competition_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/points/table_scanner.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Between commas, semicolons or tabs, whichever give the most. A comment has none.
std::vector<std::string> all_fields_in(std::string_view line) {
  std::vector<std::string> fields;
  for (const Dialect dialect : {Dialect{','}, Dialect{';'}, Dialect{'\t'}}) {
    TableRow row;
    if (!TableScanner(line, dialect, 1).next(row) || row.cells[0].text.starts_with('#')) return {};
    if (row.cells.size() <= fields.size()) continue;
    fields.clear();
    for (const TableCell& cell : row.cells) fields.push_back(unescaped(cell, dialect));
  }
  return fields;
}

std::vector<std::string> filled_fields_in(std::string_view line) {
  std::vector<std::string> fields = all_fields_in(line);
  std::erase(fields, "");
  return fields;
}

/// For VNN-LIB 2.0 the competition may write a network as [('f', 'onnx/a.onnx')].
std::string network_path(const std::string& field) {
  if (!field.starts_with("[(") || std::ranges::count(field, '\'') != 4) return field;
  const std::size_t end = field.rfind('\'');
  const std::size_t start = field.rfind('\'', end - 1) + 1;
  return field.substr(start, end - start);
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

/// The words of the standard and of the competition's scripts, grouped as its scorer does.
std::optional<VerifierAnswer::Verdict> verdict_named(std::string_view text) {
  using enum VerifierAnswer::Verdict;
  const std::string word = lower_case(text.substr(0, text.find('(')));
  if (word == "sat" || word == "violated") return sat;
  if (word == "unsat" || word == "holds") return unsat;
  if (word == "unknown" || word == "undecided" || word == "timed-out" ||
      word.ends_with("timeout") || word == "no_result_in_file" || word == "error_nonmaximal" ||
      word.starts_with("prepare_instance_error")) {
    return undecided;
  }
  if (word.starts_with("error") || word == "run_single_instance_error") return broken;
  return std::nullopt;
}

VerifierAnswer answer_of(VerifierAnswer::Verdict verdict) {
  return {verdict, {}, verdict == VerifierAnswer::Verdict::broken ? "reported an error" : ""};
}

/// Where the line that starts `text` is a verdict, the answer that `text` gives.
std::optional<VerifierAnswer> answer_heading(std::string_view text) {
  std::string_view rest = text;
  const std::string_view line = take_line(rest);
  const std::string_view word = line.substr(0, line.find_first_of(" \t("));
  const std::string_view after = trimmed(line.substr(word.size()));
  const auto verdict = verdict_named(word);
  // In a log, a sentence may start with such a word too.
  if (!verdict || (!after.empty() && !after.starts_with('('))) return std::nullopt;
  if (verdict != VerifierAnswer::Verdict::sat) return answer_of(*verdict);
  return VerifierAnswer{*verdict, fmt::format("{}\n{}", after, rest)};
}

std::string file_stem(const std::string& path) { return unpacked_name(path).stem(); }

void give_names(std::vector<ListedInstance>& instances) {
  std::map<std::string, std::size_t> uses;
  for (const ListedInstance& one : instances) ++uses[file_stem(one.property)];
  std::set<std::string> taken;
  for (ListedInstance& one : instances) {
    const std::string own = file_stem(one.property);
    const std::string name = uses[own] == 1 ? own : file_stem(one.network) + '-' + own;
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

struct VerdictLine {
  std::size_t line;
  /// Empty unless the line is in the competition's format.
  std::string benchmark;
  std::string network;
  std::string property;
  VerifierAnswer::Verdict verdict;
};

/// The competition's columns are the benchmark, the two files, a time, the verdict and a time. Its
/// scorer takes an empty verdict for unknown.
std::optional<VerdictLine> competition_line(const std::vector<std::string>& fields,
                                            std::size_t line) {
  if (fields.size() < 6 || !names_a_property(fields[2]) ||
      !(is_numeral(fields[3]) || plain_numeral(fields[3], {','}))) {
    return std::nullopt;
  }
  const auto verdict = verdict_named(fields[4].empty() ? "unknown" : fields[4]);
  if (!verdict) return std::nullopt;
  return VerdictLine{line, fields[0], network_path(fields[1]), fields[2], *verdict};
}

std::vector<VerdictLine> verdict_lines(InputFile& file) {
  std::vector<VerdictLine> lines;
  std::string_view text = file.text();
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::string_view own = take_line(text);
    if (std::optional<VerdictLine> found = competition_line(all_fields_in(own), line)) {
      lines.push_back(std::move(*found));
      continue;
    }
    const std::vector<std::string> fields = filled_fields_in(own);
    const auto property = std::ranges::find_if(fields, names_a_property);
    if (fields.empty() || (lines.empty() && property == fields.end())) continue;
    const auto network = std::ranges::find_if(fields, names_a_network);
    const auto verdict = std::ranges::find_if(
        fields, [](const std::string& field) { return verdict_named(field).has_value(); });
    if (property == fields.end() || network == fields.end() || verdict == fields.end())
      file.fail(line, "a line holds a network, a .vnnlib file, and sat, unsat, timeout or unknown");
    lines.push_back({line, "", *network, *property, verdict_named(*verdict).value()});
  }
  if (lines.empty()) file.fail("no line names a network and a .vnnlib file");
  return lines;
}

bool is_about(const VerdictLine& line, const ListedInstance& instance) {
  return same_file(instance.property, line.property) && same_file(instance.network, line.network);
}

/// After each benchmark, the competition measures a verifier's start on a network of its own.
bool measures_overhead(const VerdictLine& line) {
  const std::string network = file_stem(line.network);
  return !line.benchmark.empty() && (network == "test_nano" || network == "test_tiny");
}

/// Two benchmarks may have files of the same names, so a folder's name decides before they do.
void drop_other_benchmarks(std::vector<VerdictLine>& lines,
                           const std::vector<ListedInstance>& instances,
                           const std::vector<std::string>& folders) {
  std::set<std::string> listed;
  for (const VerdictLine& line : lines) {
    if (!listed.contains(line.benchmark) &&
        std::ranges::any_of(instances, [&](const auto& one) { return is_about(line, one); })) {
      listed.insert(line.benchmark);
    }
  }
  const auto named =
      std::ranges::find_if(folders, [&](const std::string& own) { return listed.contains(own); });
  if (named != folders.end()) listed = {*named};
  if (listed.empty()) return;
  std::erase_if(lines, [&](const VerdictLine& line) {
    return !line.benchmark.empty() && !listed.contains(line.benchmark);
  });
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
    const std::vector<std::string> fields = filled_fields_in(take_line(text));
    if (fields.empty() || (instances.empty() && std::ranges::none_of(fields, names_a_property)))
      continue;
    if (fields.size() < 2 || fields.size() > 3 || !names_a_property(fields[1]))
      file.fail(line, "a line is a network, a .vnnlib file and perhaps a time limit, with commas");
    if (!is_utf8(fields[0] + fields[1])) file.fail(line, "a file's name is not UTF-8");
    ListedInstance& one =
        instances.emplace_back(ListedInstance{{}, network_path(fields[0]), fields[1], {}});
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

VerifierAnswer parse_log(std::string_view text) {
  for (std::size_t start = text.size(); start > 0;) {
    // One more than npos is 0, the start of the first line.
    start = text.substr(0, start - 1).rfind('\n') + 1;
    if (std::optional<VerifierAnswer> answer = answer_heading(text.substr(start))) return *answer;
  }
  return {
      VerifierAnswer::Verdict::broken, {}, "its result has no line sat, unsat, timeout or unknown"};
}

VerifierAnswer parse_result(std::string_view text) {
  const std::optional<VerifierAnswer> first = answer_heading(text);
  return first ? *first : parse_log(text);
}

std::vector<VerifierAnswer> read_verdicts(InputFile& file,
                                          const std::vector<ListedInstance>& instances,
                                          const std::vector<std::string>& folders) {
  std::vector<VerdictLine> lines = verdict_lines(file);
  drop_other_benchmarks(lines, instances, folders);
  std::vector<VerifierAnswer> answers(instances.size());
  std::vector<bool> answered(instances.size());
  for (const VerdictLine& line : lines) {
    std::size_t k = 0;
    bool is_listed = false;
    for (; k < instances.size(); ++k) {
      if (!is_about(line, instances[k])) continue;
      is_listed = true;
      if (!answered[k]) break;
    }
    if (k < instances.size()) {
      answered[k] = true;
      answers[k] = answer_of(line.verdict);
    } else if (!measures_overhead(line)) {
      file.fail(line.line,
                fmt::format("{} with {} is {}", shown(line.network), shown(line.property),
                            is_listed ? "answered twice" : "no instance of the list"));
    }
  }
  return answers;
}

std::string counterexample_name(const ListedInstance& instance) {
  return fmt::format("{}_{}.counterexample", file_stem(instance.network),
                     file_stem(instance.property));
}

}  // namespace hullproof
