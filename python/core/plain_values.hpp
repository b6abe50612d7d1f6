// The library's values as the tuples and dictionaries that the Python package reads, and back.
#pragma once

#include "hullproof/hulls/class_evidence.hpp"
#include "hullproof/io/networks/class_outputs.hpp"
#include "hullproof/jobs/export.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/paper/cascade/proof.hpp"
#include "numbers.hpp"

namespace hullproof::python {

namespace py = pybind11;

using HeldNetwork = std::shared_ptr<StoredGraph>;
/// The path of a file or the points, whether they have labels, and their divisor.
using PlainData =
    std::tuple<std::variant<std::string, const Points*>, bool, std::optional<Rational>>;
using PlainRange = std::optional<std::pair<Rational, Rational>>;

DataSource source_of(const PlainData& data);
std::optional<ValueRange> value_range(const PlainRange& range);
/// From the name of a precision, or "" for the default one.
std::optional<ExportOptions> export_options(const std::optional<std::string>& precision);

HeldNetwork held(Network network, std::vector<std::string> class_names = {});
py::bytes state_of(const StoredGraph& stored);
StoredGraph network_of_state(const std::string& bytes);

/// The fields of the Python class Certified. Takes the certificate.
py::dict certified_fields(Certified& result);
py::object plain(const std::optional<Exported>& onnx);
py::dict plain(const Points& points, const ClassOutputs& matching);

/// For each side its rows, the numerators of their weights, and the denominator. Here and below,
/// classes go by name, and rows are those of the caller's table.
py::tuple plain(const Points& points, const Combination& first, const Combination& second);
py::dict plain(const Points& points, const Finding& finding,
               const std::optional<ErrorBounds>& errors);
py::list plain(const Points& points, const std::vector<Finding>& findings,
               const std::vector<std::optional<ErrorBounds>>& errors = {});
void add_structure(const Structure& structure, py::dict& fields);
void add_proof(Proof proof, const Points& points, py::dict& fields);

}  // namespace hullproof::python
