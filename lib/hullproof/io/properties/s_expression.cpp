#include "hullproof/io/properties/s_expression.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hullproof {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";

std::size_t word_length(std::string_view text) {
  const auto past = [&](char mark, std::size_t start) {
    const std::size_t place = text.find(mark, start);
    return place == std::string_view::npos ? place : place + 1;
  };
  if (text[0] == '"') return past('"', 1);
  const std::size_t end = std::min(text.find_first_of(" \t\r\n\f\v();["), text.size());
  const std::size_t next = text.find_first_not_of(blanks, end);
  return next != std::string_view::npos && text[next] == '[' ? past(']', next) : end;
}

}  // namespace

std::vector<Expression> read_expressions(InputFile& file) {
  std::string_view text = file.text();
  std::size_t line = 1;
  std::vector<Expression> open(1);
  while (!text.empty()) {
    const char first = text[0];
    std::size_t length = 1;
    if (first == ';') {
      length = text.find('\n');
    } else if (first == '(') {
      if (open.size() > max_expression_depth) {
        file.fail(line,
                  fmt::format("brackets are nested past the limit of {}", max_expression_depth));
      }
      open.push_back({{}, {}, line});
    } else if (first == ')') {
      if (open.size() == 1) file.fail(line, "this ) closes nothing");
      open[open.size() - 2].items.push_back(std::move(open.back()));
      open.pop_back();
    } else if (blanks.find(first) == std::string_view::npos) {
      length = word_length(text);
      if (length == std::string_view::npos)
        file.fail(line, "a [ or a quotation mark is never closed");
      open.back().items.push_back({text.substr(0, length), {}, line});
    }
    length = std::min(length, text.size());
    line += std::count(text.begin(), text.begin() + length, '\n');
    text.remove_prefix(length);
  }
  if (open.size() > 1) file.fail(open[1].line, "this ( is never closed; the file may be cut short");
  return std::move(open[0].items);
}

}  // namespace hullproof
