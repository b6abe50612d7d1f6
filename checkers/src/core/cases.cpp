#include "cases.hpp"

#include <algorithm>

#include "resources.hpp"

namespace hullproof_check {
namespace {

void append_terms(std::string& sum, const Matrix& weights, std::size_t row, char letter) {
  const Entries entries = weights.entries(row);
  for (std::size_t k = 0; k < std::min<std::size_t>(entries.size(), 6); ++k) {
    const Rational weight = fraction(entries[k].second, weights.denominator());
    sum += words(weight < 0 ? (sum.empty() ? "-" : " - ") : (sum.empty() ? "" : " + "),
                 abs(weight) == 1 ? "" : show_exactly(abs(weight)) + " ", letter, entries[k].first);
  }
  if (entries.size() > 6) sum += words(" + ", entries.size() - 6, " more terms");
}

}  // namespace

std::string Cases::name(std::size_t k, Round side) const {
  std::string text;
  const std::size_t count = starts[k + 1] - starts[k];
  for (std::size_t i = starts[k]; i < starts[k] + std::min<std::size_t>(count, 8); ++i) {
    std::string sum;
    for (std::size_t m = 0; m < node.operands.size(); ++m) {
      append_terms(sum, node.operands[m].map->weights(), i, m == 0 ? 'y' : 'x');
    }
    text += words(i > starts[k] ? " and " : "", sum.empty() ? "0" : sum,
                  strict[i] ? " < " : " <= ", show(-node.bias.at(0, i), side));
  }
  return count > 8 ? words(text, " and ", count - 8, " more") : text;
}

Cases read_cases(const Object& claim, const Graph& graph) {
  const Object fields = claim.object("cases", {"sizes", "outputs", "inputs", "bias", "strict"});
  Cases cases;
  Matrix of_outputs = fields.rows("outputs", graph.back().width);
  const std::size_t count = of_outputs.rows();
  require(count <= max_width, "there are too many inequalities");
  cases.node = {
      count, {operand_of(graph.size() - 1, std::move(of_outputs))}, fields.row("bias", count), 0};
  if (fields.has("inputs")) {
    cases.node.operands.push_back(operand_of(0, fields.rows("inputs", graph[0].width, count)));
  }
  for (const std::uint32_t size : fields.list("sizes", count + 1)) {
    cases.starts.push_back(cases.starts.back() + size);
    require(size > 0 && cases.starts.back() <= count, "the sizes do not fit the inequalities");
  }
  require(cases.starts.back() == count, "the sizes do not fit the inequalities");
  cases.strict.resize(count);
  if (fields.has("strict")) {
    for (const std::uint32_t i : fields.distinct_list("strict", count)) cases.strict[i] = true;
  }
  return cases;
}

Cases rivals_of(std::size_t winner, const Graph& graph) {
  const std::size_t count = graph.back().width - 1;
  spend(256.0 * count);
  std::vector<Entries> rows;
  for (std::uint32_t k = 0; k <= count; ++k) {
    if (k == winner) continue;
    rows.push_back({{winner, 1}, {k, -1}});
    std::sort(rows.back().begin(), rows.back().end());
  }
  return {{count, {operand_of(graph.size() - 1, {rows, count + 1, 1})}, zero_row(count), 0},
          first_indices(count + 1),
          std::vector<bool>(count)};
}

}  // namespace hullproof_check
