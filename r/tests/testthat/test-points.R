xor <- data.frame(x = c(0, 1, 0, 1), z = c(0, 1, 1, 0), y = c("a", "a", "b", "b"))

test_that("a hyperplane has the names of the columns, and separates", {
  found <- separate(Species ~ ., iris, errors = TRUE)
  expect_equal(as.data.frame(found)$verdict, c("separable", "separable", "overlapping"))
  expect_equal(as.data.frame(found)$errors_upper, c(0, 0, 1))
  plane <- found$results[[1]]$hyperplane
  expect_named(plane$weights, names(iris)[1:4])
  side <- as.matrix(iris[1:100, 1:4]) %*% as.numeric(plane$weights) + as.numeric(plane$bias)
  expect_equal(c(sign(side)), rep(c(1, -1), each = 50))
  expect_output(print(found), "150 points, 4 dimensions.*versicolor +virginica +overlapping")
})

test_that("each level is a coordinate, and a margin is exact", {
  found <- separate(y ~ f, data.frame(f = c("u", "v", "w"), y = c(0, 1, 1)), margin = TRUE)
  expect_equal(found$results[[1]]$margin_squared$lower, "3/2")
  expect_equal(as.data.frame(separate(y ~ ., xor, one_vs_rest = TRUE))$second[1], "the rest")
})

test_that("rows keep their numbers when others are incomplete", {
  found <- prove(y ~ x, data.frame(x = c(NA, 1, 2, 1), y = c(0, 0, 0, 1)))
  expect_equal(found$verdict, "not-disjoint")
  expect_equal(found$shared_points, list(c(2, 4)))
  expect_match(found$notices, "1 observation deleted")
})

test_that("a network is built and checked", {
  found <- prove(y ~ ., xor, hulls = TRUE)
  expect_equal(found$verdict, "separated")
  expect_output(print(found), "separated, by Theorem .*hidden units.*hulls.*VERIFIED")
  expect_equal(check(found)$statements, found$statements)
})

test_that("a certificate is tied to a file, and a false one is an error", {
  path <- save_certificate(separate(Species ~ ., iris), tempfile(fileext = ".json.gz"))
  write.csv(rbind(iris, NA), table <- tempfile(), row.names = FALSE)
  expect_error(check(path, data = table), "drop_incomplete=TRUE")
  expect_warning(tied <- check(path, table, drop_incomplete = TRUE, as = "float64"), "1 incomplete")
  expect_output(print(tied), "float64.*VERIFIED")
  write.csv(iris[-1, ], table, row.names = FALSE)
  expect_error(check(path, data = table, as = "float64"), "REJECTED: it is not about")
  forged <- separate(y ~ ., xor)
  forged$certificate <- sub('"1 1"', '"0 0"', forged$certificate, fixed = TRUE)
  expect_error(check(forged), "REJECTED")
})

test_that("bad input is named", {
  expect_error(separate(iris), "give a formula")
  expect_error(separate(y ~ 1, xor), "no terms")
  expect_error(separate(y ~ ., xor[0, ]), "no rows")
  expect_error(separate(y ~ ., xor, margin = "yes"), "margin must be TRUE or FALSE")
  expect_error(separate(y ~ ., rbind(xor, NA), na.action = na.pass), "row 5: x is NA")
  expect_error(prove(y ~ ., xor, threads = 0), "threads must be a whole number")
  expect_error(save_certificate(xor, tempfile()), "no certificate")
  expect_error(check(3), "certificate must be one path")
})
