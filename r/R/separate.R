# Which classes can a hyperplane separate?

with_named_weights <- function(hyperplane, columns) {
  list(weights = stats::setNames(unlist(hyperplane$weights), columns), bias = hyperplane$bias)
}

separate <- function(formula, data = NULL, one_vs_rest = FALSE, margin = FALSE, errors = FALSE,
                     na.action = stats::na.omit, time_limit = NULL, threads = NULL) {
  points <- points_of_formula(formula, data, na.action)
  options <- list(
    points = points, one_vs_rest = true_or_false(one_vs_rest), margin = true_or_false(margin),
    errors = true_or_false(errors)
  )
  answer <- received(.Call(C_separate, c(options, limits(time_limit, threads))), points)
  answer$results <- lapply(answer$results, function(result) {
    if (!is.null(result$hyperplane)) {
      result$hyperplane <- with_named_weights(result$hyperplane, points$columns)
    }
    if (!is.null(result$errors$hyperplane)) {
      result$errors$hyperplane <- with_named_weights(result$errors$hyperplane, points$columns)
    }
    result
  })
  structure(answer, class = "hullproof_separate")
}

as.data.frame.hullproof_separate <- function(x, ...) {
  table <- data.frame(
    first = field(x$results, "first"),
    second = field(x$results, "second"),
    verdict = field(x$results, "verdict")
  )
  table$second[is.na(table$second)] <- "the rest"
  for (measure in c("margin_squared", "errors")) {
    for (bound in c("lower", "upper")) {
      values <- field(x$results, measure, bound)
      if (all(is.na(values))) next
      table[[paste0(measure, "_", bound)]] <- if (measure == "errors") as.integer(values) else values
    }
  }
  table
}

print.hullproof_separate <- function(x, ...) {
  cat(sprintf("%d points, %d dimensions, %d classes\n", x$points, x$dimensions, x$classes))
  print(as.data.frame(x), row.names = FALSE, right = FALSE)
  print_verification(x)
}
