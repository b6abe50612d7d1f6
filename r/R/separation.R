# Separation in a binomial regression, as a fitting method for glm.

# With these, a row's probability runs from 0 to 1 as its linear predictor runs over all numbers.
# So the estimates diverge for the same data.
separating_links <- c("logit", "probit", "cloglog", "cauchit")

require_binomial <- function(family) {
  if (!family$family %in% c("binomial", "quasibinomial") || !family$link %in% separating_links) {
    refuse("the family must be binomial, with one of the links ", toString(separating_links),
           "; it is ", family$family, " with ", family$link)
  }
}

# The forms of a response that binomial() takes. Only whether a count is 0 matters.
outcome_counts <- function(y) {
  if (is.factor(y)) y <- y != levels(y)[1]
  if (!is.numeric(y) && !is.logical(y) || NCOL(y) > 2) {
    refuse("the response must be a factor, numbers from 0 to 1, or cbind(successes, failures)")
  }
  if (NCOL(y) == 2) return(cbind(successes = y[, 1], failures = y[, 2]))
  if (any(y < 0 | y > 1, na.rm = TRUE)) refuse("the values of the response must be from 0 to 1")
  cbind(successes = as.double(y), failures = 1 - as.double(y))
}

# The library needs both outcomes. A success at x has the likelihood's limits of a failure at -x,
# so where only one outcome occurs, one of its rows is to be turned round. This gives it, or none.
row_to_mirror <- function(counts) {
  weighted <- if ("weights" %in% colnames(counts)) counts[, "weights"] > 0 else TRUE
  occurs <- counts[, 1:2, drop = FALSE] > 0 & weighted
  is_valid <- all(is.finite(counts) & counts >= 0)
  if (!is_valid || sum(colSums(occurs) > 0) != 1) return(integer())
  if (sum(occurs) == 1) refuse("at least two observations are needed")
  which.max(rowSums(occurs))
}

separation <- function(x, y, weights = NULL, start = NULL, etastart = NULL, mustart = NULL,
                       offset = NULL, family = stats::binomial(), control = list(),
                       intercept = TRUE, singular.ok = TRUE) {
  require_binomial(family)
  x <- as.matrix(x)
  if (NROW(y) != nrow(x) || !length(weights) %in% c(0, nrow(x))) {
    refuse("x, y and weights must have the same number of rows")
  }
  if (!all(is.finite(offset))) refuse("the offset must be finite")
  counts <- cbind(outcome_counts(y), weights = weights)
  terms <- colnames(x, do.NULL = FALSE, prefix = "x")
  # An answer names its terms, and R allows one name for two columns.
  keys <- colnames(x) <- make.unique(terms)
  mirrored <- row_to_mirror(counts)
  x[mirrored, ] <- -x[mirrored, ]
  counts[mirrored, 1:2] <- counts[mirrored, 2:1]
  # glm fits the model without the columns that are aliased but for rounding, so ask about that one.
  rounded <- character()
  repeat {
    kept <- x[, setdiff(keys, rounded), drop = FALSE]
    points <- points_of(kept, character(nrow(x)), counts = counts)
    answer <- received(.Call(C_logistic, c(list(points = points), do.call(limits, control))))
    if (length(answer$nearly_aliased) == 0) break
    rounded <- c(rounded, field(answer$nearly_aliased, "name"))
  }
  answer$notices <- c(answer$notices, sprintf(
    "%s is a combination of earlier terms but for rounding, and is left out as by glm", rounded
  ))
  if (length(mirrored) > 0) {
    answer$notices <- c(answer$notices, paste(
      "only one outcome occurs, so the certificate has the first observation negated, with the",
      "other outcome; the same estimates diverge"
    ))
  }
  estimates <- field(answer$coefficients, "estimate")
  estimates <- estimates[match(keys, field(answer$coefficients, "name"))]
  estimates[keys %in% rounded] <- "aliased"
  if (!singular.ok && "aliased" %in% estimates) refuse("singular fit encountered")
  if (any(!is.na(field(answer$coefficients, "sign_undecided")))) {
    answer$notices <- c(answer$notices, "the time limit left some signs undecided")
  }
  values <- c(finite = 0, "+inf" = Inf, "-inf" = -Inf, infinite = Inf, aliased = NA)
  fit <- list(
    outcome = answer$verdict != "overlap",
    verdict = answer$verdict,
    coefficients = stats::setNames(values[estimates], terms),
    estimates = stats::setNames(estimates, terms),
    perfectly_predicted =
      rownames(x, do.NULL = FALSE, prefix = "")[unlist(answer$perfectly_predicted)],
    rows = answer$rows,
    family = family,
    # glm reads these two.
    converged = TRUE,
    class = "hullproof_separation"
  )
  structure(c(fit, answer[c("statements", "notices", "certificate")]), class = fit$class)
}

summary.hullproof_separation <- function(object, ...) {
  data.frame(coefficient = names(object$estimates), estimate = unname(object$estimates))
}

print.hullproof_separation <- function(x, ...) {
  if (x$outcome) {
    cat(x$verdict, "separation: some estimates diverge\n")
    paragraph("Predicted perfectly: ", length(x$perfectly_predicted), " of ", x$rows, " rows (",
              some(x$perfectly_predicted), ")")
  } else {
    cat("overlap: there is no separation, and the maximum likelihood estimates exist\n")
  }
  print(noquote(x$estimates))
  if ("infinite" %in% x$estimates) cat("infinite: it diverges, and no sign is proved\n")
  if (!is.null(x$na.action)) paragraph("Note: ", stats::naprint(x$na.action))
  print_verification(x)
}
