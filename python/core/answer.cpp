// An answer as dictionaries, lists, ints and Fractions, and the certificate that goes with it.
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "bindings.hpp"
#include "hullproof/report/report.hpp"

namespace hullproof::python {
namespace {

class Conversion {
 public:
  py::object convert(const Document& document) {
    if (document.identity() == nullptr) return std::visit(*this, document.value());
    py::object& known = shared_[document.identity()];
    if (!known) known = std::visit(*this, document.value());
    return known;
  }

  py::object operator()(const auto& plain) { return py::cast(plain); }
  py::object operator()(const Rational& number) {
    return fraction_(number.get_num(), number.get_den());
  }
  py::object operator()(const Document::Fraction& number) { return (*this)(number.value); }
  py::object operator()(const std::shared_ptr<const Document::List>& list) {
    py::list entries(list->size);
    for (std::size_t k = 0; k < list->size; ++k) entries[k] = convert(list->entry(k));
    return entries;
  }
  py::object operator()(const std::shared_ptr<const Fields>& fields) {
    py::dict entries;
    for (const auto& [key, value] : *fields) {
      py::object& name = keys_[key];
      if (!name) name = py::str(key);
      entries[name] = convert(value);
    }
    return entries;
  }

 private:
  py::object fraction_ = py::module_::import("fractions").attr("Fraction");
  std::unordered_map<const void*, py::object> shared_;
  /// A long list would else hold a copy of each key for each entry.
  std::unordered_map<std::string, py::object> keys_;
};

py::object field_of(const Answer& answer, const std::string& key) {
  if (answer.products.contains(key)) return answer.products[key.c_str()];
  return Conversion().convert(answer.document[key]);
}

std::optional<std::array<std::string, 4>> figure_within(const Certificate& certificate,
                                                        const std::vector<std::string>& statements,
                                                        double seconds) try {
  Budget budget;
  budget.limit_to(seconds);
  const std::optional<Figure> figure = first_figure(certificate, statements, budget);
  if (!figure) return std::nullopt;
  return std::array{figure->name, figure->title, figure->caption, figure->svg};
} catch (const OutOfTime&) {
  return std::nullopt;
}

}  // namespace

void bind_answer(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  py::class_<Answer>(module, "Answer").def("__getitem__", field_of);
  py::class_<Certificate>(module, "Certificate")
      .def("save", &Certificate::save, unlocked)
      .def("is_unfinished", &Certificate::is_unfinished)
      .def("figure", figure_within, unlocked)
      .def(py::pickle(
          [](const Certificate& certificate) {
            std::string text;
            certificate.write([&](std::string_view piece) { text += piece; });
            return text;
          },
          [](const std::string& text) { return Certificate(nlohmann::json::parse(text)); }));
}

}  // namespace hullproof::python
