#include "hullproof/io/points/arff_tokens.hpp"

#include "hullproof/io/points/table_scanner.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

bool parts_tokens(char c) { return c == ',' || static_cast<unsigned char>(c) <= ' '; }
bool is_brace(char c) { return c == '{' || c == '}'; }

std::size_t token_length(std::string_view text) {
  const char first = text[0];
  std::size_t end = 1;
  if (is_brace(first)) return end;
  if (first == '\'' || first == '"') {
    while (end < text.size() && text[end] != first) end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size()) throw InputError("a quote is not closed");
    return end + 1;
  }
  while (end < text.size() && !parts_tokens(text[end]) && !is_brace(text[end]) && text[end] != '%')
    ++end;
  return end;
}

}  // namespace

std::string ArffToken::value() const {
  if (!is_quoted()) return std::string(text);
  return unescaped({trimmed(text.substr(1, text.size() - 2)), text[0]}, {',', false, true});
}

void split_arff_line(std::string_view line, std::vector<ArffToken>& tokens) {
  tokens.clear();
  for (std::size_t commas = 0; !line.empty() && line[0] != '%';) {
    const std::size_t length = parts_tokens(line[0]) ? 0 : token_length(line);
    if (length > 0) tokens.push_back({line.substr(0, length), commas});
    commas = length > 0 ? 0 : commas + (line[0] == ',' ? 1 : 0);
    line.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

std::vector<ArffToken> between_commas(std::span<const ArffToken> tokens) {
  std::vector<ArffToken> cells(1);
  for (const ArffToken& token : tokens) {
    cells.resize(cells.size() + token.commas_before);
    std::string_view& cell = cells.back().text;
    cell = cell.empty() ? token.text : std::string_view(cell.begin(), token.text.end());
  }
  return cells;
}

}  // namespace hullproof
