\name{separate}
\alias{separate}
\alias{print.hullproof_separate}
\alias{as.data.frame.hullproof_separate}
\title{Which Classes Can a Hyperplane Separate?}
\description{
For each pair of classes, finds a hyperplane between them or a point that their convex hulls share.
}
\usage{
separate(formula, data = NULL, one_vs_rest = FALSE, margin = FALSE, errors = FALSE,
         na.action = stats::na.omit, time_limit = NULL, threads = NULL)
}
\arguments{
\item{formula}{The labels on the left, and the coordinates on the right, where a matrix may stand.
  Each level of a factor is a coordinate, which is 1 or 0.}
\item{data, na.action}{As for \code{\link{model.frame}}.}
\item{one_vs_rest}{Whether to ask about each class against all the others.}
\item{margin}{Whether to find the squared distance between hulls that are apart.}
\item{errors}{Whether to bound the fewest points that any hyperplane gets wrong.}
\item{time_limit}{Seconds, after which the open questions are undecided.}
\item{threads}{The most threads to use.}
}
\value{
A list whose \code{results} each have \code{first}, \code{second}, \code{verdict}, and a
\code{hyperplane} or a \code{common_point}. The hyperplane's \code{weights} times a point, plus its
\code{bias}, are positive on the first class and negative on the second. Exact numbers are text,
such as \code{"5/2"}, and \code{lines} are numbers of rows. \code{as.data.frame} gives the table of
verdicts.
}
\examples{
found <- separate(Species ~ ., iris)
found
found$results[[1]]$hyperplane
}
