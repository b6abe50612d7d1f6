#include "hullproof/answers/common.hpp"

#include "hullproof/io/networks/file_outputs.hpp"

namespace hullproof {

void mark_uncertified(Fields& answer, const char* key) {
  std::vector<Document> keys;
  for (const Document known : answer["uncertified"]) keys.push_back(known);
  keys.emplace_back(key);
  answer["uncertified"] = std::move(keys);
}

Fields about(std::optional<Checker> checker) {
  return {{"checker", checker ? checker_name(*checker) : Document()}};
}

Fields about(const Certified& result) {
  return about(result.checker) | Fields{{"notices", each(result.notices)}};
}

Fields about(const Counts& counts, const Points& points) {
  Fields fields = {{"points", counts.points},
                   {"dimensions", counts.dimensions},
                   {"classes", counts.classes},
                   {"class_names", each(points.class_names()).as_detail()},
                   {"points_kept", Document(points.size()).as_detail()}};
  if (counts.classes > 0 && !counts.label.empty()) fields["label"] = counts.label;
  return fields;
}

Fields about(const StoredGraph& stored) {
  return details(
      {{"output_names", each(stored.class_names)},
       {"ending", name_of(stored.last_activation)},
       {"scores_phrase", stored.gives == FileOutput::scores ? Document() : scores_phrase(stored)}});
}

Fields about(const std::optional<Exported>& onnx, const Points* points) {
  if (!onnx) return {};
  Fields file = {{"precision", precision_name(onnx->precision)}, {"is_whole", onnx->is_whole}};
  if (onnx->unsafe && points != nullptr) file["unsafe"] = lines_of(*points, *onnx->unsafe);
  return details({{"exported", file}});
}

void add_matching(Fields& answer, const Points& points, const std::optional<ClassOutputs>& matching,
                  std::optional<std::size_t> correct) {
  if (!matching) return;
  Fields outputs;
  for (std::size_t k = 0; k < points.classes(); ++k)
    outputs[points.class_names()[k]] = matching->outputs[k];
  answer["outputs_of_classes"] = outputs;
  answer |= details({{"matching_rule", matching->how()},
                     {"matching", matching_text(points.class_names(), *matching)}});
  if (!correct) return;
  answer["correct"] = *correct;
  mark_uncertified(answer, "correct");
}

Fields bounds(Document lower, Document upper) {
  return {{"lower", std::move(lower)}, {"upper", std::move(upper)}};
}

Document lines_of(const Points& points, const Rows& rows) {
  return Document::List{rows.size(),
                        [&points, rows](std::size_t k) { return points.line(rows[k]); }};
}

const std::string& class_of(const Points& points, std::size_t row) {
  return points.class_names()[points.labels()[row]];
}

Document rows_of(const Coordinates& rows) {
  return Document::List{rows.size(), [&rows](std::size_t k) { return rows.point(k); }};
}

Document hidden_units(const Network* network) {
  return network != nullptr ? network->hidden_units() : Document();
}

}  // namespace hullproof
