# R's answers for lesson 22. From the repository's root: Rscript tests/against_r/lesson_22.R
# The models are the lesson's, fitted to each file's first rows, since R can't repeat its splits.
library(glmnet)

# scikit-learn's scaler divides by n, and R's scale() by n - 1.
standardise <- function(x) scale(x) * sqrt(nrow(x) / (nrow(x) - 1))

meats <- unique(read.csv("data/meats.csv"))[1:120, ]
light <- svd(standardise(as.matrix(meats[grep("^x_", names(meats))])))
ridge <- light$v %*% (light$d / (light$d^2 + 1e-5) * crossprod(light$u, meats$fat - mean(meats$fat)))

players <- na.omit(read.csv("data/hitters.csv"))
records <- players[match("AtBat", names(players)):match("Errors", names(players))]
salaries <- cbind(records, log_salary = log(players$Salary))
full <- lm(log_salary ~ ., salaries)
searched <- step(lm(log_salary ~ 1, salaries), formula(full), direction = "forward", trace = 0)
exactly <- list(thresh = 1e-20)
lasso <- glmnet(records[1:60, ], salaries$log_salary[1:60], lambda = 0.05, control = exactly)

answers <- list(
  ridge = drop(ridge),
  lasso = drop(as.matrix(lasso$beta)) * apply(records[1:60, ], 2, sd) * sqrt(59 / 60),
  aic = AIC(full),
  bic = BIC(full),
  forward = as.list(coef(searched)[-1])
)
jsonlite::write_json(answers, "tests/against_r/lesson_22.json", digits = I(10), auto_unbox = TRUE)
