// SMT-LIB's nested lists, as VNN-LIB writes them.
#pragma once

#include <vector>

#include "hullproof/io/input_file.hpp"

namespace hullproof {

/// A word, or a list in round brackets. Square brackets belong to the word before them, if any.
struct Expression {
  std::string_view word;
  std::vector<Expression> items;
  std::size_t line;

  bool is_list() const { return word.empty(); }
  /// The first item's word.
  std::string_view head() const { return items.empty() ? "" : items[0].word; }
};

constexpr std::size_t max_expression_depth = 200;

/// The words refer to the file's text. Throws InputError.
std::vector<Expression> read_expressions(InputFile& file);

}  // namespace hullproof
