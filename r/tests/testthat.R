library(testthat)
library(hullproof)

test_check("hullproof")
