#include "headers/answer.hpp"

#include <cpp11/as.hpp>
#include <cpp11/list.hpp>
#include <cpp11/strings.hpp>

namespace hullproof::r {
namespace {

cpp11::sexp entries_to_r(const Document& list) {
  cpp11::writable::list entries(static_cast<R_xlen_t>(list.size()));
  R_xlen_t k = 0;
  for (const Document entry : list) SET_VECTOR_ELT(entries, k++, to_r(entry));
  return static_cast<SEXP>(entries);
}

cpp11::sexp fields_to_r(const Fields& fields) {
  std::vector<std::string> keys;
  std::vector<Document> values;
  for (const auto& [key, value] : fields) {
    keys.push_back(key);
    values.push_back(value);
  }
  const cpp11::sexp entries = entries_to_r(std::move(values));
  entries.names() = keys;
  return entries;
}

}  // namespace

cpp11::sexp to_r(const Document& document) {
  const Document::Value& value = document.value();
  if (std::holds_alternative<std::monostate>(value)) return R_NilValue;
  if (const auto* truth = std::get_if<bool>(&value)) return cpp11::as_sexp(*truth);
  if (const auto* count = std::get_if<std::int64_t>(&value))
    return cpp11::as_sexp(static_cast<double>(*count));
  if (const auto* fields = std::get_if<std::shared_ptr<const Fields>>(&value))
    return fields_to_r(**fields);
  if (std::holds_alternative<std::shared_ptr<const Document::List>>(value))
    return entries_to_r(document);
  return cpp11::as_sexp(document.text());
}

}  // namespace hullproof::r
