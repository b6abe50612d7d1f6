// A client of release 0.1.0. It builds against that release too, and is only ever added to.
// Aggregates are filled by position and taken apart by structured bindings, which a new member in
// the wrong place would break.
#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>
#include <hullproof/certificate/subject.hpp>
#include <hullproof/hullproof.hpp>
#include <hullproof/model/dense_layer.hpp>
#include <hullproof_check/check.hpp>
#include <nlohmann/json.hpp>
#include <random>

using namespace hullproof;

namespace {

const Points xor_points({{0, 0}, {1, 1}, {0, 1}, {1, 0}}, {"even", "even", "odd", "odd"});
const Points line_points({{0}, {1}, {4}}, {"a", "a", "b"});

/// |x| and 1.
Network absolute() {
  Network network;
  append_layer(network, dense_layer({{1}, {-1}}, {0, 0}, activation_named("relu")));
  append_layer(network, {2, {{{{0, 1}, {1, 1}}, 0}, dense_unit({0, 0}, 1)}, Activation::linear, 0});
  return network;
}

struct ScratchFile {
  const std::string path = std::filesystem::temp_directory_path() /
                           ("hullproof-" + std::to_string(std::random_device()()));
  ~ScratchFile() { std::filesystem::remove(path); }
};

TEST_CASE("a released client separates classes") {
  const Budget budget{std::nullopt, [] { return false; }, [](const std::string&) {}, 7};
  const auto findings = separate_classes(line_points, {Question{0, 1}}, true, budget);
  const auto& [question, separation, found] = findings.at(0);
  const auto& [weights, bias] = std::get<Hyperplane>(separation);
  const auto& [lower, upper, normal, near, far] = found.value();
  CHECK((weights[0] + bias > 0 && lower == 9 && upper == 9));
  CHECK(point_of(line_points.coordinates(), near) == Vector{1});
  CHECK(certify(line_points, findings).check().size() == 3);
  const auto [first, second] =
      std::get<Overlap>(separate(xor_points.coordinates(), {0, 1}, {2, 3}));
  CHECK(point_of(xor_points.coordinates(), second) == Vector(2, fraction(1, 2)));
  CHECK(questions_about(xor_points, {"odd"}, true).size() == 1);
  CHECK_THROWS_AS(xor_points.class_index("none"), InputError);
}

TEST_CASE("a released client decomposes and proves") {
  const FewestParts fewest = decompose_minimally(xor_points, 1, Budget());
  const auto& [structure, bounds, lower_bound, stopped] = fewest;
  const auto& [shared, findings, category, convex, decomposition] = structure;
  CHECK((lower_bound == 3 && category == Category::convexly_separable));
  CHECK(certify(xor_points, fewest).has_claims());
  CHECK(decompose_sequentially(xor_points, {1, 0}).verdict() == std::string("decomposed"));
  CHECK(decompose(xor_points).decomposition.value().parts.size() == 3);

  Proof proof = prove(xor_points, ProofOptions{2, 1.0});
  const auto& [verdict, theorem, own_structure, network, images] = proof;
  CHECK((verdict == Proof::Verdict::separated && theorem == 2));
  const OrthogonalCascade cascade = orthogonalize(proof, xor_points).value();
  const auto& [orthogonal, bits, distances] = cascade;
  CHECK((bits == 24 && cascade.lower_bound() == fraction(1, 2)));
  CHECK_NOTHROW(certify(xor_points, cascade).check());
  CHECK(prove_with_one_layer(xor_points).network.value().hidden_units().size() == 1);
}

TEST_CASE("a released client builds the essay's networks") {
  const Circuit circuit = truth_table("0110");
  const auto& [table, network] = circuit;
  CHECK(evaluate(network, Vector{1, 0}) == Vector{1});
  CHECK_NOTHROW(certify(circuit).check());
  for (const auto build : {half_space, polytope, memoriser}) {
    CHECK_NOTHROW(certify(line_points, 1, build(line_points, 1, {})).check());
  }
  const auto [origin, direction, ahead, growth] = confident_ray(absolute()).value();
  CHECK((ahead == 0 && growth > 0));
  const AdversarialPair pair = adversarial_pair(absolute(), line_points.coordinates()).value();
  CHECK_NOTHROW(certify(absolute(), line_points, pair).check());
}

TEST_CASE("a released client audits, measures and compares a network") {
  const Network network = absolute();
  const Audit audit = audit_network(network, Box{{-5}, {5}});
  const auto& [layers, hidden_layers, tuned, steepest] = audit;
  const auto& [two_sided, penalty, rank, spectrum, distance, collision] = layers[0];
  CHECK((two_sided && penalty == 0 && audit.is_lipschitz(2) == true));
  Certificate certificate = certify(network, audit);
  certificate.set_points(line_points);
  const Coordinates outputs = evaluate(network, line_points.coordinates());
  add_radii(certificate, certified_radii(outputs, audit.lipschitz_squared_upper().value()));
  add_depth_findings(certificate, line_points, separate_by_depth(network, line_points));
  const Distances distances = measure_distances(network, 1, line_points, true);
  const auto& [depth, extremes, margins] = distances;
  const auto& [rows, smallest, largest] = extremes.value();
  CHECK((depth == 1 && largest.ratio == 1));
  add_distances(certificate, line_points, distances);
  CHECK_NOTHROW(certificate.check());
  CHECK_NOTHROW(certify_values(network, line_points, outputs).check());

  const Coordinates given(std::vector<Vector>{{0, 1}, {1, 1}, {5, 1}});
  const auto [outside, worst, changed, unbounded] =
      compare_outputs(plain_program(network), line_points.coordinates(), given, Precision::float32);
  const auto& [row, output, value, exact, bound] = outside.at(0);
  CHECK((row == 2 && value == 5 && exact == 4));
}

TEST_CASE("a released client reads and writes files") {
  const ScratchFile data;
  const ScratchFile model;
  const ScratchFile saved;
  std::ofstream(data.path) << "x;kind\n0;a\n1;a\n?;a\n4;b\n";
  std::ofstream(model.path) << onnx_bytes(absolute(), Precision::float32, {"far", "near"});
  int warnings = 0;
  const ReadOptions options{
      "kind", std::nullopt, {}, true, Precision::float64, true, ".", [&](const std::string&) {
        ++warnings;
      }};
  const Points points = read_points(data.path, options);
  CHECK((warnings == 1 && points.line(2) == 5));
  const StoredNetwork stored = read_network(model.path, Reading::with_program);
  const auto& [network, names, box, notices, program] = stored;
  const auto [inputs, labelled] = read_inputs_for(stored, data.path, options);
  CHECK((labelled && names.at(1) == "near" && program.has_value()));

  certify_values(network, inputs, evaluate(network, inputs.coordinates())).save(saved.path);
  const auto [statements, rejection] = hullproof_check::check_file(saved.path);
  CHECK_FALSE(rejection);
  const Certificate loaded = load_certificate(saved.path);
  CHECK(loaded.document().at("version") == 1);
  CHECK((decode_network(loaded) == network && decode_points(loaded).size() == 3));
  CHECK_FALSE((difference(loaded, line_points) || difference(loaded, absolute())));
  CHECK(difference(loaded, xor_points));
  const auto [html, figures] = report(loaded, ReportOptions{"A title", {}});
  const auto& [name, title, caption, svg] = figures.at(0);
  CHECK((name == "hulls" && html.find("A title") != std::string::npos));
}

TEST_CASE("a released client hunts") {
  const Family family{{1, 1}, {3, 3}, {2, 2}, grid_values(0, 2, 1), std::nullopt};
  const auto [size, exhaustive, tried, relevant, open, stopped, counterexample] =
      hunt(Conjecture{family, {}, Condition("separable")}, HuntOptions{100, true});
  CHECK_NOTHROW(certify(counterexample.value()).check());
}

}  // namespace
