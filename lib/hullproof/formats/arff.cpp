#include "hullproof/formats/arff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "hullproof/formats/number_block.hpp"
#include "hullproof/formats/table.hpp"
#include "hullproof/formats/text.hpp"

namespace hullproof {
namespace {

/// Removes one value from a list: up to a comma outside quotes.
std::string_view take_arff_item(std::string_view& list) {
  char quote = 0;
  std::size_t end = 0;
  for (; end < list.size() && (quote != 0 || list[end] != ','); ++end) {
    if (list[end] == '\\' && end + 1 < list.size()) {
      ++end;
    } else if (list[end] == quote) {
      quote = 0;
    } else if (quote == 0 && (list[end] == '\'' || list[end] == '"')) {
      quote = list[end];
    }
  }
  const std::string_view item = trimmed(list.substr(0, end));
  list.remove_prefix(std::min(end + 1, list.size()));
  return item;
}

struct ArffAttribute {
  std::string name;
  /// What a sparse row leaves out: 0, or the first value of a nominal attribute.
  std::string_view zero = "0";
};

ArffAttribute arff_attribute(std::string_view declaration) {
  const bool quoted = declaration.starts_with('\'') || declaration.starts_with('"');
  const std::size_t end =
      std::min(quoted ? declaration.find(declaration[0], 1) : declaration.find_first_of(" \t{"),
               declaration.size());
  ArffAttribute attribute{std::string(declaration.substr(0, end).substr(quoted ? 1 : 0))};
  if (const std::size_t brace = declaration.find('{', end); brace != std::string_view::npos) {
    std::string_view values = declaration.substr(0, declaration.rfind('}'))
                                  .substr(std::min(brace + 1, declaration.rfind('}')));
    attribute.zero = take_arff_item(values);
  }
  return attribute;
}

/// The rows of the form {index value, ...} written out in full, line for line.
std::string dense_arff_rows(const InputFile& file, std::string_view body, std::size_t line,
                            const std::vector<ArffAttribute>& attributes) {
  require_size(std::ranges::count(body, '{'), attributes.size());
  std::string dense;
  for (; !body.empty(); ++line, dense += '\n') {
    const std::string_view row = take_line(body);
    if (!row.starts_with('{')) {
      dense += row;
      continue;
    }
    if (!row.ends_with('}')) file.fail(line, "a sparse row must end with }");
    std::vector<std::string_view> cells;
    for (std::string_view list = trimmed(row.substr(1, row.size() - 2)); !list.empty();) {
      std::string_view item = take_arff_item(list);
      const std::string_view word = take_word(item);
      std::size_t index = attributes.size();
      if (std::from_chars(word.begin(), word.end(), index).ptr != word.end() ||
          index < cells.size() || index >= attributes.size()) {
        file.fail(line,
                  fmt::format("{} is not a rising index below {}", shown(word), attributes.size()));
      }
      while (cells.size() < index) cells.push_back(attributes[cells.size()].zero);
      cells.push_back(item);
    }
    while (cells.size() < attributes.size()) cells.push_back(attributes[cells.size()].zero);
    dense += fmt::format("{}", fmt::join(cells, ","));
    if (dense.size() > max_file_bytes)
      file.fail("written out in full, the rows are past the limit on a file's size");
  }
  return dense;
}

std::string_view first_arff_line(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!line.empty() && !line.starts_with('%')) return line;
  }
  return {};
}

}  // namespace

bool is_arff(std::string_view text) {
  std::string_view line = first_arff_line(text);
  const std::string keyword = lower_case(take_word(line).substr(0, 20));
  return keyword == "@relation" || keyword == "@attribute";
}

Records read_arff(const InputFile& file, std::string_view text, const Request& request) {
  TableLayout layout;
  layout.dialect.arff = true;
  std::vector<ArffAttribute> attributes;
  for (std::string keyword; keyword != "@data"; ++layout.first_line) {
    if (text.empty()) file.fail("has no @data line");
    std::string_view line = take_line(text);
    keyword = lower_case(take_word(line));
    if (keyword == "@attribute") {
      attributes.push_back(arff_attribute(trimmed(line)));
      layout.columns.names.push_back(attributes.back().name);
    } else if (!keyword.empty() && keyword[0] != '%' && keyword != "@relation" &&
               keyword != "@data") {
      file.fail(layout.first_line,
                shown(keyword) + " stands where @attribute or @data is expected");
    }
  }
  layout.columns.roles.resize(attributes.size(), Role::coordinate);
  layout.columns.assign(file, request);
  const std::string_view first = first_arff_line(text);
  const bool sparse = first.starts_with('{') || text.find("\n{") != std::string_view::npos;
  const std::string dense =
      sparse ? dense_arff_rows(file, text, layout.first_line, attributes) : "";
  if (!sparse && first.find(',') == std::string_view::npos) layout.dialect = {' ', true, true};
  layout.body = sparse ? std::string_view(dense) : text;
  return read_table(file, layout, request);
}

}  // namespace hullproof
