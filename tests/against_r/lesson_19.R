# Records R's answers for lesson 19. From the repository's root, with jsonlite, mitools and
# sandwich installed:
#     Rscript tests/against_r/lesson_19.R
houses <- read.csv("data/duke_forest.csv")
houses$mentioned <- as.numeric(grepl("garage", houses$parking, ignore.case = TRUE))
houses$garage <- ifelse(houses$parking == "0 spaces", NA, houses$mentioned)
state <- read.csv("data/api_schools.csv")
survey <- read.csv("data/api_sample.csv")
means <- aggregate(score ~ meals, survey, mean)
means$schools <- aggregate(score ~ meals, survey, length)$score

record <- function(fit, covariance = vcov(fit)) {
  list(estimate = unname(coef(fit)), std_error = unname(sqrt(diag(covariance))))
}
weighted <- lm(score ~ meals, survey, weights = weight)

# Rubin's rules apply to any list of fits, so five slices of the state stand in for imputed tables.
fits <- lapply(split(state, seq_len(nrow(state)) %% 5), function(rows) lm(score ~ meals, rows))
pooled <- mitools::MIcombine(fits)

answers <- list(
  models = list(
    as_none = record(lm(price ~ area + mentioned, houses)),
    as_missing = record(lm(price ~ area + garage, houses)),
    low_scores_lost = record(lm(score ~ meals, state, school_type == "elementary" & score >= 600)),
    sampling_weights = record(weighted, sandwich::vcovHC(weighted, "HC1")),
    precision_weights = record(lm(score ~ meals, means, weights = schools))
  ),
  rubin = list(
    slopes = unname(sapply(fits, function(fit) coef(fit)[2])),
    errors = unname(sapply(fits, function(fit) sqrt(vcov(fit)[2, 2]))),
    pooled_error = sqrt(vcov(pooled)[2, 2])
  )
)
jsonlite::write_json(answers, "tests/against_r/lesson_19.json",
  digits = I(10), auto_unbox = TRUE, pretty = TRUE
)
