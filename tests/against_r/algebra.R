# Writes algebra.json. Run from the project's root: Rscript tests/against_r/algebra.R
fit <- lm(wage ~ educ + exper + tenure, read.csv("data/wage1.csv"))
covariances <- list(
  nonrobust = vcov(fit),
  HC0 = sandwich::vcovHC(fit, "HC0"),
  HC3 = sandwich::vcovHC(fit, "HC3")
)
answers <- lapply(covariances, function(covariance) list(
  covariance = c(covariance),
  staying = unname(unlist(car::deltaMethod(fit, "exper + tenure", vcov. = covariance)[1:2]))
))
answers$estimates <- unname(coef(fit))
answers$largest_hat_value <- max(hatvalues(fit))
answers$joint_f <- car::linearHypothesis(fit, c("exper", "tenure"))$F[2]
jsonlite::write_json(answers, "tests/against_r/algebra.json", digits = I(10), auto_unbox = TRUE, pretty = TRUE)
