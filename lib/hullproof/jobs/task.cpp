#include "hullproof/jobs/task.hpp"

#include <array>

#include "hullproof/jobs/tasks.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"
#include "hullproof/run/thread_limit.hpp"

namespace hullproof {
namespace {

/// A task may wait in a queue, so its time limit is a time of day.
double time_of_day() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Json answer_to(const Json& task, const Budget& budget) try {
  constexpr std::array answerers = {answer_pairs, answer_neighbourhoods, answer_subtrees};
  budget.poll();
  return answerers.at(task.at("kind").get<std::size_t>())(task, budget);
} catch (const OutOfTime&) {
  return nullptr;
}

}  // namespace

std::vector<Json> dispatch(const Cluster& cluster, TaskKind kind, std::vector<Json> tasks,
                           const Budget& budget) {
  std::vector<std::string> messages;
  messages.reserve(tasks.size());
  for (Json& task : tasks) {
    task.update({{"release", HULLPROOF_VERSION}, {"kind", kind}, {"seed", budget.seed}});
    // The last tenth is for the answer's way back.
    if (budget.deadline) task["until"] = time_of_day() + 0.9 * budget.seconds_left();
    messages.push_back(message_of(std::exchange(task, {})));
  }
  const Cluster::Answers given = cluster.run(messages, budget);
  const Budget quiet = budget.quiet();
  std::vector<Json> answers(messages.size());
  parallel_for(answers.size(), [&](std::size_t k) {
    if (const std::optional<std::string>& answer = given.at(k)) {
      answers[k] = Json::from_cbor(*answer);
    } else if (!budget.exhausted()) {
      answers[k] = answer_to(Json::from_cbor(messages[k]), quiet);
    }
  });
  return answers;
}

std::string run_job(const TaskJob& job, const Control& control) {
  const Json task = Json::from_cbor(job.bytes, true, false);
  if (!task.is_object() || task.value("release", Json()) != HULLPROOF_VERSION)
    throw InputError("the task is not from this worker's hullproof, " HULLPROOF_VERSION);
  Budget budget = control.budget;
  budget.seed = task.at("seed");
  if (task.contains("until")) budget.limit_to(task["until"].get<double>() - time_of_day());
  Json answer;
  on_this_thread([&] { answer = answer_to(task, budget); });
  return message_of(answer);
}

}  // namespace hullproof
