#pragma once

#include <span>
#include <unordered_map>

#include "hullproof/answers/document.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof::cli {

using TextRow = std::vector<std::string>;

/// An answer as a few plain lines.
class Text {
 public:
  /// Takes the names of the answer's classes and outputs.
  explicit Text(const Document& answer);

  /// Names in the words come from `printable`. Whatever else could end the line is escaped.
  void add(const std::string& words);
  template <class... Values>
  void line(fmt::format_string<Values...> words, Values&&... values) {
    add(fmt::format(words, std::forward<Values>(values)...));
  }
  /// A line that no claim of the certificate backs, marked so.
  template <class... Values>
  void uncertified(fmt::format_string<Values...> words, Values&&... values) {
    add(fmt::format(words, std::forward<Values>(values)...) + " (not certified)");
  }
  /// A line for each row, with the cells in columns. The first row is the widest.
  void table(const std::vector<TextRow>& rows);
  /// The line of the points, dimensions and classes, if there are classes.
  void counts(const Document& answer);
  /// A PASSED line, or a closing line that begins with UNDECIDED or FAILED.
  void verdict(Outcome outcome, const std::string& words);
  /// A verdict for each, the failures last.
  void verdicts(std::span<const Expectation> asked);

  /// A class, fit to print. Null is "the rest".
  const std::string& name(const Document& label) const;
  /// An output's class, fit to print, or else its index from 0 after `prefix`.
  std::string output(const Document& index, const std::string& prefix = "") const;

  bool has_closing() const { return !closing_.empty(); }
  void write(const std::function<void(std::string_view)>& to) const;

  std::span<const Expectation> expectations;

 private:
  std::unordered_map<std::string, std::string> classes_;
  std::vector<std::string> outputs_;
  std::string lines_;
  /// The lines that follow VERIFIED, since the last line must not hide a failure.
  std::string closing_;
};

using Describe = std::function<void(const Document& answer, Text& text)>;

/// The text of each entry.
std::vector<std::string> texts_of(const Document& list);

}  // namespace hullproof::cli
