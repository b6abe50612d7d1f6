#include "hullproof/jobs/check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/certificate/subject.hpp"
#include "hullproof/formats/names.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

Tie tie_to(const std::string& file, const char* part, const std::vector<std::string>& notices) {
  if (notices.empty()) return {fmt::format("{} holds the same {}", file, part)};
  return {fmt::format("The statements are about the {} of {} as read here: {}.", part, file,
                      fmt::join(notices, "; ")),
          false};
}

void require_same(const std::string& file, const std::optional<std::string>& difference) {
  if (difference) throw Rejected(fmt::format("it is not about {}: {}", file, *difference));
}

bool is_unlabelled(const Certificate& certificate) {
  return certificate.document().at("points").at("classes") == nlohmann::json::array({""});
}

/// Whether the points are a network's inputs and nothing more, with no claim that parts them.
bool has_only_inputs(const Certificate& certificate) {
  const auto parts_points = [](const nlohmann::json& claim) {
    return std::set<std::string>{"separation", "overlap", "margin", "errors"}.contains(
        claim.at("kind"));
  };
  return is_unlabelled(certificate) && (has_network(certificate) || has_graph(certificate)) &&
         std::ranges::none_of(certificate.document().at("claims"), parts_points);
}

/// The user's files. How they are read follows from the job alone, never from a certificate.
class Subjects {
 public:
  Subjects(const CheckJob& job, Steps& steps) : job_(job), steps_(steps) {
    if (job.network) {
      network_ = steps.network(*job.network);
      network_notices_ = std::exchange(steps.notices, {});
    }
    if (job.property && network_) property_ = property_of(*job.property, *network_);
    if (!job.data) return;
    const auto* path = std::get_if<std::string>(&job.data->origin);
    if (network_) {
      keep(as_asked_, steps.inputs(*job.data, *network_));
    } else if (path != nullptr) {
      file_.emplace(*path);
    } else {
      keep(as_asked_, {steps.points(*job.data), true});
    }
  }

  std::vector<Tie> ties(const Certificate& certificate) {
    std::vector<Tie> found;
    if (network_) found.push_back(network_tie(certificate));
    if (job_.data) found.push_back(points_tie(certificate));
    if (job_.property) found.push_back(property_tie(certificate));
    return found;
  }

 private:
  struct ReadPoints {
    Inputs inputs;
    std::vector<std::string> notices;
  };

  void keep(std::optional<ReadPoints>& place, Inputs inputs) {
    place = {std::move(inputs), std::exchange(steps_.notices, {})};
  }

  /// Once only, so that the order of the certificates does not matter.
  const ReadPoints& read(std::optional<ReadPoints>& place, bool unlabelled) {
    if (place) return *place;
    ReadOptions options = steps_.reading(job_.data.value());
    options.unlabelled = options.unlabelled || unlabelled;
    steps_.notices.clear();
    keep(place, read_table_or_factors(options));
    return place.value();
  }

  /// Only `logistic` reads columns of words unasked, so a file that has them is read as it does.
  Inputs read_table_or_factors(ReadOptions options) {
    try {
      return read_inputs(file_.value(), std::nullopt, options);
    } catch (const InputError&) {
      options.words_are_categorical = true;
      return read_inputs(file_.value(), std::nullopt, options);
    }
  }

  Tie network_tie(const Certificate& certificate) const {
    const auto* path = std::get_if<std::string>(&job_.network.value());
    const std::string name = path != nullptr ? printable(*path) : "the given network";
    require_same(name, difference(certificate, *network_));
    require_same(name, class_order_difference(certificate, network_->class_names));
    return tie_to(name, "network", network_notices_);
  }

  Tie property_tie(const Certificate& certificate) const {
    const auto* path = std::get_if<std::string>(&job_.property.value());
    const std::string name = path != nullptr ? printable(*path) : "the given property";
    if (!has_network(certificate) && !has_graph(certificate))
      require_same(name, "the certificate holds no network");
    StoredGraph own{decode_graph(certificate), Graph(1)};
    if (!property_ &&
        certificate.document().value("reading", nlohmann::json::object()).contains("before")) {
      throw InputError(
          "the certificate leaves off its network's last step, so --property needs --network too");
    }
    const Property property = property_ ? *property_ : property_of(*job_.property, own);
    const auto [holds, difference] = verdict_on(certificate, property, own.graph);
    require_same(name, difference);
    std::string statement =
        fmt::format("So the property of {} {}.", name, holds ? "holds" : "is violated");
    if (!property.notices.empty())
      statement += fmt::format(" As read here: {}.", fmt::join(property.notices, "; "));
    return {statement, false};
  }

  Tie points_tie(const Certificate& certificate) {
    const std::string name = job_.data.value().name();
    if (!has_points(certificate)) require_same(name, "the certificate holds no points");
    // A bare table of numbers does not show whether its last column is a label. Where no claim
    // depends on that, the tie may be to all of its columns, and then it says so.
    if (file_ && has_only_inputs(certificate) && may_lack_labels(*file_, job_.data->reading)) {
      const ReadPoints& all = read(all_columns_, true);
      const std::size_t width = certificate.document().at("points").at("dimensions");
      if (all.inputs.points.dimensions() <= width) return points_tie(certificate, name, all);
    }
    return points_tie(certificate, name, read(as_asked_, false));
  }

  static Tie points_tie(const Certificate& certificate, const std::string& name,
                        const ReadPoints& own) {
    const bool labelled = !is_unlabelled(certificate);
    require_same(name, difference(certificate, own.inputs.points, labelled));
    std::vector<std::string> notices = own.notices;
    if (own.inputs.labelled && !labelled) notices.emplace_back("the labels are left out");
    const nlohmann::json& points = certificate.document().at("points");
    if (const auto omitted = points.value("omitted", std::vector<std::string>());
        !omitted.empty()) {
      notices.push_back(omission_notice(omitted));
    }
    return tie_to(name, "points", notices);
  }

  const CheckJob& job_;
  Steps& steps_;
  SharedNetwork network_;
  std::vector<std::string> network_notices_;
  std::optional<Property> property_;
  std::optional<InputFile> file_;
  std::optional<ReadPoints> as_asked_;
  std::optional<ReadPoints> all_columns_;
};

Examined examine(const std::string& path, Subjects& subjects) {
  try {
    Examined found{path};
    found.ties =
        subjects.ties(load_certificate(path == "-" ? "/dev/stdin" : path, &found.statements));
    return found;
  } catch (const Rejected& error) {
    return {path, {}, {}, error.what()};
  }
}

}  // namespace

CheckResult run_job(const CheckJob& job, const Control& control) {
  if (job.certificates.empty()) throw InputError("there is no certificate to check");
  Steps steps(control);
  Subjects subjects(job, steps);
  CheckResult result;
  for (const std::string& path : job.certificates) {
    control.budget.poll();
    const auto& rejection = result.examined.emplace_back(examine(path, subjects)).rejection;
    result.expectations.push_back(
        {path, outcome_of(!rejection), rejection ? "REJECTED: " + *rejection : "VERIFIED"});
  }
  return result;
}

}  // namespace hullproof
