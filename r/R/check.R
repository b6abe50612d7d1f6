# Certificates as files: keeping one, and checking it again.

path_of <- function(path, name = deparse(substitute(path))) {
  if (!is.character(path) || length(path) != 1 || is.na(path)) refuse(name, " must be one path")
  path.expand(path)
}

save_certificate <- function(x, file) {
  if (!is.list(x) || is.null(x[["certificate"]])) refuse("x holds no certificate")
  connection <- (if (endsWith(path_of(file), ".gz")) gzfile else base::file)(file, "wb")
  on.exit(close(connection))
  writeLines(x$certificate, connection, sep = "", useBytes = TRUE)
  invisible(file)
}

check <- function(certificate, data = NULL, label = NULL, ignore = NULL, categorical = NULL,
                  weights = NULL, successes = NULL, failures = NULL, drop_incomplete = FALSE,
                  as = NULL, header = NULL, comments = NULL, decimal = NULL, threads = NULL) {
  if (is.list(certificate)) {
    saved <- tempfile(fileext = ".json")
    on.exit(unlink(saved))
    certificate <- save_certificate(certificate, saved)
  }
  texts <- list(
    label = label, ignore = ignore, categorical = categorical, weights = weights,
    successes = successes, failures = failures, as = as,
    decimal = if (!is.null(decimal)) match.arg(decimal, c(".", ","))
  )
  options <- list(
    certificates = path_of(certificate), data = if (!is.null(data)) path_of(data),
    drop_incomplete = true_or_false(drop_incomplete),
    header = if (!is.null(header)) true_or_false(header),
    comments = if (!is.null(comments)) true_or_false(comments)
  )
  options <- c(options, lapply(Filter(length, texts), as.character), limits(threads = threads))
  found <- received(.Call(C_check, options))$certificates[[1]]
  if (!found$verified) refuse("REJECTED: ", found$rejection)
  structure(list(statements = as.character(found$statements)), class = "hullproof_check")
}

print.hullproof_check <- function(x, ...) {
  for (statement in x$statements) paragraph(statement)
  cat("VERIFIED\n")
  invisible(x)
}
