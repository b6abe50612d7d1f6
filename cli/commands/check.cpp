#include "hullproof/io/names.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

/// Of several certificates, only the verdicts are shown, and the ties that are not plain.
void describe_certificates(const Document& answer, Text& text) {
  const bool alone = answer["certificates"].size() == 1;
  bool all_verified = true;
  for (const Document found : answer["certificates"]) {
    const std::string prefix = alone ? "" : printable(found["file"].text()) + ": ";
    for (const Document statement : found[alone ? "statements" : "caveats"])
      text.line("{}{}", prefix, statement);
    text.line(
        "{}{}", prefix,
        found["verified"] ? verified_words(answer) : "REJECTED: " + found["rejection"].text());
    all_verified = all_verified && found["verified"];
  }
  if (!alone) text.line("{}", all_verified ? verified_words(answer) : "REJECTED");
}

struct CheckCommand {
  CheckJob job;
  OptionalData data;
  Run run;

  void declare(Command& command) {
    command
        .arguments("CERT", job.certificates, "Certificates, plain or gzipped; - is standard input")
        .reads();
    command.option("--network FILE", job.network, "Also prove that the network is that of FILE")
        .reads();
    declare_other_networks(command, job.others,
                           "The files of its further networks, if it is about several");
    command
        .option("--property FILE", job.property, "Also prove that it settles this VNN-LIB property")
        .reads();
    declare_network_reading(command, job);
    data.declare(command, "--data FILE", "Also prove that the points are those of FILE");
    declare_counts(command, data.reading);
    command.flag("--no-labels", data.reading.unlabelled,
                 "Every column of that file is a coordinate");
    run.declare_json(command);
    run.declare_junit(command);
    run.declare_threads(command);
    run.declare_checker(command);
  }

  Exit operator()() {
    job.data = data.source();
    return run.conclude(job, describe_certificates);
  }
};

const Registration check_command("check", "Verify certificates", declare<CheckCommand>);

}  // namespace
}  // namespace hullproof::cli
