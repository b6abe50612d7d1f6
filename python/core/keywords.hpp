// Python's keyword arguments as the members of a job.
#pragma once

#include <pybind11/functional.h>

#include <algorithm>

#include "bindings.hpp"
#include "hullproof/jobs/export.hpp"
#include "hullproof/jobs/region_source.hpp"
#include "hullproof/testing/solvers/tested_program.hpp"

namespace hullproof::python {

class Keywords {
 public:
  explicit Keywords(const py::kwargs& given) : given_(given) {}

  /// Takes pairs of a keyword and a member. One that is not given, or None, keeps its default.
  void read(const char* keyword, auto& member, auto&... others) {
    const py::object value = given_.attr("pop")(keyword, py::none());
    try {
      if (!value.is_none()) load(value, member);
    } catch (const py::cast_error&) {
      throw py::type_error(fmt::format("{} cannot be {}", keyword, std::string(py::repr(value))));
    }
    if constexpr (sizeof...(others) > 0) read(others...);
  }

  /// For an enumeration, with the names of its values in order.
  template <class Kind>
  void choose(const char* keyword, Kind& member, const std::vector<std::string>& names) {
    const auto name = given_.attr("pop")(keyword).cast<std::string>();
    member = static_cast<Kind>(std::ranges::find(names, name) - names.begin());
  }

  void require_all_read() const {
    if (!given_.empty()) throw py::type_error("unknown options: " + std::string(py::repr(given_)));
  }

 private:
  template <class Plain>
  static void load(py::handle value, Plain& member) {
    member = value.cast<Plain>();
  }
  template <class Value>
  static void load(py::handle value, std::optional<Value>& member) {
    load(value, member.emplace());
  }
  /// The package gives a path for a source that may also be a value.
  template <class Value>
  static void load(py::handle path, std::variant<std::string, Value>& source) {
    source = path.cast<std::string>();
  }
  /// From a command, or from a function of a list of texts, which gives a text and whether it has
  /// failed. The job calls that from its own thread.
  static void load(py::handle value, TestedProgram& program) {
    if (py::isinstance<py::str>(value)) return load(value, program.emplace<std::string>());
    using Texts = const std::vector<std::string>&;
    program = [function =
                   value.cast<std::function<std::pair<std::string, bool>(Texts)>>()](Texts given) {
      const auto [text, has_failed] = function(given);
      return FunctionReply{text, has_failed};
    };
  }
  static void load(py::handle value, NetworkSource& source) { source = value.cast<HeldNetwork>(); }
  static void load(py::handle value, std::variant<std::string, Coordinates>& outputs) {
    outputs = value.cast<const Coordinates&>();
  }
  /// From the path of a file or the points, whether they have labels, and their divisor.
  static void load(py::handle value, DataSource& source) {
    const auto [origin, labelled, divisor] =
        value.cast<std::tuple<py::object, bool, std::optional<Rational>>>();
    source.reading.divide = divisor;
    if (py::isinstance<py::str>(origin)) return load(origin, source.origin);
    source.origin = Inputs{origin.cast<const Points&>(), labelled};
  }
  static void load(py::handle name, Precision& precision) {
    precision = precision_named(name.cast<std::string>());
  }
  static void load(py::handle ends, ValueRange& range) {
    std::tie(range.least, range.most) = ends.cast<std::pair<Rational, Rational>>();
  }
  template <class Value>
  static void load(py::handle name, std::pair<std::string, Value>& named) {
    named.first = name.cast<py::tuple>()[0].cast<std::string>();
    load(name.cast<py::tuple>()[1], named.second);
  }
  template <class Value>
  requires std::same_as<Value, NetworkSource> ||
      std::same_as<Value, ByColumn<ValueRange>::value_type>
  static void load(py::handle items, std::vector<Value>& values) {
    for (const py::handle item : items) load(item, values.emplace_back());
  }
  /// From the keywords `eps`, `range`, `norm` and `hulls`.
  static void load(py::handle keywords, Nearness& near) {
    Keywords given(py::kwargs(py::reinterpret_borrow<py::dict>(keywords).attr("copy")()));
    given.read("eps", near.eps, "range", near.range, "hulls", near.hulls);
    given.choose("norm", near.norm, {"inf", "2"});
  }
  /// From False, True, or the name of a precision.
  static void load(py::handle value, std::optional<ExportOptions>& onnx) {
    if (py::isinstance<py::str>(value)) return load(value, onnx.emplace().precision);
    if (value.cast<bool>()) onnx.emplace();
  }

  py::dict given_;
};

}  // namespace hullproof::python
