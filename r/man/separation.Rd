\name{separation}
\alias{separation}
\alias{print.hullproof_separation}
\alias{summary.hullproof_separation}
\title{Which Estimates of a Binomial Regression Diverge?}
\description{
A method for \code{\link{glm}} that fits nothing. It decides, in exact arithmetic, whether the
maximum likelihood estimates exist, and names the coefficients and the rows if they do not.
}
\usage{
separation(x, y, weights = NULL, start = NULL, etastart = NULL, mustart = NULL,
           offset = NULL, family = stats::binomial(), control = list(),
           intercept = TRUE, singular.ok = TRUE)
}
\arguments{
\item{x}{The model matrix, with its column for the intercept. Each double means its exact value.}
\item{y}{A factor, whose first level is failure; truth values; proportions; or
  \code{cbind(successes, failures)}.}
\item{weights}{A row of weight 0 is left out. Other weights do not change the answer.}
\item{start, etastart, mustart, offset, intercept}{As \code{glm} passes them. They do not change
  the answer.}
\item{family}{\code{binomial} or \code{quasibinomial}, with the link logit, probit, cloglog or
  cauchit.}
\item{control}{A list that may have \code{time_limit}, in seconds, and \code{threads}. \code{glm}
  makes it from its further arguments.}
\item{singular.ok}{Whether a term may be a combination of earlier ones.}
}
\value{
A list, to which \code{glm} adds its call, formula and model frame.
\item{outcome}{Whether there is separation.}
\item{verdict}{\code{"overlap"}, \code{"quasi-complete"} or \code{"complete"}.}
\item{estimates}{For each term \code{"finite"}, \code{"+inf"}, \code{"-inf"}, \code{"aliased"}, or
  \code{"infinite"} if it diverges and the data allows both signs. A term that is a combination of
  earlier ones to 11 digits is aliased, as in \code{glm}.}
\item{coefficients}{The same as 0, \code{Inf}, \code{-Inf}, \code{NA} and \code{Inf}.}
\item{perfectly_predicted}{The names of the rows whose fitted probability tends to 0 or 1.}
\item{statements, notices, certificate}{What the checker proved, what to know beside it, and the
  proof, which \code{\link{save_certificate}} keeps.}
}
\examples{
glm(am ~ factor(gear), binomial, mtcars, method = hullproof::separation)
}
