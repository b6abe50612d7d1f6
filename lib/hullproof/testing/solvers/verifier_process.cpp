#include "hullproof/testing/solvers/verifier_process.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/run/input_error.hpp"

namespace hullproof {

VerifierProcess::VerifierProcess(const TestedProgram& program, const Budget& budget) {
  if (const auto* function = std::get_if<TestedFunction>(&program)) {
    function_ = *function;
    return;
  }
  // In the order in which the competition gives them to a tool's run_instance.sh.
  const std::vector<std::string> placeholders = {"{network}", "{property}", "{result}",
                                                 "{seconds}"};
  std::string text = std::get<std::string>(program);
  const auto is_used = [&](const std::string& own) { return text.find(own) != std::string::npos; };
  if (std::ranges::none_of(placeholders, is_used))
    text += fmt::format(" {}", fmt::join(placeholders, " "));
  writes_file_ = is_used("{result}");
  command_.emplace(text, placeholders, budget);
}

VerifierAnswer VerifierProcess::answer(const std::string& network, const std::string& property,
                                       double seconds) const {
  using enum VerifierAnswer::Verdict;
  const std::string limit = fmt::format("{}", seconds);
  if (!command_) {
    const auto [text, has_failed] = function_({network, property, limit});
    return has_failed ? VerifierAnswer{broken, {}, text} : parse_result(text);
  }
  const std::string result = command_->scratch() / "result";
  std::filesystem::remove(result);
  // A verifier that keeps to its limit needs a moment more to start and to say so.
  const auto [failure, too_slow] =
      command_->run({network, property, result, limit}, 2, seconds + std::min(seconds, 10.0));
  if (too_slow) return {undecided, {}, failure.value()};
  // Some verifiers tell their verdict by their exit status too.
  VerifierAnswer found =
      read_result(writes_file_ ? result : command_->output().string(), !writes_file_);
  if (failure && found.verdict == broken) found.remark = *failure;
  return found;
}

VerifierAnswer read_result(const std::string& path, bool is_log) try {
  if (!std::filesystem::exists(path) || std::filesystem::is_empty(path))
    return {VerifierAnswer::Verdict::broken, {}, "wrote no result"};
  InputFile file(path);
  return is_log ? parse_log(file.text()) : parse_result(file.text());
} catch (const InputError& error) {
  return {
      VerifierAnswer::Verdict::broken, {}, std::string("its result is no text: ") + error.what()};
}

}  // namespace hullproof
