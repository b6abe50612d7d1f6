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
#include "hullproof/io/names.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/io/networks/float_runs.hpp"
#include "hullproof/jobs/lean_property.hpp"
#include "hullproof/jobs/logistic.hpp"
#include "hullproof/jobs/regressed_points.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/jobs/typed_witness.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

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
    if (!job.network && !job.others.empty())
      throw InputError(option("other") + " needs " + option("network"));
    if (!job.property && job.others.size() > 1)
      throw InputError("more than two networks need their " + option("property"));
    for (const NetworkSource& other : job.others) others_.push_back(network_of(other, {}));
    if (job.network) usual_ = reading_of(*job.network, Form::usual);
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

  /// With a property, `for_lean` receives what the checker in Lean can make of it.
  std::vector<Tie> ties(const Certificate& certificate, PropertyForLean& for_lean) {
    std::vector<Tie> found;
    const Reading* reading = network_ ? &reading_for(certificate) : nullptr;
    if (reading != nullptr) found.push_back(network_tie(certificate, *reading));
    if (job_.data) found.push_back(points_tie(certificate));
    if (job_.property) found.push_back(property_tie(certificate, reading, for_lean));
    return found;
  }

 private:
  struct ReadPoints {
    Inputs inputs;
    std::vector<std::string> notices;
  };

  /// The network as `verify` and `robust` read it, for real arithmetic or for float runs.
  struct Reading {
    SharedNetwork network;
    std::vector<std::string> notices;
    std::optional<PosedProperty> property;
  };

  /// Without a property, a job may also go through a last activation, or compare two networks.
  enum class Form { usual, for_runs, whole };

  Reading reading_of(const NetworkSource& source, Form form) {
    Reading reading;
    steps_.notices.clear();
    reading.network = steps_.network(source, [&](SharedNetwork file) {
      network_ = std::move(file);
      if (job_.property) {
        reading.property =
            posed(*job_.property, network_,
                  {job_.scores, job_.real, {}, job_.ulps, form == Form::for_runs, others_});
        return reading.property->network;
      }
      if (!others_.empty())
        return joined_pair(network_, others_[0], job_.scores, form != Form::whole);
      return form == Form::for_runs ? network_for_runs(network_, job_.scores, job_.ulps)
             : form == Form::whole  ? whole_network(network_, job_.scores)
                                    : network_;
    });
    reading.notices = std::exchange(steps_.notices, {});
    return reading;
  }

  /// Throws Rejected unless the certificate holds the network of one of the forms.
  const Reading& reading_for(const Certificate& certificate) {
    std::optional<std::string> found = difference(certificate, *usual_.network);
    if (!found) return usual_;
    if (job_.ulps || !usual_.network->spells_runs) {
      if (!for_runs_) for_runs_ = reading_of(network_, Form::for_runs);
      const std::optional<std::string> other = difference(certificate, *for_runs_->network);
      if (!other) return *for_runs_;
      if (job_.ulps) found = other;
    }
    const auto goes_on = [&](const SharedNetwork& own) {
      return own->gives != FileOutput::label || job_.scores;
    };
    if (!job_.property && goes_on(network_) && std::ranges::all_of(others_, goes_on)) {
      if (!whole_) whole_ = reading_of(network_, Form::whole);
      if (whole_->network != network_ && !difference(certificate, *whole_->network)) return *whole_;
    }
    if (others_.empty() && !job_.property &&
        certificate.document().value("reading", nlohmann::json::object()).contains("networks"))
      found =
          fmt::format("it is about several networks; name the others with {}, or the query with {}",
                      option("other"), option("property"));
    throw Rejected(fmt::format("it is not about {}: {}", network_name(), *found));
  }

  std::string network_name() const {
    const auto name_of = [](const NetworkSource& source) {
      const auto* path = std::get_if<std::string>(&source);
      return path != nullptr ? printable(*path) : "the given network";
    };
    std::string names = name_of(job_.network.value());
    for (const NetworkSource& other : job_.others) names += " beside " + name_of(other);
    return names;
  }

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
  Inputs read_table_or_factors(const ReadOptions& options) {
    try {
      return read_inputs(file_.value(), std::nullopt, options);
    } catch (const InputError&) {
      return read_inputs(file_.value(), std::nullopt, logistic_reading(options, true));
    }
  }

  Tie network_tie(const Certificate& certificate, const Reading& reading) const {
    const std::string name = network_name();
    const std::vector<std::string>& given = job_.output_classes;
    require_same(
        name, class_order_difference(certificate, given.empty() ? network_->class_names : given));
    std::vector<std::string> notices = reading.notices;
    if (reading.network->input_box && difference(certificate, with_clipping(*reading.network))) {
      notices.emplace_back(
          "they are true of it for inputs within the ranges to which it clips them");
    }
    return tie_to(name, "network", notices);
  }

  Tie property_tie(const Certificate& certificate, const Reading* of_file,
                   PropertyForLean& for_lean) const {
    const auto* path = std::get_if<std::string>(&job_.property.value());
    const std::string name = path != nullptr ? printable(*path) : "the given property";
    if (!has_network(certificate) && !has_graph(certificate))
      require_same(name, "the certificate holds no network");
    const nlohmann::json reading =
        certificate.document().value("reading", nlohmann::json::object());
    for (const char* key : {"before", "clipped", "rounded", "networks"}) {
      if (of_file != nullptr || !reading.contains(key)) continue;
      throw InputError(
          fmt::format("the certificate's network is only a part of its file's, so {} needs {} too",
                      option("property"), option("network")));
    }
    const auto own = std::make_shared<const StoredGraph>(stored_graph(decode_graph(certificate)));
    const PosedProperty question = of_file != nullptr
                                       ? of_file->property.value()
                                       : posed(*job_.property, own, {false, job_.real});
    const StoredGraph& stored = *question.model;
    const PropertyVerdict verdict = verdict_on(certificate, question.restated, own->graph());
    require_same(name, verdict.difference);
    const std::optional<Precision> runs =
        float_runs(stored, verdict.precision, job_.scores).covered == verdict.precision
            ? verdict.precision
            : std::nullopt;
    if (question.is_typed) require_same(name, type_difference(question, verdict, runs));
    if (!verdict.holds && verdict.precision != runs)
      require_same(name, "its counterexample's run ends at the scores, and the property's goes on");
    for_lean = property_for_lean(*job_.property, question, job_.scores,
                                 !verdict.holds && !verdict.precision);
    std::string statement = fmt::format(
        "So the property of {} {}{}{}.", name, verdict.holds ? "holds" : "is violated",
        job_.scores && stored.gives != FileOutput::scores ? " for " + scores_phrase(stored) : "",
        !runs ? (verdict.precision || job_.real ? " in real arithmetic" : "")
        : verdict.holds
            ? fmt::format(" in real arithmetic and in every {} run", precision_name(*runs))
            : fmt::format(" by a {} run", precision_name(*runs)));
    if (!question.restated.notices.empty())
      statement += fmt::format(" As read here: {}.", fmt::join(question.restated.notices, "; "));
    return {statement, false};
  }

  /// A property that declares floats is settled only by what is true of their runs.
  std::optional<std::string> type_difference(const PosedProperty& question,
                                             const PropertyVerdict& verdict,
                                             std::optional<Precision> runs) const {
    const auto& found = verdict.counterexample;
    const bool settles = found ? (!runs || runs == question.precision) &&
                                     typed_witness(*question.network, question, job_.scores,
                                                   found->first, found->second)
                               : runs && runs <= question.precision;
    if (settles) return std::nullopt;
    return fmt::format(
        "the property is about {} runs, and the certificate is not; {} asks about real arithmetic",
        precision_name(question.precision.value()), option("precision", "real"));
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
    const ReadPoints& own = read(as_asked_, false);
    if (are_its_points(own, certificate)) return points_tie(certificate, name, own);
    if (!network_) return points_tie(certificate, name, as_regressed(certificate).value_or(own));
    // The file's outputs at a point are the network's at the clipped point.
    steps_.notices = own.notices;
    Inputs clipped = steps_.clipped(own.inputs, *network_);
    return points_tie(certificate, name, {std::move(clipped), std::exchange(steps_.notices, {})});
  }

  static bool are_its_points(const ReadPoints& own, const Certificate& certificate) {
    return !difference(certificate, own.inputs.points, !is_unlabelled(certificate));
  }

  std::optional<ReadPoints> as_regressed(const Certificate& certificate) {
    if (!file_) return std::nullopt;
    std::optional<Inputs> inputs = regressed_points(*file_, job_.data.value(), certificate,
                                                    !is_unlabelled(certificate), steps_);
    std::optional<ReadPoints> own;
    if (inputs) keep(own, std::move(*inputs));
    return own;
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
  Reading usual_;
  std::optional<Reading> for_runs_, whole_;
  std::vector<SharedNetwork> others_;
  std::optional<InputFile> file_;
  std::optional<ReadPoints> as_asked_;
  std::optional<ReadPoints> all_columns_;
};

Examined examine(const std::string& path, Subjects& subjects, const Steps& steps) {
  try {
    Examined found{path};
    const Certificate certificate =
        load_certificate(path == "-" ? "/dev/stdin" : path, &found.statements);
    PropertyForLean for_lean;
    found.ties = subjects.ties(certificate, for_lean);
    if (auto proved = steps.proved_in_lean(certificate, {for_lean.property, true})) {
      found.statements = std::move(*proved);
      if (!for_lean.property && !for_lean.notice.empty())
        found.ties.push_back({"Note: " + for_lean.notice + ".", false});
    }
    return found;
  } catch (const Rejected& error) {
    return {path, {}, {}, error.what()};
  }
}

}  // namespace

std::vector<Tie> ties_of(const Certificate& certificate, const CheckJob& job,
                         const Control& control) {
  Steps steps(control);
  PropertyForLean for_lean;
  return Subjects(job, steps).ties(certificate, for_lean);
}

CheckResult run_job(const CheckJob& job, const Control& control) {
  if (job.certificates.empty()) throw InputError("there is no certificate to check");
  Steps steps(control);
  Subjects subjects(job, steps);
  CheckResult result;
  result.checker = control.checker();
  for (const std::string& path : job.certificates) {
    control.budget.poll();
    const auto& rejection = result.examined.emplace_back(examine(path, subjects, steps)).rejection;
    result.expectations.push_back(
        {path, outcome_of(!rejection), rejection ? "REJECTED: " + *rejection : "VERIFIED"});
  }
  return result;
}

}  // namespace hullproof
