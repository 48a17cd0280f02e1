# Records R's answers for lesson 20. From the repository's root, with jsonlite installed:
#     Rscript tests/against_r/lesson_20.R
women <- transform(read.csv("data/whickham.csv"), died = as.integer(outcome == "Dead"))
wells <- transform(read.csv("data/wells.csv"),
  switched = as.integer(switch == "yes"), dist100 = distance / 100
)

record <- function(formula, data) {
  fit <- glm(formula, binomial, data, control = list(epsilon = 1e-14))
  table <- coef(summary(fit))
  list(
    estimate = table[, 1], std_error = table[, 2], log_likelihood = c(logLik(fit)),
    first_probabilities = head(fitted(fit))
  )
}

answers <- c(
  sapply(c("died ~ age", "died ~ smoker", "died ~ smoker + age"), record, women, simplify = FALSE),
  sapply("switched ~ dist100 + arsenic", record, wells, simplify = FALSE)
)
jsonlite::write_json(answers, "tests/against_r/lesson_20.json",
  digits = I(10), auto_unbox = TRUE, pretty = TRUE
)
