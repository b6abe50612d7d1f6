# Which rectifier layers make the classes linearly separable?

prove <- function(formula, data = NULL, theorem = NULL, orthogonal = FALSE, hulls = FALSE,
                  wide = FALSE, effort = 1, na.action = stats::na.omit, time_limit = NULL,
                  threads = NULL, seed = 0) {
  points <- points_of_formula(formula, data, na.action)
  options <- list(
    points = points, theorem = number_within(theorem, 1, 99, whole = TRUE),
    orthogonal = true_or_false(orthogonal), hulls = true_or_false(hulls),
    wide = true_or_false(wide), effort = number_within(effort, 0, 1000)
  )
  answer <- received(.Call(C_prove, c(options, limits(time_limit, threads, seed))), points)
  answer$hidden_units <- unlist(answer$hidden_units)
  answer$shared_points <- lapply(answer$shared_points, unlist)
  structure(answer, class = "hullproof_prove")
}

print.hullproof_prove <- function(x, ...) {
  paragraph(
    x$verdict,
    if (!is.null(x$theorem)) paste(", by Theorem", x$theorem),
    if (length(x$hidden_units) > 0) paste(", with hidden units", toString(x$hidden_units))
  )
  if (!is.null(x[["hulls"]])) {
    paragraph("Certified on the hulls of ", x$hulls$proved, " of ", x$hulls$parts, " parts")
  }
  for (statement in x$statements) paragraph(statement)
  print_verification(x)
}
