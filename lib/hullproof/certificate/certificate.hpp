#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "hullproof/model/network.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

/// The checker did not accept a certificate; the message is its reason.
class Rejected : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A certificate under construction, or one read from a file (docs/certificate.md).
class Certificate {
 public:
  Certificate();
  explicit Certificate(const Points& points);
  explicit Certificate(nlohmann::json document);
  Certificate(Certificate&&) noexcept;
  Certificate& operator=(Certificate&&) noexcept;
  ~Certificate();

  void set_points(const Points& points);
  void set_network(const Network& network);
  void add(nlohmann::json claim);

  bool has_claims() const;
  const nlohmann::json& document() const { return *document_; }

  /// The statements that the checker proves from it. Throws Rejected.
  std::vector<std::string> check() const;
  /// Writes it whole or not at all, gzipped if the name ends in .gz.
  void save(const std::string& path) const;

 private:
  std::unique_ptr<nlohmann::json> document_;
  bool has_plain_rows_ = false;
};

}  // namespace hullproof
