\name{check}
\alias{check}
\alias{save_certificate}
\alias{print.hullproof_check}
\title{Keep a Certificate, and Check It Again}
\description{
\code{save_certificate} writes a result's proof. \code{check} verifies one, whether it comes from R,
Python or the command line. A false certificate is an error.
}
\usage{
save_certificate(x, file)

check(certificate, data = NULL, label = NULL, ignore = NULL, categorical = NULL,
      weights = NULL, successes = NULL, failures = NULL, drop_incomplete = FALSE,
      as = NULL, header = NULL, comments = NULL, decimal = NULL, threads = NULL)
}
\arguments{
\item{x}{A result of \code{\link{separation}}, \code{\link{separate}} or \code{\link{prove}}.}
\item{file}{A path. The file is compressed if that ends in \code{.gz}.}
\item{certificate}{Such a result, or the path of a certificate.}
\item{data}{The path of a table. The certificate must then be about its points.}
\item{label, ignore, categorical, weights, successes, failures}{The table's columns that have these
  uses, by name or by number. The label is the last by default.}
\item{drop_incomplete}{Whether to leave out rows with a missing value.}
\item{as}{\code{"float64"} rounds the table's decimals to doubles, which is what R holds.}
\item{header, comments, decimal}{Whether the first row names the columns, whether rows that start
  with \code{#} are comments, and the decimal mark. By default the cells decide.}
\item{threads}{The most threads to use.}
}
\value{
\code{check} gives a list with the \code{statements} that the certificate proves.
}
\examples{
certificate <- tempfile(fileext = ".json")
save_certificate(separate(Species ~ ., iris), certificate)
write.csv(iris, table <- tempfile(fileext = ".csv"), row.names = FALSE)
check(certificate, data = table, as = "float64")
}
