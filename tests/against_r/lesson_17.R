# Writes lesson_17.json. Run from the project's root: Rscript tests/against_r/lesson_17.R
library(splines)
mammals <- read.csv("data/mammals.csv")
workers <- read.csv("data/wage1.csv")
crash <- read.csv("data/mcycle.csv")

fits <- list(
  brains = lm(log(brain) ~ log(body), mammals),
  schooling = lm(log(wage) ~ educ + female, workers),
  in_dollars = lm(wage ~ educ + female + log(exper), workers),
  quadratic = lm(log(wage) ~ educ + female + exper + I(exper^2), workers),
  flexible = lm(log(wage) ~ educ + female + bs(exper, df = 5), workers),
  spline = lm(accel ~ bs(times, df = 10), crash)
)
answers <- lapply(fits, function(fit) list(
  estimates = unname(coef(fit)),
  errors = unname(sqrt(diag(vcov(fit)))),
  r_squared = summary(fit)$r.squared
))
answers$smearing <- mean(exp(resid(fits$schooling)))
answers$brain_at_20_kg <- c(exp(predict(fits$brains, list(body = 20), interval = "prediction")))
jsonlite::write_json(answers, "tests/against_r/lesson_17.json", digits = 10, auto_unbox = TRUE, pretty = TRUE)
