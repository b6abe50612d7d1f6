#include "text.hpp"

#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"

namespace hullproof::cli {

Text::Text(const Document& answer) : outputs_(printable(texts_of(answer["output_names"]))) {
  const std::vector<std::string> names = texts_of(answer["class_names"]);
  const std::vector<std::string> printed = printable(names);
  for (std::size_t k = 0; k < names.size(); ++k) classes_[names[k]] = printed[k];
}

void Text::add(const std::string& words) {
  // Half a million lines would spend a tenth of their time in `inert`.
  const bool is_plain = std::ranges::all_of(words, [](char c) { return c >= ' ' && c <= '~'; });
  lines_.append(is_plain ? words : inert(words)).push_back('\n');
}

void Text::table(const std::vector<TextRow>& rows) {
  const auto starts_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
  std::vector<std::ptrdiff_t> widths(rows.at(0).size());
  for (const TextRow& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      widths[k] = std::max(widths[k], std::ranges::count_if(row[k], starts_letter));
    }
  }
  for (const TextRow& row : rows) {
    std::string cells;
    for (std::size_t k = 0; k < row.size(); ++k)
      cells += fmt::format("{:<{}}  ", row[k], widths[k]);
    add(cells.erase(cells.find_last_not_of(' ') + 1));
  }
}

void Text::counts(const Document& answer) {
  const std::size_t classes = answer["classes"] ? answer["classes"].count() : 0;
  if (classes == 0) return;
  line("{}, {}, {} class{}{}", counted(answer["points"].count(), "point"),
       counted(answer["dimensions"].count(), "dimension"), classes, classes == 1 ? "" : "es",
       answer["label"] ? " in " + answer["label"].text() : "");
}

void Text::verdict(Outcome outcome, const std::string& words) {
  if (outcome == Outcome::met) return add("PASSED: " + words);
  closing_ += (outcome == Outcome::failed ? "FAILED: " : "UNDECIDED: ") + inert(words) + '\n';
}

void Text::verdicts(std::span<const Expectation> asked) {
  std::vector sorted(asked.begin(), asked.end());
  std::ranges::stable_sort(sorted, {}, &Expectation::outcome);
  for (const auto& [what, outcome, detail] : sorted)
    verdict(outcome, outcome == Outcome::met ? what : fmt::format("{}; {}", what, detail));
}

const std::string& Text::name(const Document& label) const {
  static const std::string rest = "the rest";
  return label ? classes_.at(label.text()) : rest;
}

std::string Text::output(const Document& index, const std::string& prefix) const {
  return outputs_.empty() ? prefix + index.text() : outputs_.at(index.count());
}

void Text::write(const std::function<void(std::string_view)>& to) const {
  to(lines_);
  to(closing_);
}

std::vector<std::string> texts_of(const Document& list) {
  std::vector<std::string> texts;
  for (const Document entry : list) texts.push_back(entry.text());
  return texts;
}

}  // namespace hullproof::cli
