#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "hullproof/model/graph.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

/// The checker did not accept a certificate; the message is its reason.
class Rejected : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What lay between the user's files and a certificate's points and network.
struct ReadingRecord {
  /// "float32" or "float64", if the points were rounded.
  std::optional<std::string> as = {};
  std::optional<Rational> divided_by = {};
  /// Set if the network's file clips its inputs: whether that has moved a point.
  std::optional<bool> clipped = {};
  /// "Softmax", "LogSoftmax" or "Sigmoid", if the certificate's network ends before it.
  std::optional<std::string> before = {};
  /// How many regions the property has, of which the claims may cover fewer.
  std::optional<std::size_t> regions = {};
  /// How many networks stand side by side in the certificate's, if there are several.
  std::optional<std::size_t> networks = {};
};

struct Unfinished;
/// A search that has run out of time on one of a job's regions, which count from 0.
struct UnfinishedEntry {
  std::size_t region;
  /// 0 for a box.
  Rational radius;
  std::shared_ptr<const Unfinished> search;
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
  /// In place of a network.
  void set_graph(const Graph& graph);
  /// As a network if the graph is a chain's, since statements then speak of layers.
  void set_function(const Graph& graph);
  /// After that: the `depth` by which a claim names the end of a layer.
  std::size_t depth_of(std::size_t node) const;
  void set_reading(const ReadingRecord& reading);
  void add(nlohmann::json claim);
  /// It is written with the certificate, but is no part of `document`.
  void add_unfinished(UnfinishedEntry entry) { unfinished_.push_back(std::move(entry)); }

  bool has_claims() const;
  /// Whether a later run has a search to go on with.
  bool is_unfinished() const;
  const nlohmann::json& document() const { return *document_; }

  /// The statements that the checker proves from it. Throws Rejected.
  std::vector<std::string> check() const;
  /// The same for one that a search has made. The checker allows arithmetic in proportion to a
  /// proof's length, so this lengthens a proof about a region that is short for its work. It throws
  /// std::bad_alloc if the memory runs out, which is no fault of the certificate.
  std::vector<std::string> check_and_lengthen();
  /// Writes it whole or not at all, gzipped if the name ends in .gz.
  void save(const std::string& path) const;
  /// Hands its text on, piece by piece.
  void write(const std::function<void(std::string_view)>& sink) const;

 private:
  std::unique_ptr<nlohmann::json> document_;
  std::vector<std::size_t> layer_ends_;
  std::vector<UnfinishedEntry> unfinished_;
};

}  // namespace hullproof
