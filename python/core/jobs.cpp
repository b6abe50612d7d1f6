// Each job as a function of the limits and of keyword arguments, which returns its answer.
#include "hullproof/answers/answers.hpp"
#include "hullproof/jobs/task.hpp"
#include "keywords.hpp"

namespace hullproof::python {
namespace {

HeldNetwork held(const Network& network, std::vector<std::string> class_names = {}) {
  return std::make_shared<StoredGraph>(stored_graph(network, std::move(class_names)));
}

// The network that a job has built, or null.
HeldNetwork built(const Proof& proof, const Points& points) {
  if (!proof.network) return nullptr;
  return held(*proof.network, proof.images ? std::vector<std::string>() : points.class_names());
}
HeldNetwork built(const ProveJob& /*job*/, const ProveResult& result) {
  if (!result.cascade) return built(result.proof, result.points);
  return held(result.cascade->network, result.points.class_names());
}
HeldNetwork built(const TreeJob& /*job*/, const TreeResult& result) {
  return built(result.proof, result.points);
}
HeldNetwork built(const OrthogonalizeJob& /*job*/, const OrthogonalizeResult& result) {
  return held(result.cascade.network, result.points.class_names());
}
HeldNetwork built(const RepairJob& job, const RepairResult& result) {
  return held(result.repair.network, std::get<SharedNetwork>(job.network)->class_names);
}
HeldNetwork built(const IndicatorJob& /*job*/, const IndicatorResult& result) {
  const auto* network = std::get_if<Network>(&result.indicator);
  return network != nullptr ? held(*network) : nullptr;
}
HeldNetwork built(const TruthTableJob& /*job*/, const TruthTableResult& result) {
  return held(result.circuit.network);
}
HeldNetwork built(const HuntJob& /*job*/, const HuntResult& result) {
  const std::optional<Specimen>& found = result.found.counterexample;
  return found && found->network ? held(*found->network) : nullptr;
}

template <class Job, class Result>
py::dict products_of(const Job& job, Result& result) {
  py::dict products;
  if constexpr (std::derived_from<Result, Certified>) {
    products["certificate"] = std::move(result.certificate);
    products["statements"] = result.statements;
  }
  if constexpr (requires { built(job, result); }) products["network"] = built(job, result);
  if constexpr (requires { result.onnx; }) {
    if (result.onnx) products["onnx"] = py::bytes(result.onnx->bytes);
  }
  if constexpr (requires { result.files; }) {
    py::dict files;
    for (const auto& [name, bytes] : result.files) files[py::str(name)] = py::bytes(bytes);
    products["files"] = files;
  }
  return products;
}

template <class Job>
void bind_job(py::module_& module, const char* name, void (*fill)(Keywords&, Job&)) {
  using Result = decltype(run_job(Job()));
  module.def(name, [fill](const Limits& limits, const py::kwargs& options) {
    auto job = Job();
    Keywords given(options);
    fill(given, job);
    given.require_all_read();
    std::shared_ptr<Result> result;
    run(limits, [&](const Control& own) { result = std::make_shared<Result>(run_job(job, own)); });
    Document document = answer_of(job, *result);
    return Answer{result, std::move(document), products_of(job, *result)};
  });
}

void bind_jobs_on_points(py::module_& jobs) {
  bind_job<SeparateJob>(jobs, "separate", [](Keywords& given, SeparateJob& job) {
    given.read("data", job.data, "classes", job.classes, "one_vs_rest", job.one_vs_rest);
    given.read("margin", job.margin, "errors", job.errors);
  });
  bind_job<LogisticJob>(jobs, "logistic", [](Keywords& given, LogisticJob& job) {
    given.read("data", job.data, "intercept", job.intercept);
    given.read("baseline", job.baseline, "order", job.order);
  });
  bind_job<DecomposeJob>(jobs, "decompose", [](Keywords& given, DecomposeJob& job) {
    given.read("data", job.data, "effort", job.effort);
    given.choose("aim", job.aim, {"few_parts", "sequential", "minimal"});
  });
  bind_job<ProveJob>(jobs, "prove", [](Keywords& given, ProveJob& job) {
    given.read("data", job.data, "theorem", job.options.theorem, "effort", job.options.effort);
    given.read("one_layer", job.one_layer, "orthogonal", job.orthogonal, "hulls", job.hulls);
    given.read("wide", job.wide, "radius", job.radius, "test", job.test, "onnx", job.onnx);
  });
  bind_job<IndicatorJob>(jobs, "indicator", [](Keywords& given, IndicatorJob& job) {
    given.read("data", job.data, "inside", job.inside);
    given.choose("shape", job.shape, {"half_space", "polytope", "memoriser"});
  });
  bind_job<TreeJob>(jobs, "tree",
                    [](Keywords& given, TreeJob& job) { given.read("data", job.data); });
}

void bind_jobs_on_networks(py::module_& jobs) {
  bind_job<EvalJob>(jobs, "evaluate", [](Keywords& given, EvalJob& job) {
    given.read("network", job.network, "data", job.data, "certify", job.certify);
    given.read("scores", job.scores, "output_classes", job.output_classes);
  });
  bind_job<CompareJob>(jobs, "compare", [](Keywords& given, CompareJob& job) {
    given.read("network", job.network, "data", job.data, "outputs", job.outputs);
    given.read("precision", job.precision, "probabilities", job.probabilities, "ulps", job.ulps);
  });
  bind_job<ProbeJob>(jobs, "probe", [](Keywords& given, ProbeJob& job) {
    given.read("network", job.network, "data", job.data, "margin", job.margin, "errors", job.errors,
               "near", job.near);
  });
  bind_job<DistancesJob>(jobs, "distances", [](Keywords& given, DistancesJob& job) {
    given.read("network", job.network, "data", job.data, "depth", job.depth, "margin", job.margin);
  });
  bind_job<AuditJob>(jobs, "audit", [](Keywords& given, AuditJob& job) {
    given.read("network", job.network, "data", job.data);
    given.read("scores", job.scores, "output_classes", job.output_classes);
  });
  bind_job<OrthogonalizeJob>(jobs, "orthogonalize", [](Keywords& given, OrthogonalizeJob& job) {
    given.read("network", job.network, "data", job.data);
    given.read("onnx", job.onnx, "output_classes", job.output_classes);
  });
  bind_job<RepairJob>(jobs, "repair", [](Keywords& given, RepairJob& job) {
    given.read("network", job.network, "tolerance", job.tolerance, "onnx", job.onnx);
  });
  bind_job<RayJob>(jobs, "ray",
                   [](Keywords& given, RayJob& job) { given.read("network", job.network); });
  bind_job<AdversarialJob>(jobs, "adversarial", [](Keywords& given, AdversarialJob& job) {
    given.read("network", job.network, "data", job.data, "range", job.range);
  });
}

void read_region(Keywords& given, auto& job) {
  given.read("network", job.network, "scores", job.scores);
  given.read("box", job.region.box, "data", job.region.data, "near", job.region.near);
}

void bind_jobs_on_regions(py::module_& jobs) {
  bind_job<VerifyJob>(jobs, "verify", [](Keywords& given, VerifyJob& job) {
    given.read("network", job.network, "property", job.property, "others", job.others);
    given.read("precision", job.precision, "real", job.real, "scores", job.scores);
    given.read("ulps", job.ulps, "resume", job.resume);
  });
  bind_job<RobustJob>(jobs, "robust", [](Keywords& given, RobustJob& job) {
    Nearness near;
    given.read("network", job.network, "data", job.data, "near", near, "tolerance", job.tolerance);
    given.read("radius", job.radius, "precision", job.precision, "resume", job.resume);
    given.read("scores", job.scores, "output_classes", job.output_classes, "ulps", job.ulps);
    job.take(near);
  });
  bind_job<RangeJob>(jobs, "output_range", [](Keywords& given, RangeJob& job) {
    read_region(given, job);
    given.read("gap", job.gap);
  });
  bind_job<LocalAuditJob>(jobs, "audit_region", [](Keywords& given, LocalAuditJob& job) {
    read_region(given, job);
    given.read("layer", job.layer, "gap", job.gap, "max_lipschitz", job.max_lipschitz);
    given.choose("measure", job.measure, {"inf", "2"});
  });
  bind_job<EquivalentJob>(jobs, "equivalent", [](Keywords& given, EquivalentJob& job) {
    read_region(given, job);
    given.read("other", job.other, "tolerance", job.tolerance, "same_class", job.same_class);
  });
  bind_job<MonotoneJob>(jobs, "monotone", [](Keywords& given, MonotoneJob& job) {
    read_region(given, job);
    given.read("input", job.input, "output", job.output, "decreasing", job.decreasing);
  });
}

void read_table_options(Keywords& given, ReadOptions& own) {
  given.read("label", own.label, "labels", own.labels_file, "no_labels", own.unlabelled);
  given.read("ignore", own.ignore, "categorical", own.categorical, "as_", own.as);
  given.read("drop_incomplete", own.drop_incomplete, "first_index", own.first_index);
  given.read("header", own.header, "comments", own.comments, "decimal", own.decimal);
  given.read("weights", own.weights, "successes", own.successes, "failures", own.failures);
}

void bind_other_jobs(py::module_& jobs) {
  bind_job<TruthTableJob>(jobs, "truth_table", [](Keywords& given, TruthTableJob& job) {
    given.read("digits", job.digits);
  });
  bind_job<HuntJob>(jobs, "hunt", [](Keywords& given, HuntJob& job) {
    given.read("conjecture", job.conjecture);
    given.read("samples", job.options.samples, "exhaustive", job.options.exhaustive);
  });
  const auto fill_suite = [](Keywords& given, auto& job) {
    given.read("precision", job.precision, "count", job.count);
  };
  bind_job<SuiteJob>(jobs, "solver_suite", fill_suite);
  bind_job<VerifierSuiteJob>(jobs, "verifier_suite", fill_suite);
  bind_job<JudgeJob>(jobs, "solver_judge", [](Keywords& given, JudgeJob& job) {
    given.read("folder", job.folder, "answers", job.answers, "solver", job.solver);
    given.read("precision", job.precision, "seconds", job.solver_seconds, "shrink", job.shrink);
  });
  bind_job<VerifierJudgeJob>(jobs, "verifier_judge", [](Keywords& given, VerifierJudgeJob& job) {
    given.read("folder", job.folder, "answers", job.answers, "solver", job.verifier);
    given.read("precision", job.precision, "seconds", job.verifier_seconds);
  });
  bind_job<CheckJob>(jobs, "check", [](Keywords& given, CheckJob& job) {
    given.read("certificates", job.certificates, "data", job.data, "network", job.network);
    given.read("property", job.property, "scores", job.scores, "real", job.real);
    given.read("output_classes", job.output_classes, "ulps", job.ulps, "others", job.others);
    if (job.data) read_table_options(given, job.data->reading);
  });
  bind_job<ReportJob>(jobs, "report", [](Keywords& given, ReportJob& job) {
    given.read("certificate", job.certificate, "title", job.title);
    given.read("slice", job.slice, "image", job.image);
  });
}

}  // namespace

void bind_jobs(py::module_& module) {
  py::module_ jobs = module.def_submodule("jobs");
  bind_jobs_on_points(jobs);
  bind_jobs_on_networks(jobs);
  bind_jobs_on_regions(jobs);
  bind_other_jobs(jobs);
  py::class_<LeanChecker>(module, "LeanChecker").def(py::init<std::string>());
  module.def("holds_properties", holds_properties);
  module.def("run_task", [](std::string task) {
    std::string answer;
    run({}, [&](const Control& control) { answer = run_job(TaskJob{std::move(task)}, control); });
    return py::bytes(answer);
  });
}

}  // namespace hullproof::python
