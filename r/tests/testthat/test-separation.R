trial <- data.frame(dose = c(1, 2, 3, 4, 2, 5), marker = c(0, 0, 0, 0, 1, 1), cured = c(0, 1, 1, 0, 1, 1))
marker_diverges <- c("(Intercept)" = 0, dose = 0, marker = Inf)
cells <- data.frame(
  a = c("u", "u", "v", "v"), b = c("p", "q", "p", "q"), s = c(3, 2, 4, 0), f = c(1, 5, 2, 6)
)

test_that("the coefficient and the rows are named", {
  fit <- glm(cured ~ ., binomial, trial, method = hullproof::separation)
  expect_true(fit$outcome)
  expect_equal(coef(fit), marker_diverges)
  expect_equal(fit$perfectly_predicted, c("5", "6"))
  expect_output(print(fit), "quasi-complete separation.*2 of 6 rows \\(5, 6\\).*\\+inf.*VERIFIED")
  expect_equal(summary(fit)$estimate, c("finite", "finite", "+inf"))
  expect_output(print(update(fit, . ~ dose)), "overlap")
})

test_that("every form of the response gives the same answer", {
  for (y in list(trial$cured == 1, factor(trial$cured), factor(c("z", "a", "b", "z", "a", "b"), c("z", "a", "b")))) {
    expect_equal(coef(glm(y ~ dose + marker, binomial, trial, method = separation)), marker_diverges)
  }
  counted <- glm(cbind(s, f) ~ a * b, binomial, cells, method = separation)
  shares <- glm(s / (s + f) ~ a * b, binomial, cells, weights = s + f, method = separation)
  expect_equal(coef(counted), c("(Intercept)" = 0, av = 0, bq = 0, "av:bq" = -Inf))
  expect_equal(coef(shares), coef(counted))
  expect_equal(counted$perfectly_predicted, "4")
})

test_that("contrasts are R's", {
  sums <- list(a = "contr.sum", b = "contr.sum")
  fit <- glm(cbind(s, f) ~ a * b, binomial, cells, contrasts = sums, method = separation)
  expect_equal(coef(fit), c("(Intercept)" = -Inf, a1 = Inf, b1 = Inf, "a1:b1" = -Inf))
  fit <- glm(cbind(s, f) ~ 0 + a:b, binomial, cells, method = separation)
  expect_equal(unname(coef(fit)), c(0, 0, 0, -Inf))
})

test_that("weights of 0, subsets and missing values leave rows out", {
  more <- rbind(data.frame(dose = 3, marker = 1, cured = 0), trial)
  expect_false(glm(cured ~ ., binomial, more, weights = c(1e-300, rep(1, 6)), method = separation)$outcome)
  fits <- list(
    glm(cured ~ ., binomial, more, weights = c(0, 1:6), method = separation),
    glm(cured ~ ., binomial, more, subset = -1, method = separation),
    glm(cured ~ ., binomial, within(more, dose[1] <- NA), method = separation)
  )
  for (fit in fits) {
    expect_equal(coef(fit), marker_diverges)
    expect_equal(fit$perfectly_predicted, c("6", "7"))
  }
  expect_output(print(fits[[3]]), "1 observation deleted")
})

test_that("an offset, another link and a time limit change nothing", {
  expect_silent(fit <- glm(cured ~ ., binomial("probit"), trial, offset = dose, method = separation, time_limit = 600))
  expect_equal(coef(fit), marker_diverges)
})

test_that("the terms that glm drops are aliased", {
  data <- data.frame(a = c(.1, .7, .2, .5, .3, .4), b = c(.2, .6, .4, .5, .1, .4), y = c(0, 0, 1, 1, 1, 0))
  model <- y ~ a + b + I(a + b) + I(2 * a) + I(2 * (a + b))
  fit <- glm(model, binomial, data, method = separation)
  expect_equal(is.na(coef(fit)), is.na(coef(glm(model, binomial, data))))
  expect_false(fit$outcome)
  expect_match(fit$notices[1], "I(a + b) is a combination", fixed = TRUE)
  expect_error(glm(model, binomial, data, method = separation, singular.ok = FALSE), "singular")
})

test_that("the last bit of a double counts, and a sign can be open", {
  fit <- separation(cbind(one = 1, x = c(1, 1 + 2^-52, 5, -5)), c(0, 1, 1, 0))
  expect_equal(fit$verdict, "complete")
  fit <- separation(cbind(1, c(-1, 1)), c(0, 1))
  expect_equal(unname(fit$estimates), c("infinite", "+inf"))
  expect_true(all(is.infinite(coef(fit))))
})

test_that("one outcome alone is separation, unless the terms cannot follow it", {
  fit <- glm(y ~ 1, binomial, data.frame(y = c(0, 0, 0)), method = separation)
  expect_equal(coef(fit), c("(Intercept)" = -Inf))
  expect_equal(fit$verdict, "complete")
  expect_equal(coef(separation(cbind(x = c(9, 1, 2)), c(0, 1, 1), weights = 0:2)), c(x = Inf))
  expect_false(separation(cbind(x = c(-1, 2)), c(1, 1))$outcome)
})

test_that("bad input is named", {
  ask <- function(model, family = binomial, ...) glm(model, family, trial, method = separation, ...)
  expect_error(ask(cured ~ dose, poisson), "must be binomial")
  expect_error(ask(cured ~ dose, binomial("log")), "one of the links")
  expect_error(ask(dose ~ marker), "from 0 to 1")
  expect_error(ask(cured ~ log(marker)), "row 1: log(marker) is -Inf", fixed = TRUE)
  expect_error(ask(cbind(cured, 4 - dose) ~ marker), "row 6: failures cannot be negative")
  expect_error(ask(cbind(dose == 1, 0) ~ marker), "at least two observations")
  expect_error(ask(cured ~ 0), "no terms")
  expect_error(ask(cured ~ dose, time_limit = -1), "time_limit must be a number")
})
