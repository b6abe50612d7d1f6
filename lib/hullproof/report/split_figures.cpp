#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "hullproof/exact/wording.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/report/charts.hpp"
#include "hullproof/report/claims_on_regions.hpp"
#include "hullproof/report/proof_shape.hpp"

namespace hullproof {
namespace {

using ProofTree = std::vector<ProofBranch>;

/// What is thinner than one part in so many of the frame is not split further.
constexpr std::size_t tree_side = 440;

/// Where a proof stands in the certificate.
struct ProofPlace {
  const nlohmann::json* claim;
  /// The claim itself, or one of its regions.
  const nlohmann::json* holder;
};

Box box_of(const Contents& contents, const ProofPlace& place) {
  const nlohmann::json& claim = *place.claim;
  if (place.holder == place.claim) return box_at(contents, claim);
  const Rows rows = list_at(*place.holder, "rows");
  return region_around(contents.points.value().coordinates().select(rows),
                       number_at(*place.holder, "radius"),
                       decode_surroundings(claim, contents.inputs()))
      .box;
}

ProofTree tree_at(const Contents& contents, const ProofPlace& place) {
  std::vector<std::string_view> pieces;
  for (const nlohmann::json& piece : place.holder->at("proof"))
    pieces.emplace_back(piece.get_ref<const std::string&>());
  return proof_shape(pieces, place.holder == place.claim
                                 ? list_at(place.claim->at("cases"), "sizes").size()
                                 : contents.outputs() - 1);
}

std::string subject_of(const Contents& contents, const ProofPlace& place) {
  std::string statement = contents.statement_of(*place.claim);
  if (place.holder == place.claim) return statement;
  return fmt::format("{} in {}", contents.name_of(*place.holder), statement);
}

Figure tree_figure(const ProofTree& tree, const std::string& subject) {
  constexpr std::size_t most_levels = 40;
  const std::size_t leaves = tree[0].leaves;
  const std::size_t deepest = std::ranges::max(tree, {}, &ProofBranch::depth).depth;
  const std::size_t levels = std::min(deepest + 1, most_levels);
  std::map<ProofBranch::Kind, std::vector<Polyline>> bars;
  bool is_whole = levels > deepest;
  // Each with the number of leaves to its left.
  for (std::vector<std::pair<std::size_t, std::size_t>> pending = {{0, 0}}; !pending.empty();) {
    auto [index, left] = pending.back();
    pending.pop_back();
    const ProofBranch& branch = tree[index];
    if (branch.depth == levels || branch.leaves * tree_side < leaves) {
      is_whole = false;
      continue;
    }
    const Rational top = -Rational(branch.depth);
    bars[branch.kind].push_back(rectangle({left, top - 1}, {left + branch.leaves, top}));
    for (const std::size_t child : branch.children) {
      pending.emplace_back(child, left);
      left += tree[child].leaves;
    }
  }
  Axis down{-Rational(levels), 0, "depth"};
  for (std::size_t level = 0; level < levels; level += 1 + levels / 10)
    down.names.emplace_back(-Rational(2 * level + 1, 2), std::to_string(level));
  Axis across{0, leaves, "leaves"};
  if (leaves < 10) across.names = {{0, "0"}, {leaves, std::to_string(leaves)}};
  Plot plot({across, down}, large_figure);
  constexpr std::array names = {"a leaf", "split on an input", "split on a unit", "split by case"};
  constexpr std::array colours = {"#9aa4ae", "#0072b2", "#d55e00", "#009e73"};
  for (const auto& [kind, outlines] : bars) {
    const auto k = static_cast<std::size_t>(kind);
    plot.polygons(outlines,
                  fmt::format(R"(fill="{}" stroke="#fff" stroke-width=".4")", colours.at(k)));
    plot.name_line(swatch_style(colours.at(k)), names.at(k));
  }
  const std::string title = "The tree of a proof";
  return {
      "split-tree", title,
      fmt::format("The proof for {} has {} leaves and the depth {}; no other proof here has more "
                  "leaves. Each bar is a branch, as wide as its share of the leaves.{}",
                  subject, leaves, deepest,
                  is_whole ? "" : " Branches that are too thin or too deep are left out."),
      plot.svg(title)};
}

/// The cells of the branches that meet the plane of two inputs through the middle of the box.
class TreeSlice {
 public:
  TreeSlice(const ProofTree& tree, const Box& box, std::size_t across, std::size_t up)
      : box_(box), across_(across), up_(up) {
    for (std::vector<std::pair<std::size_t, Box>> pending = {{0, box}}; !pending.empty();) {
      const auto [index, cell] = std::move(pending.back());
      pending.pop_back();
      const ProofBranch& branch = tree[index];
      if (branch.kind == ProofBranch::Kind::cases) {
        const auto leaves = [&](std::size_t child) { return tree[child].leaves; };
        pending.emplace_back(std::ranges::max(branch.children, {}, leaves), cell);
        has_cases = true;
      } else if (branch.kind == ProofBranch::Kind::input && is_visible(cell, branch.input)) {
        split(branch, cell, pending);
      } else {
        cells[branch.depth].push_back(
            rectangle({cell.least[across], cell.least[up]}, {cell.most[across], cell.most[up]}));
        continue;
      }
      is_to_scale = is_to_scale && !branch.narrows;
    }
  }

  /// By depth.
  std::map<std::size_t, std::vector<Polyline>> cells;
  bool is_to_scale = true;
  bool has_cases = false;

 private:
  bool is_visible(const Box& cell, std::size_t j) const {
    return (j != across_ && j != up_) ||
           (cell.most[j] - cell.least[j]) * tree_side / 4 > box_.most[j] - box_.least[j];
  }

  void split(const ProofBranch& branch, const Box& cell,
             std::vector<std::pair<std::size_t, Box>>& pending) const {
    const std::size_t j = branch.input;
    const Rational wanted = branch.cut.value_or((cell.least[j] + cell.most[j]) / 2);
    const Rational cut = std::clamp(wanted, cell.least[j], cell.most[j]);
    for (const bool upper : {false, true}) {
      if (j != across_ && j != up_ && upper != (box_.least[j] + box_.most[j] >= 2 * cut)) continue;
      Box& side = pending.emplace_back(branch.children[upper ? 1 : 0], cell).second;
      (upper ? side.least : side.most)[j] = cut;
    }
  }

  const Box& box_;
  std::size_t across_;
  std::size_t up_;
};

std::optional<Figure> slice_figure(const Contents& contents, const ProofTree& tree,
                                   const ProofPlace& place) {
  const bool of_property = place.holder == place.claim;
  Box box = box_of(contents, place);
  // With one input, the cells are drawn as strips.
  const std::size_t inputs = box.least.size();
  box.least.emplace_back(0);
  box.most.emplace_back(1);
  std::vector<std::pair<std::size_t, std::size_t>> splits;
  for (std::size_t j = 0; j <= inputs; ++j) splits.emplace_back(0, j);
  for (const ProofBranch& branch : tree) {
    if (branch.kind == ProofBranch::Kind::input) ++splits[branch.input].first;
  }
  std::erase_if(splits,
                [&](const auto& own) { return box.least[own.second] == box.most[own.second]; });
  std::ranges::stable_sort(splits, std::greater(), [](const auto& own) { return own.first; });
  if (splits[0].first == 0) return std::nullopt;
  const auto [across, up] = std::minmax(splits[0].second, splits[1].second);
  const TreeSlice slice(tree, box, across, up);
  const auto axis = [&](std::size_t j) -> Axis {
    if (j == inputs) return {0, 1, "", false};
    return {box.least[j], box.most[j],
            of_property ? fmt::format("X_{}", j) : contents.coordinate_name(j), slice.is_to_scale};
  };
  Plot plot({axis(across), axis(up)}, large_figure);
  std::size_t count = 0;
  for (const auto& [depth, outlines] : slice.cells) {
    const double shade = 0.05 + 0.7 * static_cast<double>(depth) /
                                    static_cast<double>(slice.cells.rbegin()->first + 1);
    plot.polygons(outlines, fmt::format(R"(class="cells" fill="#0072b2" fill-opacity="{:.2f}" )"
                                        R"(stroke="currentColor" stroke-width=".5")",
                                        shade));
    count += outlines.size();
  }
  const std::string title = "A slice of the proof's tree";
  std::string caption = fmt::format(
      "{} along the inputs that are split most{}. A stronger colour lies deeper, and a cell may be "
      "split further on units.",
      counted(count, "cell"), inputs > 2 ? ", with the others at the middle of the box" : "");
  if (slice.has_cases) caption += " Where the proof splits by case, it follows the larger subtree.";
  if (!slice.is_to_scale) {
    caption +=
        " It is not to scale: the proof narrows some cells before it halves them, and here every "
        "cell is halved in its middle.";
  }
  return Figure{"split-slice", title, caption, plot.svg(title)};
}

}  // namespace

std::vector<Figure> split_figures(const Contents& contents) {
  std::vector<ProofPlace> places;
  for (const nlohmann::json* claim : contents.claims("region")) places.push_back({claim, claim});
  for (const nlohmann::json* claim : contents.claims("robust")) {
    for (const nlohmann::json& region : claim->at("regions")) places.push_back({claim, &region});
  }
  ProofTree largest;
  const ProofPlace* chosen = nullptr;
  for (const ProofPlace& place : places) {
    ProofTree tree = tree_at(contents, place);
    if (tree[0].leaves <= (chosen != nullptr ? largest[0].leaves : 1)) continue;
    largest = std::move(tree);
    chosen = &place;
  }
  if (chosen == nullptr) return {};
  std::vector<Figure> figures = {tree_figure(largest, subject_of(contents, *chosen))};
  if (std::optional<Figure> slice = slice_figure(contents, largest, *chosen))
    figures.push_back(std::move(*slice));
  return figures;
}

}  // namespace hullproof
