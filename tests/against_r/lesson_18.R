# Lesson 18 in R. From the project's root: Rscript tests/against_r/lesson_18.R
bank <- read.csv("data/sex_discrimination.csv")
bank$male <- as.integer(bank$sex == "male")
bank$promoted <- as.integer(bank$decision == "promoted")
births <- read.csv("data/birthwt.csv")

table_of <- function(formula, data) {
  fit <- lm(formula, data)
  unname(cbind(coef(summary(fit)), confint(fit)))
}
power_at <- function(...) power.t.test(delta = 150, sd = 700, strict = TRUE, tol = 1e-9, ...)

set.seed(1)
resampled <- replicate(50000, {
  rows <- sample(nrow(births), replace = TRUE)
  cov(births$smoke[rows], births$bwt[rows]) / var(births$smoke[rows])
})

answers <- list(
  tables = list(
    "promoted ~ male" = table_of(promoted ~ male, bank),
    "bwt ~ smoke" = table_of(bwt ~ smoke, births),
    "bwt ~ ht" = table_of(bwt ~ ht, births),
    "bwt ~ lwt" = table_of(bwt ~ lwt, births)
  ),
  fisher = fisher.test(bank$sex, bank$decision)$p.value,
  bootstrap_interval = unname(quantile(resampled, c(0.025, 0.975))),
  power = power_at(n = 100)$power,
  needed = power_at(power = 0.8)$n
)
jsonlite::write_json(
  answers, "tests/against_r/lesson_18.json", digits = I(10), auto_unbox = TRUE, pretty = TRUE
)
