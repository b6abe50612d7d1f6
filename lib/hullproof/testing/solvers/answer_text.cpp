#include "hullproof/testing/solvers/answer_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Answers are often typed as CSV, or printed as lists.
std::string with_blanks(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char c) { return std::string_view(",;[]\"").find(c) != std::string_view::npos; },
      ' ');
  return plain;
}

bool is_heading(std::string_view after_name) {
  const std::string word = lower_case(take_word(after_name));
  return word == "answer" || word == "verdict" || word == "result";
}

}  // namespace

SolverAnswer parse_answer(std::string_view text, Precision precision) {
  using enum SolverAnswer::Verdict;
  const std::string plain = lower_case(with_blanks(text));
  std::string_view rest = plain;
  const std::string_view verdict = take_word(rest);
  if (verdict == "undecided") return {undecided, {}, {}};
  if (verdict == "overlapping") return {overlapping, {}, {}};
  if (verdict != "separable") {
    throw InputError(shown(verdict) + " is not separable, overlapping or undecided");
  }
  Vector typed;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    if (word.ends_with("nan") || word.ends_with("inf")) {
      return {broken, {}, "its hyperplane holds " + shown(word)};
    }
    typed.push_back(require_number(word, "the hyperplane"));
  }
  if (typed.empty()) return {separable, {}, {}};
  return {separable, {typed, nearest_floats(typed, precision)}, {}};
}

std::map<std::string, SolverAnswer> read_answers(InputFile& file, Precision precision) {
  std::map<std::string, SolverAnswer> answers;
  std::string_view text = file.text();
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::string plain = with_blanks(take_line(text));
    std::string_view rest = plain;
    std::string_view name = take_word(rest);
    if (name.empty() || name.starts_with('#') || (answers.empty() && is_heading(rest))) continue;
    name.remove_prefix(name.rfind('/') + 1);
    if (name.ends_with(".csv")) name.remove_suffix(4);
    try {
      if (!answers.emplace(name, parse_answer(rest, precision)).second) {
        throw InputError(shown(name) + " is answered twice");
      }
    } catch (const InputError& error) {
      file.fail(line,
                fmt::format("{}; a line is a name and an answer, or starts with #", error.what()));
    }
  }
  return answers;
}

std::string answer_text(const Finding& finding) {
  std::string text = finding.verdict();
  if (const auto* hyperplane = std::get_if<Hyperplane>(&finding.separation)) {
    for (const Integer& weight : hyperplane->weights) text += ' ' + weight.get_str();
    text += ' ' + hyperplane->bias.get_str();
  }
  return text;
}

}  // namespace hullproof
