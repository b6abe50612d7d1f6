#include "hullproof/testing/solvers/competition_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/points/table_scanner.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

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
  return VerdictLine{line, fields[0], networks_in(fields[1])[0].path, fields[2], *verdict};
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
  return same_file(instance.property, line.property) &&
         same_file(instance.networks[0].path, line.network);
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

}  // namespace hullproof
