#include "hullproof/certificate/certificate.hpp"

#include <hullproof_check/check.hpp>
#include <utility>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/io/output_file.hpp"
#include "hullproof/run/large_memory.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// The members of an object apart from one, each followed by a comma.
std::string members_without(const Json& object, std::string_view left_out) {
  std::string text = "{\n";
  for (const auto& [key, value] : object.items()) {
    if (key != left_out) text += Json(key).dump() + ": " + value.dump(0) + ",\n";
  }
  return text;
}

/// The rows of encode_points need no escapes, and looking for some takes longer than the search.
std::string text_with_plain_rows(const Json& document) {
  const Json& points = document.at("points");
  std::string text = members_without(document, "points") + "\"points\": ";
  if (points.contains("packed")) {
    const std::string& cells = points["packed"].at("cells").get_ref<const std::string&>();
    text += members_without(points, "packed") +
            "\"packed\": " + members_without(points["packed"], "cells") + "\"cells\": \"";
    text.reserve(text.size() + cells.size() + 16);
    prefer_huge_pages(text.data(), text.capacity());
    text.append(cells).append("\"\n}\n}\n}\n");
    return text;
  }
  text += members_without(points, "rows") + "\"rows\": [";
  std::size_t length = text.size() + 16;
  for (const Json& row : points.at("rows")) length += row.get_ref<const std::string&>().size() + 4;
  text.reserve(length);
  for (const Json& row : points.at("rows")) {
    text.append("\n\"").append(row.get_ref<const std::string&>()).append("\",");
  }
  text.pop_back();
  text += "\n]\n}\n}\n";
  return text;
}

}  // namespace

Certificate::Certificate()
    : Certificate(
          Json{{"format", "hullproof-certificate"}, {"version", 3U}, {"claims", Json::array()}}) {}
Certificate::Certificate(const Points& points) : Certificate() { set_points(points); }
Certificate::Certificate(Json document) : document_(std::make_unique<Json>(std::move(document))) {}
Certificate::Certificate(Certificate&&) noexcept = default;
Certificate& Certificate::operator=(Certificate&&) noexcept = default;
Certificate::~Certificate() = default;

void Certificate::set_points(const Points& points) {
  Json& encoded = (*document_)["points"] = encode_points(points);
  has_plain_rows_ = true;
  for (std::size_t j = 0; j < points.heading().variables.size(); ++j)
    encoded["names"].push_back(points.heading().name_of(j));
}

void Certificate::set_network(const Network& network) {
  document_->erase("graph");
  (*document_)["network"] = encode_network(network);
}

void Certificate::set_graph(const Graph& graph) {
  document_->erase("network");
  (*document_)["graph"] = encode_graph(graph);
}

void Certificate::set_reading(const ReadingRecord& reading) {
  Json record = Json::object();
  if (reading.clipped) record["clipped"] = *reading.clipped ? "points" : "nothing";
  if (reading.before) record["before"] = *reading.before;
  if (reading.as) record["as"] = *reading.as;
  if (reading.divided_by) record["divided_by"] = to_string(*reading.divided_by);
  if (reading.regions) record["regions"] = *reading.regions;
  if (!record.empty()) (*document_)["reading"] = std::move(record);
}

void Certificate::add(Json claim) { (*document_)["claims"].push_back(std::move(claim)); }

bool Certificate::has_claims() const { return !document_->at("claims").empty(); }

std::vector<std::string> Certificate::check() const {
  hullproof_check::Verdict verdict = hullproof_check::check(*document_, thread_limit());
  if (verdict.rejection) throw Rejected(*verdict.rejection);
  return std::move(verdict.statements);
}

void Certificate::save(const std::string& path) const {
  write_file(path, has_plain_rows_ ? text_with_plain_rows(*document_) : document_->dump(0) + '\n');
}

}  // namespace hullproof
