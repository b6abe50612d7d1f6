#include "hullproof/jobs/export.hpp"

#include "hullproof/certificate/float_claims.hpp"
#include "hullproof/floats/float_safety.hpp"
#include "hullproof/io/networks/onnx_writer.hpp"

namespace hullproof {

std::optional<Exported> exported(const Network& network, const Points* classified,
                                 const std::optional<ExportOptions>& options,
                                 Certificate& certificate, const Budget& budget) {
  if (!options) return std::nullopt;
  // The checker takes twice as long for each point.
  const Budget own = budget.share(1.0 / 3);
  std::vector candidates = {Precision::float32, Precision::float64};
  if (options->precision) candidates = {*options->precision};
  std::optional<PrecisionChoice> choice = choose_precision(network, classified, candidates, own);
  if (!choice) return std::nullopt;
  const bool named = choice->unsafe && classified != nullptr;
  if (named) add_float_classification(certificate, *classified, choice->precision, *choice->unsafe);
  const bool is_whole = !named || choice->unsafe->empty() || !own.exhausted();
  return Exported{choice->precision,
                  onnx_bytes(network, choice->precision,
                             named ? classified->class_names() : std::vector<std::string>()),
                  std::move(choice->unsafe), is_whole};
}

}  // namespace hullproof
