#include "hullproof/certificate/lean_checker.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "hullproof/io/names.hpp"
#include "hullproof/run/child_process.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {

LeanChecker::LeanChecker(const std::string& folder) {
  const char* named = std::getenv("HULLPROOF_LEAN");
  program_ = named != nullptr && *named != '\0' ? named : folder + "/hullproof-check-lean";
  if (std::filesystem::is_regular_file(program_) && access(program_.c_str(), X_OK) == 0) return;
  throw InputError(
      fmt::format("{} needs the program {}, which is not there. `make lean` builds it, and the "
                  "variable HULLPROOF_LEAN may give its path",
                  option("checker", "lean"), printable(program_)));
}

std::vector<std::string> LeanChecker::check(const Certificate& certificate,
                                            const LeanRequest& request,
                                            const std::function<void()>& poll) const {
  std::vector<std::string> command = {program_, "/dev/stdin", "--threads",
                                      std::to_string(std::min<std::size_t>(thread_limit(), 4096))};
  if (!request.is_foreign) command.emplace_back("--no-limits");
  if (const std::optional<LeanProperty>& property = request.property) {
    command.insert(command.end(), {"--property", property->path});
    if (property->scores) command.emplace_back("--scores");
    if (property->real) command.insert(command.end(), {"--precision", "real"});
  }
  const auto [status, text] = output_of(
      command, [&](const auto& sink) { certificate.write(sink); }, poll);

  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(std::move(line));
  const std::string verdict = lines.empty() ? "" : lines.back();
  if (status == 0 && verdict == "VERIFIED") {
    lines.pop_back();
    return lines;
  }
  if (const std::string_view no = "REJECTED: "; verdict.starts_with(no))
    throw Rejected("hullproof-check-lean: " + verdict.substr(no.size()));
  throw InputError(fmt::format("{} gave no verdict: it {} {}", printable(program_),
                               WIFSIGNALED(status) ? "died of signal" : "exited with",
                               WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)));
}

}  // namespace hullproof
