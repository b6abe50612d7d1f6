#include "hullproof/certificate/certificate.hpp"

#include <algorithm>
#include <hullproof_check/check.hpp>
#include <new>
#include <utility>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/unfinished_searches.hpp"
#include "hullproof/io/output_file.hpp"
#include "hullproof/model/chain.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

using namespace std::string_view_literals;

bool needs_escapes(std::string_view text) {
  std::uint8_t found = 0;
  for (const std::uint8_t letter : text)
    found |= static_cast<std::uint8_t>(static_cast<std::uint8_t>(letter - ' ') >= 0x5F) |
             static_cast<std::uint8_t>(letter == '"') | static_cast<std::uint8_t>(letter == '\\');
  return found != 0;
}

/// As Json::dump(0). That would copy the rows, and its search for escapes in them can take longer
/// than a job's own.
void write_json(const Json& value, const ByteSink& sink, bool closes = true) {
  if (value.is_string() && !needs_escapes(value.get_ref<const std::string&>())) {
    for (const std::string_view piece :
         {"\""sv, std::string_view(value.get_ref<const std::string&>()), "\""sv})
      sink(piece);
    return;
  }
  if (!value.is_structured() || value.empty()) return sink(value.dump());
  std::string_view separator = value.is_object() ? "{\n" : "[\n";
  for (auto entry = value.begin(); entry != value.end(); ++entry) {
    sink(std::exchange(separator, ",\n"));
    if (value.is_object()) {
      write_json(entry.key(), sink);
      sink(": ");
    }
    write_json(*entry, sink);
  }
  if (closes) sink(value.is_object() ? "\n}" : "\n]");
}

std::vector<Json*> region_proofs(Json& claims) {
  std::vector<Json*> proofs;
  for (Json& claim : claims) {
    if (claim.at("kind") == "region") proofs.push_back(&claim.at("proof"));
    if (claim.at("kind") != "robust") continue;
    for (Json& region : claim.at("regions")) proofs.push_back(&region.at("proof"));
  }
  return proofs;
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
  for (std::size_t j = 0; j < points.heading().variables.size(); ++j)
    encoded["names"].push_back(points.heading().name_of(j));
}

void Certificate::set_network(const Network& network) {
  document_->erase("graph");
  (*document_)["network"] = encode_network(network);
}

void Certificate::set_function(const Graph& graph) {
  const std::vector<ChainLayer> layers = chain_layers(graph);
  if (layers.empty()) return set_graph(graph);
  document_->erase("graph");
  (*document_)["network"] = encode_network(graph, layers);
  layer_ends_ = {0};
  for (const ChainLayer& layer : layers) layer_ends_.push_back(layer.end);
}

std::size_t Certificate::depth_of(std::size_t node) const {
  return layer_ends_.empty() ? node : std::ranges::find(layer_ends_, node) - layer_ends_.begin();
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
  if (reading.networks) record["networks"] = *reading.networks;
  if (!record.empty()) (*document_)["reading"] = std::move(record);
}

void Certificate::add(Json claim) { (*document_)["claims"].push_back(std::move(claim)); }

bool Certificate::has_claims() const { return !document_->at("claims").empty(); }

bool Certificate::is_unfinished() const {
  return !unfinished_.empty() || document_->contains("unfinished");
}

std::vector<std::string> Certificate::check() const {
  hullproof_check::Verdict verdict = hullproof_check::check(*document_, thread_limit());
  if (verdict.rejection) throw Rejected(*verdict.rejection);
  return std::move(verdict.statements);
}

std::vector<std::string> Certificate::check_and_lengthen() {
  const std::vector<Json*> proofs = region_proofs((*document_)["claims"]);
  using Shortage = hullproof_check::Verdict::Shortage;
  for (;;) {
    auto [statements, rejection, shortage] = hullproof_check::check(*document_, thread_limit());
    if (!rejection) return std::move(statements);
    if (shortage == Shortage::memory) throw std::bad_alloc();
    if (shortage != Shortage::arithmetic || proofs.empty()) throw Rejected(*rejection);
    // The limit, in the bytes of proof that would earn it (docs/certificate.md).
    std::size_t limit = 1 << 20;
    write_json(*document_, [&](std::string_view piece) { limit += piece.size(); });
    limit /= 16;
    for (const Json* proof : proofs) {
      for (const Json& piece : *proof) limit += piece.get_ref<const std::string&>().size();
    }
    if (limit > 1 << 28) throw Rejected(*rejection);
    // These tokens empty a list that is empty, and make the limit four times as large.
    std::string idle;
    while (idle.size() < 3 * limit) idle += "l ";
    proofs[0]->at(0).get_ref<std::string&>().insert(0, idle);
  }
}

void Certificate::write(const ByteSink& sink) const {
  write_json(*document_, sink, unfinished_.empty());
  std::string_view before = ",\n\"unfinished\": [\n";
  for (const UnfinishedEntry& entry : unfinished_) {
    sink(std::exchange(before, ",\n"));
    write_unfinished(entry, sink);
  }
  sink(unfinished_.empty() ? "\n" : "\n]\n}\n");
}

void Certificate::save(const std::string& path) const {
  write_file(path, [&](const ByteSink& sink) { write(sink); });
}

}  // namespace hullproof
