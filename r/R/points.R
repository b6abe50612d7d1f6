# R's matrices and formulas as the library's points. src/points.cpp reads the list.

require_finite <- function(values, rows) {
  bad <- which(!is.finite(values), arr.ind = TRUE)
  if (length(bad) == 0) return()
  refuse("row ", rows[bad[1, 1]], ": ", colnames(values)[bad[1, 2]], " is ", values[bad][1],
         ", and not a finite number")
}

# `lines` numbers the rows in answers. `counts` may have the columns weights, successes and failures.
points_of <- function(x, labels, lines = seq_len(nrow(x)), counts = NULL) {
  if (nrow(x) == 0) refuse("there are no rows")
  if (ncol(x) == 0) refuse("the model has no terms")
  rows <- enc2utf8(rownames(x, do.NULL = FALSE, prefix = ""))
  colnames(x) <- colnames(x, do.NULL = FALSE, prefix = "x")
  require_finite(cbind(x, counts), rows)
  if (anyNA(labels)) refuse("row ", rows[is.na(labels)][1], ": the label is missing")
  labels <- factor(labels)
  points <- list(
    x = as.double(x), columns = enc2utf8(colnames(x)), rows = rows, lines = lines,
    labels = as.integer(labels) - 1L, classes = enc2utf8(levels(labels))
  )
  for (name in colnames(counts)) points[[name]] <- as.double(counts[, name])
  points
}

# Each level of a factor has a coordinate, so that no distance depends on a choice of contrasts.
points_of_formula <- function(formula, data, na.action) {
  if (!inherits(formula, "formula") || length(formula) != 3) {
    refuse("give a formula with the labels on its left, such as Species ~ .")
  }
  frame <- stats::model.frame(formula, data, na.action = na.action, drop.unused.levels = TRUE)
  if (nrow(frame) == 0) refuse("there are no rows that are complete")
  labels <- stats::model.response(frame)
  if (NCOL(labels) != 1) refuse("the left of the formula must be one column of labels")
  indicators <- lapply(
    Filter(function(column) is.factor(column) || is.character(column), frame[-1]),
    function(column) stats::contrasts(factor(column), contrasts = FALSE)
  )
  x <- stats::model.matrix(stats::terms(frame), frame, if (length(indicators) > 0) indicators)
  omitted <- attr(frame, "na.action")
  lines <- setdiff(seq_len(nrow(frame) + length(omitted)), omitted)
  points <- points_of(x[, attr(x, "assign") != 0, drop = FALSE], labels, lines)
  points$notices <- if (length(omitted) > 0) stats::naprint(omitted)
  points
}
