// Replays a case split. Take any DCHD that keeps the `together` lists whole. At a row token it
// agrees with one branch: the row shares its part with the rows of an open part, or with none. So
// it reaches a leaf, which is either impossible (a conflict) or shows that it has enough parts.
#include <algorithm>

#include "core/resources.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// The rows of a conflict's side, and whether they are in one part whatever the split assigns.
struct ConflictSide {
  Indices rows;
  bool is_whole;
};

using Conflict = std::pair<ConflictSide, ConflictSide>;

ConflictSide conflict_side(Indices rows, const std::vector<Indices>& together) {
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  const bool kept = std::any_of(together.begin(), together.end(),
                                [&](const Indices& list) { return includes(list, rows); });
  return {rows, kept || rows.size() == 1};
}

Conflict read_conflict(const Points& points, const Object& fields,
                       const std::vector<Indices>& together) {
  const Combination first = read_combination(points, fields.at("first_point"));
  const Combination second = read_combination(points, fields.at("second_point"));
  require(points.class_of(first.rows) != points.class_of(second.rows),
          "both sides are of one class");
  require_same_point(first.point, 0, second.point, 0);
  return {conflict_side(first.rows, together), conflict_side(second.rows, together)};
}

class Replay {
 public:
  Replay(const Facts& facts, const Indices& classes, std::size_t target,
         const std::vector<Conflict>& conflicts)
      : facts_(facts), target_(target), conflicts_(conflicts) {
    for (const std::uint32_t label : classes) open_[label] = 0;
  }

  void run(std::string_view split) {
    std::size_t position = 0;
    do {
      require(!split.empty(), "the split ends before all cases are closed");
      const std::string_view token = take_token(split);
      try {
        step(token);
      } catch (const std::runtime_error& error) {
        reject("token ", position, " of the split: ", error.what());
      }
      ++position;
    } while (!path_.empty());
    require(split.empty(), "the split goes on after all cases are closed");
  }

 private:
  /// A row on the way from the root, and the parts of its class that were open before it.
  struct Branch {
    std::uint32_t row;
    std::size_t open_before;
  };

  void step(std::string_view token) {
    if (token[0] == 'r') return branch(parse_index(token.substr(1), facts_.points().size()));
    if (token[0] == 'c') {
      const auto& [first, second] = conflicts_[parse_index(token.substr(1), conflicts_.size())];
      require_in_one_part(first);
      require_in_one_part(second);
    } else {
      if (token != "n") reject("unknown token ", quote(token));
      require_enough_parts();
    }
    next_case();
  }

  void branch(std::uint32_t row) {
    const auto open = open_.find(facts_.points().labels[row]);
    require(open != open_.end(), "row ", row, " is not of the claim's classes");
    require(part_.emplace(row, 0).second, "row ", row, " is already assigned");
    path_.push_back({row, open->second});
    open->second = std::max<std::size_t>(open->second, 1);
  }

  /// Moves the deepest row that has a case left to its next part, and frees the rows below it.
  void next_case() {
    for (; !path_.empty(); path_.pop_back()) {
      const auto [row, open_before] = path_.back();
      std::size_t& open = open_[facts_.points().labels[row]];
      if (part_[row] < open_before) {
        open = std::max(open_before, ++part_[row] + 1);
        return;
      }
      open = open_before;
      part_.erase(row);
    }
  }

  void require_in_one_part(const ConflictSide& side) const {
    if (side.is_whole) return;
    for (const std::uint32_t row : metered(side.rows)) {
      require(part_.contains(row), "row ", row, " of the conflict is not assigned");
      require(part_.at(row) == part_.at(side.rows[0]), "rows ", side.rows[0], " and ", row,
              " of the conflict are in different parts");
    }
  }

  void require_enough_parts() const {
    std::size_t parts = 0;
    for (const auto& [label, open] : metered(open_)) {
      const auto known = facts_.fewest_parts.find(label);
      parts += std::max(open, known == facts_.fewest_parts.end() ? 1 : known->second);
    }
    require(parts >= target_, "the parts that this case needs: ", parts, " >= ", target_,
            " is false");
  }

  const Facts& facts_;
  std::size_t target_;
  const std::vector<Conflict>& conflicts_;
  /// By class of the claim, its open parts; by assigned row, its part among those.
  std::map<std::uint32_t, std::size_t> open_;
  std::map<std::uint32_t, std::size_t> part_;
  std::vector<Branch> path_;
};

}  // namespace

std::string check_lower_bound(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "classes", "parts", "together", "conflicts", "split"});
  const Points& points = facts.points();
  const Indices classes = claim.distinct_list("classes", points.names.size());
  const std::size_t parts = claim.count("parts", 1, points.size());
  std::vector<Indices> together = claim.lists("together", points.size());
  std::string condition;
  for (Indices& list : together) {
    require(!std::binary_search(classes.begin(), classes.end(), points.class_of(list)),
            "together holds row ", list[0], ", which is of the claim's classes");
    std::sort(list.begin(), list.end());
    condition += (condition.empty() ? " with " : ", and ") + name_rows(list) + " in one part";
  }
  std::vector<Conflict> conflicts;
  for (const Object& fields : claim.objects("conflicts", {"first_point", "second_point"})) {
    conflicts.push_back(within(words("conflict ", conflicts.size()),
                               [&] { return read_conflict(points, fields, together); }));
  }
  Replay(facts, classes, parts, conflicts).run(claim.text("split"));
  if (classes.size() == 1 && together.empty()) {
    facts.fewest_parts[classes[0]] = std::max(facts.fewest_parts[classes[0]], parts);
  }
  return words("Every DCHD", condition, " has at least ", counted(parts, "part"), " in ",
               points.name_classes(classes), ".");
}

}  // namespace hullproof_check
