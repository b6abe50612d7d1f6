# Running a job of the library, and what all its answers have.

refuse <- function(...) stop(..., call. = FALSE)

# NULL stands for the default.
number_within <- function(value, least, most, whole = FALSE, name = deparse(substitute(value))) {
  if (is.null(value)) return(NULL)
  fits <- is.numeric(value) && length(value) == 1 && isTRUE(value >= least && value <= most)
  if (!fits || (whole && value != round(value))) {
    refuse(name, " must be a ", if (whole) "whole ", "number from ", least, " to ", most)
  }
  as.double(value)
}

true_or_false <- function(value, name = deparse(substitute(value))) {
  if (!isTRUE(value) && !isFALSE(value)) refuse(name, " must be TRUE or FALSE")
  value
}

limits <- function(time_limit = NULL, threads = NULL, seed = NULL) {
  list(
    time_limit = number_within(time_limit, 0, 1e9),
    threads = number_within(threads, 1, 1024, whole = TRUE),
    seed = number_within(seed, 0, .Machine$integer.max, whole = TRUE)
  )
}

# The library's remarks on the inputs become warnings. The notices of the points come first.
received <- function(answer, points = NULL) {
  for (remark in answer$remarks) warning(remark, call. = FALSE)
  answer$remarks <- NULL
  answer$statements <- as.character(answer$statements)
  answer$notices <- as.character(c(points$notices, answer$notices))
  answer
}

# One text for each of an answer's entries, or NA where the entry lacks it.
field <- function(entries, ...) {
  vapply(entries, function(entry) {
    for (key in c(...)) entry <- entry[[key]]
    if (is.null(entry)) NA_character_ else as.character(entry)
  }, "")
}

paragraph <- function(...) writeLines(strwrap(paste0(...), exdent = 2))

# A list of names, cut short.
some <- function(names, most = 20) {
  paste0(toString(names[seq_len(min(most, length(names)))]), if (length(names) > most) " and more")
}

print_verification <- function(x) {
  for (notice in x$notices) paragraph("Note: ", notice)
  if (!is.null(x$certificate)) cat("VERIFIED; save_certificate() keeps the certificate\n")
  invisible(x)
}
