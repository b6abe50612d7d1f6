// GMP numbers as Python's int and Fraction. Hexadecimal text has no limit on its length in Python.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "hullproof/exact/number.hpp"

namespace pybind11::detail {

template <>
struct type_caster<hullproof::Integer> {
  PYBIND11_TYPE_CASTER(hullproof::Integer, const_name("int"));

  bool load(handle source, bool) {
    if (!isinstance<int_>(source)) return false;
    return value.set_str(source.attr("__format__")("x").cast<std::string>(), 16) == 0;
  }
  static handle cast(const hullproof::Integer& source, return_value_policy, handle) {
    return PyLong_FromString(source.get_str(16).c_str(), nullptr, 16);
  }
};

template <>
struct type_caster<hullproof::Rational> {
  PYBIND11_TYPE_CASTER(hullproof::Rational, const_name("Fraction"));

  bool load(handle source, bool) {
    if (!hasattr(source, "denominator")) return false;
    value = hullproof::fraction(source.attr("numerator").cast<hullproof::Integer>(),
                                source.attr("denominator").cast<hullproof::Integer>());
    return true;
  }
  static handle cast(const hullproof::Rational& source, return_value_policy, handle) {
    return module_::import("fractions")
        .attr("Fraction")(source.get_num(), source.get_den())
        .release();
  }
};

}  // namespace pybind11::detail
