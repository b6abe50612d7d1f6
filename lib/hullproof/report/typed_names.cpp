#include "hullproof/report/typed_names.hpp"

#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "hullproof/io/names.hpp"
#include "hullproof/report/markup.hpp"

namespace hullproof {
namespace {

bool has_false_quote(const std::string& name) {
  const auto occurs = [&](const char* mark) { return name.find(mark) != std::string::npos; };
  return std::ranges::any_of(
      std::array{"“", "”", "„", "‟", "″", "‶", "＂", "〃", "ʺ", "ˮ", "˝", "״"}, occurs);
}

/// Each in quotes, with its own quotes and backslashes escaped.
std::set<std::string> harmless_names(const nlohmann::json& points) {
  std::set<std::string> harmless;
  for (const auto& keys : {std::vector{"classes", "omitted"}, std::vector{"names"}}) {
    std::vector<std::string> names;
    for (const char* key : keys)
      std::ranges::copy(points.value(key, std::vector<std::string>()), std::back_inserter(names));
    const std::vector<std::size_t> alike = look_alikes(names);
    for (std::size_t k = 0; k < names.size(); ++k) {
      if (alike[k] == k && inert(names[k]) == names[k] && !has_false_quote(names[k]))
        harmless.insert(in_quotes(names[k]));
    }
  }
  return harmless;
}

/// The place of the quote that closes the one at `start`, or the end of the text.
std::size_t closing_quote(const std::string& text, std::size_t start) {
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

/// With a letter for each escape by number: four digits of UTF-16, or Lean's digits in braces.
std::string with_letters(const std::string& text) {
  icu::UnicodeString letters;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; at += 2) {
    if (text[at + 1] != 'u') continue;
    const bool has_braces = text[at + 2] == '{';
    const std::size_t first = at + (has_braces ? 3 : 2);
    const std::size_t last = has_braces ? text.find('}', at) : first + 4;
    letters += icu::UnicodeString::fromUTF8(text.substr(done, at - done));
    letters += static_cast<UChar32>(std::stoi(text.substr(first, last - first), nullptr, 16));
    done = has_braces ? last + 1 : last;
  }
  letters += icu::UnicodeString::fromUTF8(text.substr(done));
  std::string result;
  return letters.toUTF8String(result);
}

std::string retyped(const std::string& statement, const std::set<std::string>& harmless) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t start = statement.find('"'); start != std::string::npos;) {
    const std::size_t end = closing_quote(statement, start);
    if (end == statement.size()) break;
    const std::string typed = with_letters(statement.substr(start + 1, end - start - 1));
    // Of a long name, the checker gives the start and three dots.
    const std::string sought =
        '"' + typed + (statement.compare(end + 1, 3, "...") == 0 ? "" : "\"");
    if (const auto name = harmless.lower_bound(sought);
        name != harmless.end() && name->starts_with(sought)) {
      result += statement.substr(done, start + 1 - done) + isolated(typed);
      done = end;
    }
    start = statement.find('"', end + 1);
  }
  return result + statement.substr(done);
}

}  // namespace

std::vector<std::string> with_typed_names(const std::vector<std::string>& statements,
                                          const nlohmann::json& certificate) {
  if (!certificate.contains("points")) return statements;
  const std::set<std::string> harmless = harmless_names(certificate.at("points"));
  std::vector<std::string> typed;
  typed.reserve(statements.size());
  for (const std::string& statement : statements) typed.push_back(retyped(statement, harmless));
  return typed;
}

}  // namespace hullproof
