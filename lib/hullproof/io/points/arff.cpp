// Unless they are mostly sparse, the rows are written out as a plain table, line for line, for the
// reader of tables.
#include "hullproof/io/points/arff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/points/arff_tokens.hpp"
#include "hullproof/io/points/number_block.hpp"
#include "hullproof/io/points/sparse_table.hpp"
#include "hullproof/io/points/table.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

using ArffTokens = std::span<const ArffToken>;

struct ArffAttribute {
  std::string name;
  /// "numeric", "nominal", "string", "date" or "relational".
  std::string type;
  /// A nominal attribute's values.
  std::set<std::string> values = {};
  /// The same in the order of their declaration.
  std::vector<std::string> levels = {};
  /// What a sparse row leaves out: 0, or the first of those values.
  std::string_view zero = "0";
};

ArffAttribute arff_attribute(ArffTokens words) {
  if (words.size() < 3) throw InputError("an attribute needs a name and a type");
  ArffAttribute attribute{words[1].value(), lower_case(words[2].text)};
  std::string& type = attribute.type;
  if (type == "{") {
    if (words.back().text != "}") throw InputError("a list of values must end with } on its line");
    type = "nominal";
    const ArffTokens list = words.subspan(3, words.size() - 4);
    const std::vector<ArffToken> cells = between_commas(list);
    for (const ArffToken& value : list) attribute.values.insert(composed(value.value()));
    for (const ArffToken& value : cells) attribute.values.insert(composed(value.value()));
    for (const ArffToken& value : cells.size() > 1 ? ArffTokens(cells) : list) {
      attribute.levels.push_back(valid_utf8(value.value()));
    }
    attribute.zero = list.empty() || cells.size() > 1 ? cells[0].text : list[0].text;
  } else if (type == "real" || type == "integer") {
    type = "numeric";
  } else if (type == "string") {
    // Weka gives an omitted string the value that it happened to read first.
    attribute.zero = "?";
  } else if (type != "numeric" && type != "date" && type != "relational") {
    throw InputError(shown(words[2].text) +
                     " is no type; a name with blanks needs quotes, and the types are numeric, "
                     "integer, real, string, date, relational and {a,b}");
  }
  return attribute;
}

class ArffReader {
 public:
  ArffReader(const InputFile& file, std::string_view text, const Request& request)
      : file_(file), text_(text), request_(request) {}

  Records read() {
    TableLayout layout;
    layout.dialect.arff = true;
    bool has_data = false;
    at_line([&] { has_data = read_header(); });
    if (!has_data) file_.fail("has no @data line");
    for (const ArffAttribute& attribute : attributes_)
      layout.columns.names.push_back(attribute.name);
    layout.columns.roles.resize(attributes_.size(), Role::coordinate);
    for (std::size_t column = 0; column < attributes_.size(); ++column) {
      if (is_categorical(attributes_[column])) layout.columns.categorical.try_emplace(column);
    }
    layout.columns.assign(file_, request_);
    for (auto& [column, declared] : layout.columns.categorical)
      declared = attributes_[column].levels;
    require_plain_types(layout.columns);
    first_read_ = layout.columns.with(Role::coordinate).front();
    Records records = is_mostly_omitted() ? read_sparse(layout.columns) : read_written_out(layout);
    if (weighted_) request_.note("the weights of the instances are passed over");
    for (const std::size_t column : layout.columns.with(Role::label)) {
      review_labels(attributes_[column], records.labels);
      records.declared_classes = attributes_[column].levels;
    }
    return records;
  }

 private:
  /// Whether a table of the rows would be large, and far larger than their text.
  bool is_mostly_omitted() const {
    const std::size_t cells = std::ranges::count(text_, '{') * attributes_.size();
    return cells > (1 << 18) && cells > text_.size() / 2;
  }

  Records read_sparse(const Columns& columns) {
    std::vector<ArffToken> omitted;
    for (const ArffAttribute& attribute : attributes_) omitted.push_back({attribute.zero});
    SparseTable table(file_, columns, omitted, request_.options);
    at_line([&] {
      while (next_line()) {
        if (!words_.empty()) table.add(line_, given_cells());
      }
    });
    return table.finish();
  }

  Records read_written_out(TableLayout layout) {
    require_size(std::ranges::count(text_, '{'), attributes_.size());
    layout.first_line = line_ + 1;
    std::string table;
    table.reserve(text_.size() + 1);
    at_line([&] {
      while (!text_.empty()) {
        if (!copy_plain_row(table) && next_line()) append_row(table);
        if (table.size() <= max_file_bytes) continue;
        throw InputError("written out in full, the rows are past the limit on a file's size");
      }
    });
    layout.body = table;
    return read_table(file_, layout, request_);
  }

  /// Nominal values that are all numbers, such as {0,1}, are read as numbers by default.
  bool is_categorical(const ArffAttribute& attribute) const {
    if (request_.options.words_are_categorical)
      return attribute.type == "nominal" || attribute.type == "string";
    return !std::ranges::all_of(attribute.levels, is_numeral);
  }

  void at_line(const std::function<void()>& step) const {
    try {
      step();
    } catch (const InputError& error) {
      file_.fail(line_, error.what());
    }
  }

  bool next_line() {
    if (text_.empty()) return false;
    ++line_;
    const std::string_view line = take_line(text_);
    // Nothing depends on the relation's name, so its quotes need not match.
    split_arff_line(lower_case(line.substr(0, 9)) == "@relation" ? "" : line, words_);
    return true;
  }

  /// False if no @data ends it.
  bool read_header() {
    // A relational attribute declares attributes of its own, up to its @end.
    for (std::size_t depth = 0; next_line();) {
      const std::string keyword = words_.empty() ? "" : lower_case(words_[0].text);
      if (keyword == "@data" && words_.size() > 1) throw InputError("the rows start below @data");
      if (keyword == "@data") return true;
      if (keyword == "@attribute") {
        ArffAttribute attribute = arff_attribute(words_);
        const bool opens = attribute.type == "relational";
        if (depth == 0) attributes_.push_back(std::move(attribute));
        if (opens) ++depth;
      } else if (keyword == "@end" && depth > 0) {
        --depth;
      } else if (!keyword.empty()) {
        throw InputError(shown(keyword) + " stands where @attribute or @data is expected");
      }
    }
    return false;
  }

  void require_plain_types(const Columns& columns) const {
    for (const std::size_t column : columns.with(Role::coordinate)) {
      const std::string& type = attributes_[column].type;
      if (type != "relational" && (type != "date" || columns.is_categorical(column))) continue;
      file_.fail(fmt::format("{} is of the type {}, which is no number; {}",
                             columns.describe(column), type, how_to_ignore(column)));
    }
  }

  /// Most rows are a table's already, and need not be split.
  bool copy_plain_row(std::string& table) {
    std::string_view rest = text_;
    const std::string_view line = take_line(rest);
    for (const char mark : {'{', '}', '%', '\'', '"'}) {
      if (line.find(mark) != std::string_view::npos) return false;
    }
    if (std::ranges::count(line, ',') + std::size_t{1} != attributes_.size()) return false;
    table.append(line) += '\n';
    text_ = rest;
    ++line_;
    return true;
  }

  void append_row(std::string& table) {
    if (!words_.empty()) {
      const std::vector<ArffCell> cells = given_cells();
      auto next = cells.begin();
      for (std::size_t column = 0; column < attributes_.size(); ++column) {
        const bool given = next != cells.end() && next->column == column;
        table.append(given ? next++->token.text : attributes_[column].zero) += ',';
      }
      table.pop_back();
    }
    table += '\n';
  }

  /// A positive weight changes no verdict. With the weight 0 a row is a point, but no part of a
  /// fit.
  bool is_left_out_by(std::string_view weight) const {
    const std::optional<Rational> value = parse_number(weight);
    if (!value || *value < 0) throw InputError(shown(weight) + " is no weight, which is 0 or more");
    if (*value > 0) return false;
    if (request_.options.words_are_categorical && !request_.options.drop_incomplete) {
      throw InputError("the row has the weight 0, so it has no part in a fit; " +
                       flag("drop-incomplete") + " leaves it out");
    }
    return request_.options.drop_incomplete;
  }

  /// Of the present line, which has words.
  std::vector<ArffCell> given_cells() {
    const std::size_t width = attributes_.size();
    ArffTokens row = words_;
    if (row.size() > 3 && row.back().text == "}" && row[row.size() - 3].text == "{") {
      weighted_ = true;
      if (is_left_out_by(row[row.size() - 2].text)) return {{first_read_, {"?"}}};
      row = row.first(row.size() - 3);
    }
    if (row[0].text == "{") return sparse_cells(row);
    // Commas decide where they give the right count: "1,,red fox" has a missing value.
    const std::vector<ArffToken> between = between_commas(row);
    if (between.size() == width || (row.size() != width && between.size() > 1)) row = between;
    if (row.size() != width) {
      throw InputError(fmt::format("{} values where there are {} attributes", row.size(), width));
    }
    std::vector<ArffCell> cells;
    for (const ArffToken& token : row) cells.push_back({cells.size(), token});
    return cells;
  }

  /// From {index value, ...}.
  std::vector<ArffCell> sparse_cells(ArffTokens row) const {
    if (row.back().text != "}") throw InputError("a sparse row must end with }");
    row = row.subspan(1, row.size() - 2);
    std::vector<ArffCell> cells;
    const bool has_commas = std::ranges::any_of(row, &ArffToken::commas_before);
    while (!row.empty()) {
      const std::string_view word = row[0].text;
      const std::size_t index = whole_number(word).value_or(attributes_.size());
      if ((!cells.empty() && index <= cells.back().column) || index >= attributes_.size()) {
        throw InputError(
            fmt::format("{} is not a rising index below {}", shown(word), attributes_.size()));
      }
      if (row.size() < 2) throw InputError(fmt::format("index {} has no value", index));
      std::size_t end = 2;
      while (has_commas && end < row.size() && row[end].commas_before == 0) ++end;
      cells.push_back({index, {{row[1].text.begin(), row[end - 1].text.end()}}});
      row = row.subspan(end);
    }
    return cells;
  }

  void review_labels(const ArffAttribute& attribute, Labels& labels) const {
    if (attribute.type == "numeric") labels.merge_numbers();
    for (const std::string& name : labels.names) {
      if (attribute.type != "nominal" || attribute.values.contains(composed(name))) continue;
      return request_.warn(file_, fmt::format("the class {} is not among the declared values of {}",
                                              shown(name), shown(attribute.name)));
    }
  }

  const InputFile& file_;
  std::string_view text_;
  const Request& request_;
  std::size_t line_ = 0;
  std::vector<ArffToken> words_;
  std::vector<ArffAttribute> attributes_;
  /// A column in which a missing value makes a row incomplete.
  std::size_t first_read_ = 0;
  bool weighted_ = false;
};

}  // namespace

bool is_arff(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (line.empty() || line.starts_with('%')) continue;
    const std::string keyword = lower_case(take_word(line).substr(0, 20));
    return keyword == "@relation" || keyword == "@attribute";
  }
  return false;
}

Records read_arff(const InputFile& file, std::string_view text, const Request& request) {
  return ArffReader(file, text, request).read();
}

}  // namespace hullproof
