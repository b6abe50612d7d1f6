// The answers about DCHDs, and about the cascades on them.
#include <algorithm>

#include "hullproof/answers/common.hpp"

namespace hullproof {
namespace {

Fields part_fields(const Points& points, const Part& part) {
  return {{"class", points.class_names()[part.label]}, {"lines", lines_of(points, part.rows)}};
}

/// Why two classes are in their category.
Fields convex_fields(const Points& points, const ConvexSeparation& convex) {
  const auto inner = [&](const InnerPoint& own) {
    return Fields{{"line", points.line(own.row)},
                  {"class", class_of(points, own.row)},
                  {"hull", lines_of(points, own.hull.rows)},
                  {"hull_class", class_of(points, own.hull.rows.at(0))}};
  };
  Fields fields = {{"inner_points", each(convex.inner_points, inner)}};
  if (convex.decomposition) {
    const std::size_t whole = convex.decomposition->parts_by_class()[0] == 1 ? 0 : 1;
    fields["whole_class"] = points.class_names()[whole];
    fields["split_class"] = points.class_names()[1 - whole];
  }
  return details(fields);
}

Fields proof_fields(const Points& points, const Proof& proof) {
  Fields fields = {{"verdict", verdict_name(proof.verdict)},
                   {"theorem", proof.theorem},
                   {"hidden_units", hidden_units(proof.network ? &*proof.network : nullptr)},
                   {"makes_one_part", Document(proof.images.has_value()).as_detail()}};
  if (const Finding* overlap = proof.structure.first_overlap())
    fields |= details({{"first_overlap", finding_fields(points, *overlap)}});
  return fields;
}

Fields class_distance_fields(const Points& points, const ClassDistances& distances) {
  const NearestPair& least = distances.least();
  const auto [first, second] = std::minmax(least.own, least.foreign);
  return Fields{{"class_distance_squared", Fraction{least.squared}},
                {"nearest_lines", lines_of(points, {first, second})}} |
         details({{"class_distances_squared",
                   each(distances.nearest, [](const NearestPair& own) { return own.squared; })}});
}

}  // namespace

Fields structure_fields(const Points& points, const Structure& structure) {
  Fields fields = convex_fields(points, structure.convex) | Fields{{"parts", nullptr}};
  if (!structure.shared.empty()) {
    fields["shared_points"] = each(structure.shared, [&](const SharedPoint& own) {
      return lines_of(points, {own.first, own.second});
    });
    const auto classes = [&](const SharedPoint& own) {
      return std::vector{class_of(points, own.first), class_of(points, own.second)};
    };
    fields["shared_classes"] = each(structure.shared, classes).as_detail();
  }
  if (structure.category) fields["category"] = category_name(*structure.category);
  if (const std::optional<Decomposition>& found = structure.decomposition) {
    const std::vector<std::size_t> counts = found->parts_by_class();
    Fields by_class;
    for (std::size_t k = 0; k < counts.size(); ++k) by_class[points.class_names()[k]] = counts[k];
    const auto part = [&](const Part& own) { return part_fields(points, own); };
    fields |= {{"parts", found->parts.size()},
               {"parts_by_class", by_class},
               {"decomposition", each(found->parts, part).as_detail()}};
  }
  return fields;
}

Fields answer_of(const DecomposeJob& job, const DecomposeResult& result) {
  const Structure& structure = result.found.structure;
  Fields answer = about(result) | about(result.counts, result.points) |
                  structure_fields(result.points, structure);
  if (result.points.classes() == 2) answer.try_emplace("category");
  answer |= {{"verdict", result.found.verdict()},
             {"fewest_parts", Document(result.lower_bound).as_detail()}};
  if (job.aim == DecomposeJob::Aim::minimal)
    answer["lower_bound"] = structure.shared.empty() ? result.lower_bound : Document();
  if (!structure.decomposition) return answer;
  const auto part = [&](std::size_t k) {
    Fields fields = part_fields(result.points, result.found.structure.decomposition->parts[k]);
    if (!result.vertices.empty()) fields["vertices"] = lines_of(result.points, result.vertices[k]);
    return fields;
  };
  answer["decomposition"] = Document::List{structure.decomposition->parts.size(), part};
  if (!result.vertices.empty()) mark_uncertified(answer, "vertices");
  return answer;
}

Fields answer_of(const ProveJob& job, const ProveResult& result) {
  const Points& points = result.points;
  Fields answer = about(result) | about(result.counts, points) | about(result.onnx, &points) |
                  structure_fields(points, result.proof.structure) |
                  proof_fields(points, result.proof);
  const ClassDistances* distances = result.distances ? &*result.distances : nullptr;
  if (result.cascade) {
    answer |= cascade_fields(points, *result.cascade, distances);
  } else if (result.radius && result.proof.verdict == Proof::Verdict::hypothesis_fails) {
    answer |= {{"theorem", nullptr},
               {"radius", nullptr},
               {"refuted_radius", Document(result.radius).as_detail()}};
  }
  if (const std::optional<HullCount>& hulls = result.hulls) {
    answer["hulls"] = Fields{{"parts", hulls->parts}, {"proved", hulls->proved}};
    if (result.radius)
      answer["radius"] = hulls->proved == hulls->parts ? Fraction{*result.radius} : Document();
  }
  if (distances != nullptr) answer |= class_distance_fields(points, *distances);
  if (job.test) answer["test"] = nullptr;
  if (const std::optional<TestScore>& test = result.test) {
    answer["test"] = Fields{{"points", test->points}, {"correct", test->correct}};
    mark_uncertified(answer, "test");
  }
  return answer;
}

}  // namespace hullproof
