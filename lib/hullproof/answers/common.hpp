// The fields that the answers of several jobs have.
#pragma once

#include "hullproof/answers/answers.hpp"

namespace hullproof {

using Fraction = Document::Fraction;

/// `checker`, which is null if none has run.
Fields about(std::optional<Checker> checker);
/// The notices, and the checker.
Fields about(const Certified& result);
/// The counts of the whole file, and the names of the classes of the points that were kept.
Fields about(const Counts& counts, const Points& points);
/// What the network's outputs are called, and what its file does to the scores.
Fields about(const StoredGraph& stored);
/// `points` are those that the network classifies, if any.
Fields about(const std::optional<Exported>& onnx, const Points* points = nullptr);
/// Which output stands for each class, and at how many points that one is the largest.
void add_matching(Fields& answer, const Points& points, const std::optional<ClassOutputs>& matching,
                  std::optional<std::size_t> correct = {});

Fields bounds(Document lower, Document upper);
Document lines_of(const Points& points, const Rows& rows);
const std::string& class_of(const Points& points, std::size_t row);
/// A list of numbers for each row. It refers to them.
Document rows_of(const Coordinates& rows);
Document hidden_units(const Network* network);

/// The corners of a few of the boxes, at which a model in Python is compared with its copy.
Document some_boxes(std::size_t count, const std::function<Box(std::size_t)>& box);
Fields witness_fields(const Witness& witness);

Fields overlap_fields(const Points& points, const Combination& first, const Combination& second);
/// The two sides, and the verdict.
Fields verdict_fields(const Points& points, const Finding& finding);
/// With the evidence too. Only the labels and lines of `points` are used, unless there are
/// `columns`, which are as in Evidence.
Fields finding_fields(const Points& points, const Finding& finding,
                      const std::optional<Rows>& columns = {});
/// `errors`, if they are known.
Fields errors_fields(const Points& points, const Finding& finding,
                     const std::optional<ErrorBounds>& errors);

/// `parts`, which is null without a DCHD, and what else the structure has.
Fields structure_fields(const Points& points, const Structure& structure);
Document distortion_of(const Points& points, const std::optional<Distortion>& distortion);
/// `limits` are the distances between the classes, if they are known.
Fields cascade_fields(const Points& points, const OrthogonalCascade& cascade,
                      const ClassDistances* limits = nullptr);

}  // namespace hullproof
