# Prints the answers of one of glm's methods on seeded models: Rscript models.R PACKAGE METHOD
arguments <- commandArgs(TRUE)
method <- getExportedValue(arguments[1], arguments[2])

for (seed in 1:30) {
  set.seed(seed)
  size <- 12 + 2 * seed
  data <- data.frame(
    a = sample(c("u", "v", "w"), size, TRUE), b = sample(c("p", "q"), size, TRUE),
    x = c(NA, sample(0:4, size - 1, TRUE)), y = rbinom(size, 1, 0.4),
    s = rbinom(size, 2, 0.2), f = rbinom(size, 2, 0.6), w = sample(0:3, size, TRUE)
  )
  fits <- list(
    interaction = glm(y ~ a * b, binomial, data, method = method),
    missing = glm(factor(y) ~ a * x + I(2 * x), binomial, data, method = method),
    sums = glm(y ~ a + b, binomial, data, contrasts = list(a = "contr.sum"), method = method),
    weights = glm(y ~ 0 + a + x, binomial("probit"), data, weights = w, method = method),
    counts = glm(cbind(s, f) ~ a * b, binomial, data, subset = s + f > 0, method = method)
  )
  for (model in names(fits)) {
    fit <- fits[[model]]
    estimates <- if (is.null(fit$estimates)) coef(fit) else fit$estimates
    cat(paste0(model, seed), fit$outcome, paste0(names(estimates), "=", estimates), sep = "\t")
    cat("\n")
  }
}
