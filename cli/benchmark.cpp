// Each instance gets a process of its own, as in the competition. So one that is late can be ended,
// and one that is refused or fills the memory costs only its own answer.
#include "benchmark.hpp"

#include <fmt/ranges.h>
#include <sys/wait.h>

#include <filesystem>
#include <map>
#include <utility>

#include "files.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/output_file.hpp"
#include "hullproof/io/side_files.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/child_process.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/testing/solvers/instance_list.hpp"
#include "progress.hpp"
#include "results_table.hpp"

namespace hullproof::cli {
namespace {

namespace fs = std::filesystem;

/// It tells a changed file from the same one, and is no defence against a forger.
std::string digest_of(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

std::string digest_of_file(const std::string& path) try {
  return digest_of(InputFile(path).bytes());
} catch (const InputError&) {
  return "none";
}

/// With the external data to which an ONNX file refers, under the key "location".
std::string digest_of_network(const std::string& path) try {
  const InputFile file(path);
  std::string all = digest_of(file.bytes());
  if (file.bytes().find("location") == std::string_view::npos) return all;
  std::set<std::string> sides;
  const auto usual =
      std::exchange(on_side_file, [&](const std::string& own) { sides.insert(own); });
  const std::shared_ptr<void> restore(nullptr, [&](void*) { on_side_file = usual; });
  read_graph(path);
  for (const std::string& side : sides) all += digest_of_file(side);
  return all;
} catch (const InputError&) {
  return "none";
}

/// A benchmark's folder may have one folder for each version of VNN-LIB.
std::string benchmark_name(const std::string& list) {
  const fs::path folder = fs::canonical(fs::absolute(list).parent_path());
  const bool is_version = folder.filename() == "1.0" || folder.filename() == "2.0";
  return (is_version ? folder.parent_path() : folder).filename();
}

/// With full paths, and with the limit that applies.
std::vector<ListedInstance> instances_of(const Benchmark& benchmark) {
  InputFile file(benchmark.list);
  std::vector<ListedInstance> instances = read_instance_list(file);
  for (ListedInstance& one : instances) {
    for (NamedNetwork& own : one.networks)
      add_input(own.path = listed_file(benchmark.list, own.path));
    add_input(one.property = listed_file(benchmark.list, one.property));
    one.seconds = benchmark.seconds.value_or(one.seconds);
    one.counterexample = fs::path(benchmark.table).replace_filename(one.counterexample + ".gz");
  }
  return instances;
}

struct BenchmarkResult : Certified {
  std::vector<Document> rows;
  /// Of the rows that an earlier run has left.
  std::size_t resumed = 0;
};

class BenchmarkJob {
 public:
  BenchmarkJob(Benchmark benchmark, bool shows_rows)
      : benchmark_(std::move(benchmark)),
        instances_(instances_of(benchmark_)),
        shows_rows_(shows_rows) {
    std::set<std::string> taken;
    for (const ListedInstance& one : instances_) {
      if (taken.insert(one.counterexample).second) add_output("--result", one.counterexample);
      if (benchmark_.certificates) add_output("--certificates", certificate_of(one));
    }
  }

  friend BenchmarkResult run_job(const BenchmarkJob& job, const Control& control) {
    // A stop ends the instance at hand, and the rows so far are the answer.
    control.on_stage(Stage::checking);
    control.budget.progress("");
    ResultsTable table(job.benchmark_.table, job.keys(),
                       [&](std::size_t k, const std::string& verdict) {
                         return job.digest(job.instances_[k], verdict);
                       });
    BenchmarkResult result;
    for (std::size_t k = 0; k < job.instances_.size(); ++k) {
      const ListedInstance& one = job.instances_[k];
      if (table[k] && !table[k].value().verdict.starts_with("error")) {
        ++result.resumed;
      } else if (const std::optional<ResultRow> row = job.attempt(one, control.budget)) {
        table.set(k, *row);
        job.show(k, *row);
      }
      const auto [verdict, seconds] = table[k].value_or(ResultRow{"not run", "0"});
      result.rows.emplace_back(
          Fields{{"name", one.name}, {"verdict", verdict}, {"seconds", parse_number(seconds)}});
      const Outcome outcome = verdict.ends_with("sat")       ? Outcome::met
                              : verdict.starts_with("error") ? Outcome::failed
                                                             : Outcome::undecided;
      result.expectations.push_back({printable(one.name), outcome, verdict});
    }
    return result;
  }

 private:
  /// The competition's paths are those of the unpacked files.
  std::vector<RowKey> keys() const {
    const auto unpacked = [](const std::string& path) {
      return (path.ends_with(".gz") ? fs::path(path).replace_extension() : fs::path(path))
          .lexically_normal()
          .string();
    };
    const std::string name = benchmark_name(benchmark_.list);
    std::vector<RowKey> all;
    for (ListedInstance one : instances_) {
      for (NamedNetwork& own : one.networks) own.path = unpacked(own.path);
      all.push_back({name, networks_field(one.networks), unpacked(one.property)});
    }
    return all;
  }

  std::string certificate_of(const ListedInstance& one) const {
    return fs::path(benchmark_.certificates.value()) / (one.name + ".json.gz");
  }

  /// Each file is read once, the first time that it is asked about.
  std::string digest_of_inputs(const ListedInstance& one) const {
    const auto once = [&](const std::string& path, auto digest_at) {
      const auto [place, is_new] = inputs_.try_emplace(path);
      return is_new ? place->second = digest_at(path) : place->second;
    };
    std::string all = once(one.property, digest_of_file);
    for (const auto& [name, path] : one.networks) all += name + once(path, digest_of_network);
    return all;
  }

  std::string digest(const ListedInstance& one, const std::string& verdict) const {
    std::string all = fmt::format("{} {} {} {}", HULLPROOF_VERSION, verdict,
                                  fmt::join(benchmark_.question, " "), digest_of_inputs(one));
    if (verdict == "timeout") all += std::to_string(one.seconds);
    if (verdict == "sat") all += digest_of_file(one.counterexample);
    if (benchmark_.certificates && verdict.ends_with("sat"))
      all += digest_of_file(certificate_of(one));
    return digest_of(all);
  }

  std::vector<std::string> command_for(const ListedInstance& one) const {
    std::vector<std::string> words = {fs::read_symlink("/proc/self/exe"), "verify", one.property,
                                      fmt::format("--timeout={}", one.seconds)};
    if (!one.networks[0].name.empty()) words.push_back("--network=" + networks_field(one.networks));
    for (const auto& [name, path] : one.networks) {
      if (name.empty()) words.push_back("--network==" + path);
    }
    if (benchmark_.certificates) {
      fs::create_directories(*benchmark_.certificates);
      words.push_back("--output=" + certificate_of(one));
    }
    words.insert(words.end(), benchmark_.question.begin(), benchmark_.question.end());
    words.insert(words.end(), benchmark_.effort.begin(), benchmark_.effort.end());
    return words;
  }

  /// Nothing if the whole run is stopped. The verdicts are those that the scorer knows.
  std::optional<ResultRow> attempt(const ListedInstance& one, const Budget& whole) const {
    if (whole.exhausted()) return std::nullopt;
    // The inputs' digests are of the files as the instance finds them.
    digest_of_inputs(one);
    const auto start = Budget::Clock::now();
    const Budget own = whole.within(one.seconds);
    ProgramOutput output{0, "timed-out"};
    try {
      output = output_of(
          command_for(one), [](const auto&) {}, [&] { own.poll(); });
    } catch (const OutOfTime&) {
      if (whole.exhausted()) return std::nullopt;
    }
    const std::chrono::duration<double> time = Budget::Clock::now() - start;
    std::string_view values = output.text;
    std::string verdict(take_line(values));
    if (verdict == "timed-out") verdict = "timeout";
    if (const int status = output.status; status != 0)
      verdict = fmt::format("error_exit_code_{}",
                            WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    verdict == "sat" ? write_file(one.counterexample, values)
                     : void(fs::remove(one.counterexample));
    return ResultRow{verdict, fmt::format("{:.3f}", time.count())};
  }

  void show(std::size_t k, const ResultRow& row) const {
    if (!shows_rows_) return;
    clear_progress();
    fmt::print("{}/{} {}: {}, in {} s\n", k + 1, instances_.size(), printable(instances_[k].name),
               row.verdict, row.seconds);
    std::fflush(stdout);
  }

  Benchmark benchmark_;
  std::vector<ListedInstance> instances_;
  bool shows_rows_;
  /// The digests of the input files, by their paths.
  mutable std::map<std::string, std::string> inputs_;
};

}  // namespace

std::string list_of_benchmark(const std::string& path) {
  if (fs::is_directory(path)) {
    for (const char* name : {"instances.csv", "expected.csv"}) {
      if (!fs::exists(fs::path(path) / name)) continue;
      add_input(fs::path(path) / name);
      return fs::path(path) / name;
    }
    throw InputError(printable(path) +
                     " holds no instances.csv; if it has a folder for each version of VNN-LIB, "
                     "name one of those");
  }
  if (InputFile file(path); !names_a_property(path) && lists_instances(file)) return path;
  throw InputError("verify takes a network and a property, or a benchmark's instances.csv; " +
                   printable(path) + " alone is neither");
}

Exit run_benchmark(Benchmark benchmark, Run& run) {
  const std::string table = benchmark.table;
  const BenchmarkResult result = run(BenchmarkJob(std::move(benchmark), !run.has_json()));
  Fields answer = {{"instances", each(result.rows)}, {"resumed", result.resumed}};
  const auto count = [&](std::string_view word) {
    return std::ranges::count_if(
        result.expectations, [&](const Expectation& own) { return own.detail.starts_with(word); });
  };
  for (const char* word : {"unsat", "sat", "timeout", "unknown", "error"})
    answer[word] = count(word);
  answer["not_run"] = count("not run");
  const Exit status = run.finish(result, answer, [&](const Document& found, Text& text) {
    if (result.resumed > 0) text.line("{} from an earlier run", counted(result.resumed, "result"));
    text.line("{}: {} unsat, {} sat, {} timeout, {} unknown, {} error",
              counted(result.rows.size(), "instance"), found["unsat"], found["sat"],
              found["timeout"], found["unknown"], found["error"]);
    if (count("unsat") + count("sat") > 0) text.line("each sat and unsat is VERIFIED");
    if (std::cmp_less(count("not run"), result.rows.size()))
      text.line("the results are in {}", printable(table));
    if (count("not run") > 0)
      text.verdict(Outcome::undecided, fmt::format("stopped with {} left; the same command goes on",
                                                   counted(count("not run"), "instance")));
  });
  return status == Exit::failed ? Exit::bad_input : status;
}

}  // namespace hullproof::cli
