\name{prove}
\alias{prove}
\alias{print.hullproof_prove}
\title{Which Rectifier Layers Make the Classes Separable?}
\description{
Builds a network of at most two hidden layers that classifies every point, and certifies it.
}
\usage{
prove(formula, data = NULL, theorem = NULL, orthogonal = FALSE, hulls = FALSE,
      wide = FALSE, effort = 1, na.action = stats::na.omit, time_limit = NULL,
      threads = NULL, seed = 0)
}
\arguments{
\item{formula, data, na.action, time_limit, threads}{As for \code{\link{separate}}.}
\item{theorem}{The number of the theorem whose construction to use; by default the simplest that
  applies.}
\item{orthogonal}{Whether the layers are to be orthogonal, and so keep a share of each distance.}
\item{hulls}{Whether to certify the network on the whole hull of each part of a class.}
\item{wide}{Whether to seek a wide margin.}
\item{effort}{How many times as long to look for fewer units.}
\item{seed}{Of the search.}
}
\value{
A list with the \code{verdict}, which is \code{"separated"}, \code{"not-disjoint"},
\code{"hypothesis-fails"} or \code{"undecided"}; the \code{theorem}; \code{hidden_units}; the
\code{shared_points}, as pairs of rows with one point and two labels; and the checker's
\code{statements}. The network is in the certificate, which \code{\link{save_certificate}} keeps.
}
\examples{
prove(Species ~ ., iris)
}
