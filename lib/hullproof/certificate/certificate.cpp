#include "hullproof/certificate/certificate.hpp"

#include <hullproof_check/check.hpp>
#include <utility>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/formats/output_file.hpp"

namespace hullproof {

Certificate::Certificate()
    : Certificate(
          Json{{"format", "hullproof-certificate"}, {"version", 1U}, {"claims", Json::array()}}) {}
Certificate::Certificate(const Points& points) : Certificate() { set_points(points); }
Certificate::Certificate(Json document) : document_(std::make_unique<Json>(std::move(document))) {}
Certificate::Certificate(Certificate&&) noexcept = default;
Certificate& Certificate::operator=(Certificate&&) noexcept = default;
Certificate::~Certificate() = default;

void Certificate::set_points(const Points& points) {
  (*document_)["points"] = encode_points(points);
}

void Certificate::set_network(const Network& network) {
  (*document_)["network"] = encode_network(network);
}

void Certificate::add(Json claim) { (*document_)["claims"].push_back(std::move(claim)); }

bool Certificate::has_claims() const { return !document_->at("claims").empty(); }

std::vector<std::string> Certificate::check() const {
  hullproof_check::Verdict verdict = hullproof_check::check(*document_);
  if (verdict.rejection) throw Rejected(*verdict.rejection);
  return std::move(verdict.statements);
}

void Certificate::save(const std::string& path) const {
  write_file(path, document_->dump(0) + '\n');
}

}  // namespace hullproof
