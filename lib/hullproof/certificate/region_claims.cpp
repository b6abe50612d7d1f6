#include "hullproof/certificate/region_claims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/encoding.hpp"

namespace hullproof {
namespace {

Json query_claim(const char* kind, Json claim, const std::vector<Case>& given,
                 std::optional<Precision> precision) {
  Json cases;
  Rows sizes;
  Rows strict;
  Vector bias;
  bool reads_inputs = false;
  for (const Case& one : given) {
    sizes.push_back(one.size());
    for (const Inequality& inequality : one) {
      if (inequality.strict) strict.push_back(bias.size());
      bias.push_back(inequality.bias);
      cases["outputs"].push_back(encode_terms(inequality.outputs));
      cases["inputs"].push_back(encode_terms(inequality.inputs));
      reads_inputs = reads_inputs || !inequality.inputs.empty();
    }
  }
  cases["sizes"] = encode_list(sizes);
  cases["bias"] = encode_row(bias);
  if (!reads_inputs) cases.erase("inputs");
  if (!strict.empty()) cases["strict"] = encode_list(strict);
  claim["kind"] = kind;
  claim["cases"] = std::move(cases);
  if (precision) claim["precision"] = precision_name(*precision);
  return claim;
}

Json encode_box(const Box& box) {
  return Json::array({encode_row(box.least), encode_row(box.most)});
}

Json encode_surroundings(const Surroundings& how) {
  Json fields = {{"norm", how.norm == Norm::max ? "inf" : "2"}};
  if (!how.scales.empty()) fields["scales"] = encode_row(how.scales);
  if (!how.range) return fields;
  const auto is_even = [](const Vector& ends) {
    return std::ranges::count(ends, ends[0]) == std::ssize(ends);
  };
  if (is_even(how.range->least) && is_even(how.range->most)) {
    fields["range"] = encode_row(Vector{how.range->least[0], how.range->most[0]});
  } else {
    fields["ranges"] = encode_box(*how.range);
  }
  return fields;
}

Json neighbourhood_claim(const char* kind, const Neighbourhoods& all,
                         std::optional<Precision> precision) {
  Json claim = encode_surroundings(all.how);
  claim.update(
      {{"kind", kind}, {"outputs", encode_list(Rows(all.outputs.begin(), all.outputs.end()))}});
  if (precision) claim["precision"] = precision_name(*precision);
  return claim;
}

Vector row_in(const Json& text, std::size_t length) {
  return decode_row(text.get_ref<const std::string&>(), length);
}

}  // namespace

Json encode_locus(const Locus& locus) {
  const auto* near = std::get_if<Vicinity>(&locus);
  if (near == nullptr) return {{"box", encode_box(std::get<Box>(locus))}};
  Json around = encode_surroundings(near->how);
  around.update({{"rows", encode_list(near->rows)}, {"radius", to_string(near->radius)}});
  return {{"around", std::move(around)}};
}

Json encode_point(const Locus& locus, const RegionPoint& point) {
  Json fields = encode_locus(locus);
  fields["input"] = encode_row(point.input);
  if (!fields.contains("around")) return fields;
  Json& around = fields["around"];
  around["near"] = {{"rows", around["rows"]}, {"weights", encode_row(point.hull_weights)}};
  around.erase("rows");
  return fields;
}

Surroundings decode_surroundings(const Json& fields, std::size_t inputs) {
  Surroundings how{fields.at("norm") == "2" ? Norm::euclidean : Norm::max};
  if (fields.contains("scales")) how.scales = row_in(fields["scales"], inputs);
  if (fields.contains("ranges"))
    how.range = {row_in(fields["ranges"].at(0), inputs), row_in(fields["ranges"].at(1), inputs)};
  if (fields.contains("range")) {
    const Vector ends = row_in(fields["range"], 2);
    how.range = {Vector(inputs, ends[0]), Vector(inputs, ends[1])};
  }
  return how;
}

Box decode_box(const Json& fields, std::size_t inputs, const std::optional<Points>& points) {
  if (fields.contains("box"))
    return {row_in(fields["box"].at(0), inputs), row_in(fields["box"].at(1), inputs)};
  const Json& around = fields.at("around");
  const Rows rows =
      decode_list((around.contains("near") ? around["near"] : around).value("rows", ""));
  return region_around(points.value().coordinates().select(rows),
                       decode_number(around.value("radius", "")),
                       decode_surroundings(around, inputs))
      .box;
}

Json region_claim(const Locus& locus, const std::vector<Case>& cases, const RegionProof& proof,
                  std::optional<Precision> precision) {
  Json claim = query_claim("region", encode_locus(locus), cases, precision);
  if (proof.grid) claim["grid"] = *proof.grid;
  claim["proof"] = proof.pieces;
  return claim;
}

Json counterexample_claim(const Locus& locus, const std::vector<Case>& cases,
                          const Witness& witness, std::optional<Precision> precision) {
  Json claim =
      query_claim("counterexample", encode_point(locus, {witness.input, witness.hull_weights}),
                  cases, witness.in_floats ? precision : std::nullopt);
  claim["case"] = witness.met_case;
  return claim;
}

Json region_claim(const Query& query, const RegionProof& proof,
                  std::optional<Precision> precision) {
  return region_claim(query.box, query.cases, proof, precision);
}

Json counterexample_claim(const Query& query, const Witness& witness,
                          std::optional<Precision> precision) {
  return counterexample_claim(query.box, query.cases, witness, precision);
}

std::vector<Case> decode_cases(const Json& claim, std::size_t inputs, std::size_t outputs) {
  std::vector<Case> all;
  const Json& cases = claim.at("cases");
  const Vector bias = row_in(cases.at("bias"), cases.at("outputs").size());
  const Rows strict = decode_list(cases.value("strict", ""));
  std::size_t i = 0;
  for (const std::size_t size : decode_list(cases.value("sizes", ""))) {
    for (Inequality& own : all.emplace_back(size)) {
      own.outputs = dense_unit(row_in(cases.at("outputs").at(i), outputs)).terms;
      if (cases.contains("inputs"))
        own.inputs = dense_unit(row_in(cases.at("inputs").at(i), inputs)).terms;
      own.bias = bias[i];
      own.strict = std::ranges::count(strict, i++) > 0;
    }
  }
  return all;
}

Query decode_query(const Json& claim, std::size_t inputs, std::size_t outputs) {
  return {decode_box(claim, inputs, std::nullopt), decode_cases(claim, inputs, outputs)};
}

RegionProof decode_proof(const Json& claim, const Json& entry) {
  RegionProof proof{{}, entry.at("proof").get<std::vector<std::string>>()};
  if (claim.contains("grid")) proof.grid = claim["grid"].get<int>();
  for (const std::string& piece : proof.pieces) {
    for (std::size_t k = 0; k < piece.size(); k = std::min(piece.find(' ', k), piece.size()) + 1)
      proof.branches += std::string_view("shvmf").find(piece[k]) != std::string_view::npos ? 1 : 0;
  }
  return proof;
}

bool is_about(const Json& claim, const Neighbourhoods& how) {
  const bool proves = claim.at("kind") == "robust";
  const Json own =
      neighbourhood_claim(proves ? "robust" : "broken", how,
                          proves || precision_of(claim) ? how.precision : std::nullopt);
  return std::ranges::all_of(
      std::array{"kind", "norm", "outputs", "range", "ranges", "scales", "precision"},
      [&](const char* key) { return claim.value(key, Json()) == own.value(key, Json()); });
}

std::optional<Precision> precision_of(const Json& claim) {
  if (!claim.contains("precision")) return std::nullopt;
  return precision_named(claim.value("precision", ""));
}

PropertyVerdict verdict_on(const Certificate& certificate, const Property& property,
                           const Graph& graph) {
  const std::vector<Query>& queries = property.queries;
  std::vector<Query> proved;
  std::set<std::optional<Precision>> precisions;
  for (const Json& claim : certificate.document().at("claims")) {
    const bool refutes = claim.at("kind") == "counterexample";
    if ((!refutes && claim.at("kind") != "region") || !claim.contains("box")) continue;
    Query query = decode_query(claim, graph.inputs(), graph.outputs());
    if (!refutes) {
      proved.push_back(std::move(query));
      precisions.insert(precision_of(claim));
    } else if (const auto met = std::ranges::find(queries, query); met != queries.end()) {
      const Witness witness{decode_row(claim.value("input", ""), graph.inputs()),
                            {},
                            claim.at("case"),
                            {},
                            claim.contains("precision")};
      return {false, {}, precision_of(claim), std::pair(met - queries.begin(), witness)};
    }
  }
  if (proved.empty())
    return {false, "the certificate has no proof, and no counterexample to this property"};
  for (std::size_t k = 0; k < queries.size(); ++k) {
    // Claims mostly stand in the property's order.
    if ((k < proved.size() && proved[k] == queries[k]) ||
        std::ranges::count(proved, queries[k]) > 0)
      continue;
    return {false, fmt::format("no claim has the box and the cases of its region {} of {}", k + 1,
                               queries.size())};
  }
  // A proof for float32 covers float64 too.
  return {true, {}, precisions.contains(std::nullopt) ? std::nullopt : *precisions.rbegin()};
}

void add_robust_claims(Certificate& certificate, const Neighbourhoods& how,
                       const std::vector<Around<RegionProof>>& proofs) {
  std::vector<const Around<RegionProof>*> sorted;
  sorted.reserve(proofs.size());
  for (const Around<RegionProof>& one : proofs) sorted.push_back(&one);
  const auto grid_of = [](const Around<RegionProof>* one) {
    return one->evidence.grid.value_or(-100);
  };
  std::ranges::stable_sort(sorted, {}, grid_of);
  for (auto next = sorted.begin(); next != sorted.end();) {
    const int grid = grid_of(*next);
    Json claim = neighbourhood_claim("robust", how, how.precision);
    if (grid >= 0) claim["grid"] = grid;
    for (; next != sorted.end() && grid_of(*next) <= grid + 8; ++next) {
      claim["regions"].push_back({{"rows", encode_list((*next)->rows)},
                                  {"radius", to_string((*next)->radius)},
                                  {"proof", (*next)->evidence.pieces}});
    }
    certificate.add(std::move(claim));
  }
}

void add_broken_claims(Certificate& certificate, const Neighbourhoods& how,
                       const std::vector<Around<Witness>>& witnesses) {
  // Points that are wrong as they stand get a statement of their own.
  for (const auto& [in_floats, moved] :
       {std::pair(false, false), {false, true}, {true, false}, {true, true}}) {
    Json claim = neighbourhood_claim("broken", how, in_floats ? how.precision : std::nullopt);
    for (const auto& [rows, radius, witness] : witnesses) {
      if (witness.in_floats != in_floats || (radius > 0) != moved) continue;
      const Json near = {{"rows", encode_list(rows)},
                         {"weights", encode_row(witness.hull_weights)}};
      claim["inputs"].push_back(
          {{"near", near}, {"radius", to_string(radius)}, {"input", encode_row(witness.input)}});
    }
    if (claim.contains("inputs")) certificate.add(std::move(claim));
  }
}

}  // namespace hullproof
