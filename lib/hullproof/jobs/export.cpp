#include "hullproof/jobs/export.hpp"

#include "hullproof/certificate/float_claims.hpp"
#include "hullproof/formats/onnx_writer.hpp"
#include "hullproof/rounding/float_safety.hpp"

namespace hullproof {

std::optional<Exported> exported(const Network& network, const Points* classified,
                                 const std::optional<ExportOptions>& options,
                                 Certificate& certificate) {
  if (!options) return std::nullopt;
  std::optional<PrecisionChoice> choice =
      options->precision ? choose_precision(network, classified, {*options->precision})
                         : choose_precision(network, classified);
  if (!choice) return std::nullopt;
  const bool named = choice->unsafe && classified != nullptr;
  if (named) add_float_classification(certificate, *classified, choice->precision, *choice->unsafe);
  return Exported{choice->precision,
                  onnx_bytes(network, choice->precision,
                             named ? classified->class_names() : std::vector<std::string>()),
                  std::move(choice->unsafe)};
}

}  // namespace hullproof
