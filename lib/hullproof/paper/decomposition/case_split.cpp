// Backtracking over the parts of the rows that occur in conflicts, as in graph colouring: forward
// checking, the most constrained and most troublesome row first, backjumping, and restarts. The
// tree that it walks is the proof, so a failure needs no second search to explain it.
#include "hullproof/paper/decomposition/case_split.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <map>

namespace hullproof {
namespace {

/// A case split of this length is about 100 MB of certificate.
constexpr std::size_t most_split_tokens = 20'000'000;
constexpr std::uint32_t unset = std::numeric_limits<std::uint32_t>::max();

class Backtracking {
 public:
  Backtracking(const Points& points, LowerBound& claim, const std::vector<std::size_t>& fewest,
               const ConflictSource& source, const Budget& budget)
      : points_(points),
        claim_(claim),
        fewest_(fewest),
        source_(source),
        budget_(budget),
        variable_of_(points.size(), unset),
        open_(points.classes()) {
    for (const std::uint32_t label : claim.classes) least_total_ += fewest[label];
  }

  std::optional<std::vector<Part>> run() {
    if (least_total_ >= claim_.parts) {
      claim_.split = {{SplitToken::Kind::enough_parts, 0}};
      return std::nullopt;
    }
    learn();
    // Restarts put the troublesome rows first. With a tripling limit, the abandoned runs together
    // cost less than half of the last one's limit.
    for (std::size_t limit = 1000;; limit *= 3) {
      nodes_left_ = limit;
      claim_.split.clear();
      if (refute(0)) break;
      if (solution_) return std::move(solution_);
    }
    std::map<std::uint32_t, std::uint32_t> renumbered;
    for (SplitToken& token : claim_.split) {
      if (token.kind != SplitToken::Kind::conflict) continue;
      const auto [entry, is_new] = renumbered.emplace(token.index, renumbered.size());
      if (is_new) claim_.conflicts.push_back(source_.known[rules_[token.index].conflict]);
      token.index = entry->second;
    }
    return std::nullopt;
  }

 private:
  /// A conflict as one or two groups of variables that must not each share a part.
  struct Rule {
    std::uint32_t conflict;
    std::uint32_t begin;
    std::uint32_t middle;
    std::uint32_t end;
  };

  /// A row that occurs in a rule.
  struct Variable {
    std::uint32_t row;
    std::uint32_t label;
    std::vector<std::uint32_t> rules = {};
    /// For each part, a rule that keeps the row out of it.
    std::vector<std::uint32_t> barred_by = {};
    std::size_t barred = 0;
    double trouble = 1;
  };

  using VariableSet = std::vector<bool>;

  /// Appends the variables of a side. False if this question cannot put the side into one part.
  bool add_side(const Rows& rows) {
    const auto holds = [&](const Rows& list) {
      return std::ranges::all_of(
          rows, [&](std::uint32_t row) { return std::ranges::binary_search(list, row); });
    };
    if (rows.size() == 1 || std::ranges::any_of(claim_.together, holds)) return true;
    const std::uint32_t label = points_.labels()[rows[0]];
    if (std::ranges::count(claim_.classes, label) == 0) return false;
    for (const std::uint32_t row : rows) {
      if (variable_of_[row] == unset) {
        variable_of_[row] = variables_.size();
        variables_.push_back({row, label, {}, std::vector(claim_.parts, unset)});
        part_of_.push_back(unset);
      }
      members_.push_back(variable_of_[row]);
    }
    return true;
  }

  void learn() {
    for (; learned_ < source_.known.size(); ++learned_) {
      Rule rule{learned_, static_cast<std::uint32_t>(members_.size()), 0, 0};
      const bool first_fits = add_side(source_.known[learned_].first.rows);
      rule.middle = members_.size();
      if (!first_fits || !add_side(source_.known[learned_].second.rows)) continue;
      rule.end = members_.size();
      for (std::uint32_t k = rule.begin; k < rule.end; ++k)
        variables_[members_[k]].rules.push_back(rules_.size());
      rules_.push_back(rule);
    }
  }

  /// How a rule stands: `missing` is its one unassigned variable, which would break it in `part`.
  struct Standing {
    bool threatens = false;
    std::uint32_t missing = unset;
    std::uint32_t part = unset;
  };

  Standing standing(const Rule& rule) const {
    Standing result;
    for (const auto& [begin, end] :
         {std::pair(rule.begin, rule.middle), std::pair(rule.middle, rule.end)}) {
      std::uint32_t shared = unset;
      for (std::uint32_t k = begin; k < end; ++k) {
        const std::uint32_t part = part_of_[members_[k]];
        if (part == unset ? result.missing != unset : shared != unset && part != shared) return {};
        if (part == unset)
          result.missing = members_[k];
        else
          shared = part;
      }
      if (result.missing != unset && result.part == unset) result.part = shared;
    }
    result.threatens = true;
    return result;
  }

  /// Bars what the variable's assignment rules out, and returns a rule that it breaks.
  std::uint32_t propagate(std::uint32_t variable) {
    for (const std::uint32_t rule : variables_[variable].rules) {
      const Standing now = standing(rules_[rule]);
      if (!now.threatens) continue;
      if (now.missing == unset) return rule;
      Variable& other = variables_[now.missing];
      if (other.barred_by[now.part] != unset) continue;
      other.barred_by[now.part] = rule;
      ++other.barred;
      trail_.emplace_back(now.missing, now.part);
    }
    return unset;
  }

  void undo_to(std::size_t mark) {
    for (; trail_.size() > mark; trail_.pop_back()) {
      Variable& variable = variables_[trail_.back().first];
      variable.barred_by[trail_.back().second] = unset;
      --variable.barred;
    }
  }

  /// What one more part in this class adds to the least total.
  std::size_t cost_of_opening(std::uint32_t label) const {
    return open_[label] >= fewest_[label] ? 1 : 0;
  }
  bool may_open(std::uint32_t label) const {
    return least_total_ + cost_of_opening(label) < claim_.parts;
  }

  std::uint32_t most_constrained() const {
    std::uint32_t best = unset;
    double least = std::numeric_limits<double>::infinity();
    for (std::uint32_t k = 0; k < variables_.size(); ++k) {
      if (part_of_[k] != unset) continue;
      const Variable& variable = variables_[k];
      const std::size_t ways =
          open_[variable.label] - variable.barred + (may_open(variable.label) ? 1 : 0);
      if (ways == 0) return k;
      // A forced row comes before any choice.
      const double score = (ways == 1 ? 1e-9 : ways * ways) / variable.trouble;
      if (score < least) {
        least = score;
        best = k;
      }
    }
    return best;
  }

  VariableSet& cleared_use(std::size_t depth) {
    if (used_.size() <= depth) used_.resize(depth + 1);
    used_[depth].assign(variables_.size(), false);
    return used_[depth];
  }

  bool close_by(std::uint32_t rule, std::size_t depth) {
    claim_.split.push_back({SplitToken::Kind::conflict, rule});
    VariableSet& used = cleared_use(depth);
    for (std::uint32_t k = rules_[rule].begin; k < rules_[rule].end; ++k) used[members_[k]] = true;
    return true;
  }

  /// With every variable assigned: the rule that the parts turn out to break, if any.
  std::uint32_t test_parts() {
    std::vector<Part> parts;
    std::vector<std::size_t> first_part(open_.size());
    for (const std::uint32_t label : claim_.classes) {
      first_part[label] = parts.size();
      parts.resize(parts.size() + std::max<std::size_t>(1, open_[label]), {label, {}});
    }
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      parts[first_part[variables_[k].label] + part_of_[k]].rows.push_back(variables_[k].row);
    }
    solution_ = source_.complete(std::move(parts));
    const std::size_t first_new = rules_.size();
    learn();
    for (std::size_t rule = first_new; rule < rules_.size(); ++rule) {
      const Standing now = standing(rules_[rule]);
      if (now.threatens && now.missing == unset) return rule;
    }
    return unset;
  }

  /// Appends a subtree that closes every case below here, and leaves the variables that it rests
  /// on in used_[depth]. False if it meets a solution or the limit on nodes.
  bool refute(std::size_t depth) {
    if (nodes_left_-- == 0) return false;
    // A node costs about as much as reading the clock.
    if (nodes_left_ % 256 == 0) budget_.poll();
    if (claim_.split.size() > most_split_tokens) throw OutOfTime();
    const std::uint32_t variable = most_constrained();
    if (variable != unset) return branch(variable, depth);
    const std::uint32_t broken = test_parts();
    return broken != unset ? close_by(broken, depth) : !solution_ && refute(depth);
  }

  bool refute_in(std::uint32_t variable, std::uint32_t part, std::size_t depth) {
    const std::uint32_t label = variables_[variable].label;
    if (variables_[variable].barred_by[part] != unset)
      return close_by(variables_[variable].barred_by[part], depth);
    const bool opens = part == open_[label];
    const std::size_t cost = opens ? cost_of_opening(label) : 0;
    const std::size_t mark = trail_.size();
    least_total_ += cost;
    open_[label] += opens ? 1 : 0;
    part_of_[variable] = part;
    const std::uint32_t broken = propagate(variable);
    const bool closed = broken != unset ? close_by(broken, depth) : refute(depth);
    part_of_[variable] = unset;
    open_[label] -= opens ? 1 : 0;
    least_total_ -= cost;
    undo_to(mark);
    return closed;
  }

  bool branch(std::uint32_t variable, std::size_t depth) {
    std::vector<SplitToken>& split = claim_.split;
    const std::uint32_t label = variables_[variable].label;
    const std::size_t start = split.size();
    split.push_back({SplitToken::Kind::row, variables_[variable].row});
    cleared_use(depth);
    for (std::uint32_t part = 0; part < open_[label] + (may_open(label) ? 1 : 0); ++part) {
      const std::size_t child = split.size();
      if (!refute_in(variable, part, depth + 1)) return false;
      VariableSet& used = used_[depth];
      VariableSet& below = used_[depth + 1];
      // A subtree that does without this row, and without a part that it opened, replaces it.
      if (!below[variable] && (part < open_[label] || split.size() == child + 1)) {
        split.erase(split.begin() + start, split.begin() + child);
        used.swap(below);
        return true;
      }
      used.resize(below.size());
      for (std::size_t k = 0; k < below.size(); ++k) used[k] = used[k] || below[k];
    }
    if (!may_open(label)) split.push_back({SplitToken::Kind::enough_parts, 0});
    variables_[variable].trouble += 1;
    return true;
  }

  const Points& points_;
  LowerBound& claim_;
  const std::vector<std::size_t>& fewest_;
  const ConflictSource& source_;
  const Budget& budget_;

  std::uint32_t learned_ = 0;
  std::vector<Rule> rules_;
  std::vector<std::uint32_t> members_;
  std::vector<Variable> variables_;
  std::vector<std::uint32_t> variable_of_;

  /// By variable, its part among those of its class.
  std::vector<std::uint32_t> part_of_;
  std::vector<std::uint32_t> open_;
  std::size_t least_total_ = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> trail_;
  std::deque<VariableSet> used_;
  std::size_t nodes_left_ = 0;
  std::optional<std::vector<Part>> solution_;
};

}  // namespace

std::optional<std::vector<Part>> refute_fewer(const Points& points, LowerBound& claim,
                                              const std::vector<std::size_t>& fewest,
                                              const ConflictSource& source, const Budget& budget) {
  return Backtracking(points, claim, fewest, source, budget).run();
}

}  // namespace hullproof
