#include "hullproof/testing/solvers/solver_process.hpp"

#include <fmt/format.h>

#include "hullproof/io/output_file.hpp"
#include "hullproof/io/points/table_writer.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/testing/solvers/answer_text.hpp"

namespace hullproof {

SolverProcess::SolverProcess(const TestedProgram& program, double seconds, Precision precision,
                             Budget budget)
    : seconds_(seconds), precision_(precision), budget_(std::move(budget)) {
  if (const auto* text = std::get_if<std::string>(&program)) {
    command_.emplace(text->find("{}") == std::string::npos ? *text + " {}" : *text,
                     std::vector<std::string>{"{}"}, budget_);
  } else {
    function_ = std::get<TestedFunction>(program);
  }
}

FunctionReply SolverProcess::reply(const Points& points,
                                   const std::optional<std::string>& path) const {
  budget_.poll();
  if (!command_) return function_({csv_text(points)});
  const std::string file = path.value_or(command_->scratch() / "instance.csv");
  if (!path) write_file(file, csv_text(points));
  if (const auto failure = command_->run({file}, 1, seconds_).failure) return {*failure, true};
  return {last_line_of(command_->output())};
}

SolverAnswer SolverProcess::solve(const Points& points,
                                  const std::optional<std::string>& path) const {
  const auto [text, has_failed] = reply(points, path);
  if (has_failed) return {SolverAnswer::Verdict::broken, {}, text};
  try {
    return parse_answer(text, precision_);
  } catch (const InputError& error) {
    const char* source = command_ ? "its last line" : "what it returns";
    return {SolverAnswer::Verdict::broken,
            {},
            fmt::format("{} is no answer: {}", source, error.what())};
  }
}

}  // namespace hullproof
