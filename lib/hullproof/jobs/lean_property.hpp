// Whether the Lean checker can tie a certificate to a property's file (docs/lean.md).
#pragma once

#include "hullproof/jobs/property_source.hpp"

namespace hullproof {

struct PropertyForLean {
  /// Nothing if it cannot.
  std::optional<LeanProperty> property;
  /// Says which of the two it is, and why not.
  std::string notice;
};

/// For a certificate that settles the property. `has_real_witness` says that it does so by a
/// counterexample in real arithmetic.
PropertyForLean property_for_lean(const PropertySource& source, const PosedProperty& question,
                                  bool scores, bool has_real_witness);

}  // namespace hullproof
