// FLINT's parser of polynomials reads each side, so the arithmetic stays exact.
#include "hullproof/testing/hunt/condition.hpp"

#include <flint/fmpq_mpoly.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "hullproof/exact/flint_thread.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

class FlintPolynomial {
 public:
  explicit FlintPolynomial(std::size_t variables) {
    free_flint_cache_with_thread();
    fmpq_mpoly_ctx_init(context_, std::max<slong>(1, variables), ORD_LEX);
    fmpq_mpoly_init(polynomial_, context_);
    fmpq_init(coefficient_);
  }
  FlintPolynomial(const FlintPolynomial&) = delete;
  FlintPolynomial& operator=(const FlintPolynomial&) = delete;
  ~FlintPolynomial() {
    fmpq_clear(coefficient_);
    fmpq_mpoly_clear(polynomial_, context_);
    fmpq_mpoly_ctx_clear(context_);
  }

  bool parse(const std::string& text, const std::vector<std::string>& names) {
    std::vector<const char*> variables(names.size() + 1, "_");
    for (std::size_t k = 0; k < names.size(); ++k) variables[k] = names[k].c_str();
    return fmpq_mpoly_set_str_pretty(polynomial_, text.c_str(), variables.data(), context_) == 0;
  }
  slong terms() { return fmpq_mpoly_length(polynomial_, context_); }
  std::size_t power(slong term, slong variable) {
    return fmpq_mpoly_get_term_var_exp_ui(polynomial_, term, variable, context_);
  }
  Rational coefficient(slong term) {
    Rational value;
    fmpq_mpoly_get_term_coeff_fmpq(coefficient_, polynomial_, term, context_);
    fmpq_get_mpq(value.get_mpq_t(), coefficient_);
    return value;
  }

 private:
  fmpq_mpoly_ctx_t context_;
  fmpq_mpoly_t polynomial_;
  fmpq_t coefficient_;
};

std::vector<std::string> names_in(const std::string& text) {
  constexpr const char* name_characters = "abcdefghijklmnopqrstuvwxyz_0123456789";
  std::vector<std::string> names;
  for (std::size_t at = 0;
       (at = text.find_first_of(name_characters, at, 27)) != std::string::npos;) {
    const std::string name = text.substr(at, std::strspn(&text[at], name_characters));
    if (std::ranges::count(names, name) == 0) names.push_back(name);
    at += name.size();
  }
  return names;
}

std::size_t quantity_named(const std::string& name) {
  std::vector<std::string_view> known;
  for (const Quantity& quantity : quantities()) {
    if (quantity.name == name) return known.size();
    known.emplace_back(quantity.name);
  }
  throw InputError(fmt::format("there is no quantity '{}'; the quantities are {}", name,
                               fmt::join(known, ", ")));
}

/// The parser would read a^b^c as (a^b)^c, so each such tower is worked out from its top.
std::string without_towers(std::string text) {
  constexpr const char* digits = "0123456789";
  for (std::size_t at = text.size();
       at > 0 && (at = text.rfind('^', at - 1)) != std::string::npos;) {
    const std::size_t second = at + 1 + std::strspn(&text[at + 1], digits);
    const std::size_t next = second + std::strspn(&text[second], " \t");
    const std::size_t length = text[next] == '^' ? std::strspn(&text[next + 1], digits) : 0;
    if (second == at + 1 || length == 0) continue;
    const double power = std::pow(std::strtol(&text[at + 1], nullptr, 10),
                                  std::strtol(&text[next + 1], nullptr, 10));
    text.replace(at + 1, next + length - at, fmt::to_string(std::min(power, 9.0)));
  }
  return text;
}

/// The parser multiplies everything out, and ends the process on a division by 0.
void require_small(const std::string& text) {
  long product = 1;
  for (std::size_t at = 0; (at = text.find('^', at)) != std::string::npos && product <= 8;) {
    const long exponent = std::strtol(&text[++at], nullptr, 10);
    product *= exponent < 1 ? 9 : std::min(exponent, 9L);
  }
  if (product > 8)
    throw InputError("exponents must be positive whole numbers whose product is at most 8");
  for (std::size_t at = 0; (at = text.find('/', at)) != std::string::npos;) {
    if (std::strtol(&text[++at], nullptr, 10) == 0)
      throw InputError("a divisor must be a number other than 0");
  }
  if (text.size() > 200) throw InputError("a condition has at most 200 characters");
}

}  // namespace

Condition::Condition(std::string text) : text_(std::move(text)) {
  try {
    std::string plain = text_;
    for (char& character : plain) character = std::tolower(static_cast<unsigned char>(character));
    plain = without_towers(plain);
    require_small(plain);
    const std::vector<std::string> names = names_in(plain);
    for (const std::string& name : names) used_.push_back(quantity_named(name));
    const std::size_t at = std::min(plain.find_first_of("<>=!"), plain.size());
    relation_ = plain.substr(at, std::strspn(&plain[at], "<>=!"));
    add_side(plain.substr(0, at), 1, names);
    if (relation_.empty()) {
      relation_ = "!=";
    } else if (std::set<std::string>{"<", "<=", "=", "==", "!=", ">=", ">"}.contains(relation_)) {
      add_side(plain.substr(at + relation_.size()), -1, names);
    } else {
      throw InputError(fmt::format("'{}' is none of <, <=, ==, !=, >= and >", relation_));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("in '{}': {}", text_, error.what()));
  }
}

void Condition::add_side(const std::string& side, int sign, const std::vector<std::string>& names) {
  FlintPolynomial polynomial(names.size());
  if (!polynomial.parse(side, names)) {
    throw InputError(fmt::format(
        "cannot read '{}'. A condition has one comparison; each side has quantities, whole "
        "numbers, + - * ^ and brackets, and divides by numbers only: write 1/2 for 0.5",
        side));
  }
  for (slong term = 0; term < polynomial.terms(); ++term) {
    Monomial monomial{sign * polynomial.coefficient(term), {}};
    for (std::size_t k = 0; k < names.size(); ++k) {
      const std::size_t power = polynomial.power(term, k);
      if (power > 1 && !quantities()[used_[k]].exact) {
        throw InputError(fmt::format(
            "{} is known only within bounds, and cannot be raised to a power", names[k]));
      }
      monomial.factors.insert(monomial.factors.end(), power, k);
    }
    difference_.push_back(std::move(monomial));
  }
}

Rational Condition::difference_at(const Vector& values) const {
  Rational sum = 0;
  for (const Monomial& monomial : difference_) {
    Rational product = monomial.coefficient;
    for (const std::size_t factor : monomial.factors) product *= values[factor];
    sum += product;
  }
  return sum;
}

std::optional<bool> Condition::holds(Specimen& specimen, const Budget& budget) const {
  // The difference is affine in each enclosed quantity, so its extremes lie at the corners.
  std::vector<Vector> corners(1);
  for (const std::size_t quantity : used_) {
    const std::optional<Enclosure>& value = value_of(quantity, specimen, budget);
    if (!value) return std::nullopt;
    for (std::size_t k = corners.size(); k-- > 0;) {
      if (value->lower != value->upper)
        corners.emplace_back(Vector(corners[k])).push_back(value->upper);
      corners[k].push_back(value->lower);
    }
  }
  std::set<int> signs;
  for (const Vector& corner : corners) signs.insert(sgn(difference_at(corner)));
  std::set<bool> answers;
  for (int sign = *signs.begin(); sign <= *signs.rbegin(); ++sign) {
    const char symbol = sign < 0 ? '<' : sign > 0 ? '>' : '=';
    answers.insert(relation_ == "!=" ? sign != 0 : relation_.find(symbol) != std::string::npos);
  }
  return answers.size() == 1 ? std::optional(*answers.begin()) : std::nullopt;
}

}  // namespace hullproof
