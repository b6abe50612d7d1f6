#include "hullproof/testing/solvers/solver_process.hpp"

#include "hullproof/io/output_file.hpp"
#include "hullproof/io/points/table_writer.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/testing/solvers/answer_text.hpp"

namespace hullproof {

SolverProcess::SolverProcess(const std::string& command, double seconds, Precision precision,
                             Budget budget)
    : command_(command.find("{}") == std::string::npos ? command + " {}" : command, {"{}"},
               std::move(budget)),
      seconds_(seconds),
      precision_(precision) {}

SolverAnswer SolverProcess::solve(const std::string& path) const {
  const auto broken = [](std::string remark) {
    return SolverAnswer{SolverAnswer::Verdict::broken, {}, std::move(remark)};
  };
  if (const auto failure = command_.run({path}, seconds_).failure) return broken(*failure);
  try {
    return parse_answer(last_line_of(command_.output()), precision_);
  } catch (const InputError& error) {
    return broken(std::string("its last line is no answer: ") + error.what());
  }
}

SolverAnswer SolverProcess::solve(const Points& points) const {
  const std::string path = command_.scratch() / "instance.csv";
  write_file(path, csv_text(points));
  return solve(path);
}

}  // namespace hullproof
