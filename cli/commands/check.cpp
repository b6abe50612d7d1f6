#include <fmt/format.h>

#include <memory>

#include "data_options.hpp"
#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/certificate/subject.hpp"
#include "junit_option.hpp"
#include "run_options.hpp"

namespace hullproof::cli {
namespace {

class CheckCommand {
 public:
  void declare(Command& command) {
    command.arguments("CERT", paths_, "Certificates, plain or gzipped");
    command.option("--data FILE", data_path_, "Also prove that the points are those of FILE");
    command.option("--network FILE", network_path_, "Also prove that the network is that of FILE");
    data_.declare_options(command);
    command.flag("--json", printer_.json, "Print the answer as JSON");
    junit_.declare(command);
  }

  Exit run() {
    if (network_path_) network_ = read_network(*network_path_);
    Answer answer;
    std::vector<Expectation> expectations;
    for (const std::string& path : paths_) {
      std::vector<std::string> statements;
      const std::optional<std::string> rejection = examine(path, statements);
      const std::string verdict = rejection ? "REJECTED: " + *rejection : "VERIFIED";
      if (paths_.size() == 1) {
        for (const std::string& statement : statements) answer.line(statement);
      }
      answer.line(paths_.size() == 1 ? verdict : fmt::format("{}: {}", path, verdict));
      answer.fields["certificates"].push_back(
          {{"file", path},
           {"verified", !rejection},
           {"statements", statements},
           {"rejection", rejection ? nlohmann::json(*rejection) : nlohmann::json()}});
      expectations.push_back({path, outcome_of(!rejection), verdict});
    }
    const Exit status = junit_.conclude("check", expectations);
    if (paths_.size() > 1) answer.line(status == Exit::answered ? "VERIFIED" : "REJECTED");
    printer_.print(answer);
    return status;
  }

 private:
  std::optional<std::string> examine(const std::string& path, std::vector<std::string>& proved) {
    try {
      const Certificate certificate = load_certificate(path, &proved);
      if (network_) {
        require_same("network", *network_path_, difference(certificate, network_->network), proved);
      }
      if (data_path_) require_same("points", *data_path_, data_difference(certificate), proved);
      return std::nullopt;
    } catch (const Rejected& error) {
      proved.clear();
      return error.what();
    }
  }

  static void require_same(const char* part, const std::string& path,
                           const std::optional<std::string>& found,
                           std::vector<std::string>& proved) {
    if (found) throw Rejected(fmt::format("it is not about {}: {}", path, *found));
    proved.push_back(fmt::format("{} holds the same {}", path, part));
  }

  /// Only points without labels, as `eval` certifies them, stand for a file without labels.
  std::optional<std::string> data_difference(const Certificate& certificate) {
    if (!has_points(certificate)) return "the certificate holds no points";
    const nlohmann::json& points = certificate.document().at("points");
    const bool unlabelled = points.at("classes") == nlohmann::json::array({""});
    const ReadOptions options = data_.read_options();
    if (!inputs_ && network_) inputs_ = read_inputs_for(*network_, *data_path_, options);
    if (!inputs_ && unlabelled)
      inputs_ = read_inputs(*data_path_, points.at("dimensions"), options);
    if (!inputs_) inputs_ = {read_points(*data_path_, options), true};
    return difference(certificate, inputs_->points, !unlabelled);
  }

  std::vector<std::string> paths_;
  std::optional<std::string> data_path_;
  std::optional<std::string> network_path_;
  DataOptions data_;
  RunOptions printer_;
  JunitOption junit_;
  std::optional<StoredNetwork> network_;
  std::optional<Inputs> inputs_;
};

const Registration check_registration("check", "Verify certificates", [](Command& command) {
  const auto check = std::make_shared<CheckCommand>();
  check->declare(command);
  command.action([check] { return check->run(); });
});

}  // namespace
}  // namespace hullproof::cli
