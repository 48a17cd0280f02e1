# Records R's answers to the models in models.txt (data; formula; optional argument; its value).
# From the repository's root, with jsonlite and sandwich installed:
#     Rscript tests/fitting/r_real/record.R
icuSetCollate(locale = "en_US")
folder <- "tests/fitting/r_real"

# The generalised VIF, by its definition in Fox and Monette (1992).
generalised_vif <- function(model) {
  r <- cor(model.matrix(model)[, -1])
  sapply(unique(model$assign[-1]), function(term) {
    own <- model$assign[-1] == term
    det(r[own, own, drop = FALSE]) * det(r[!own, !own, drop = FALSE]) / det(r)
  })
}

record <- function(line) {
  fields <- strsplit(line, "; ")[[1]]
  case <- list(data = fields[1], formula = fields[2])
  if (length(fields) > 2) case[[fields[3]]] <- fields[4]
  data <- read.csv(file.path("data", paste0(case$data, ".csv")), na.strings = "", encoding = "UTF-8")
  if (case$data == "house_prices") data$waterfront <- as.logical(data$waterfront)
  model <- lm(as.formula(case$formula), data)
  estimate <- coef(model)
  covariance <- vcov(model)
  df <- model$df.residual
  if (!is.null(case$se)) covariance <- sandwich::vcovHC(model, type = case$se)
  if (!is.null(case$cluster)) {
    covariance <- sandwich::vcovCL(model, cluster = data[[case$cluster]], type = "HC1")
    df <- length(unique(data[[case$cluster]])) - 1
  }
  std_error <- unname(sqrt(diag(covariance))[names(estimate)])
  fit <- summary(model)
  expected <- list(
    table = list(
      term = I(names(estimate)), estimate = I(unname(estimate)), std_error = std_error,
      p_value = unname(2 * pt(-abs(estimate / std_error), df))
    ),
    summaries = list(
      r_squared = fit$r.squared, adj_r_squared = fit$adj.r.squared, sigma = fit$sigma,
      nobs = nobs(model)
    )
  )
  if (length(fields) == 2) {
    expected$summaries$statistic <- fit$fstatistic[["value"]]
    expected$summaries$df <- fit$fstatistic[["numdf"]]
    rows <- head(anova(model), -1)
    expected$anova <- list(
      term = rownames(rows), df = rows$Df, sum_sq = rows$`Sum Sq`, p_value = rows$`Pr(>F)`
    )
    # Predicting for every row sidesteps R's recomputing of mean(x) and sd(x) on new data.
    ends <- head(suppressWarnings(predict(model, data, interval = "prediction")), 3)
    expected$first_three_predictions <- unname(ends[, "fit"])
    expected$first_three_upper_limits <- unname(ends[, "upr"])
    several <- length(unique(model$assign)) > 2 && 0 %in% model$assign
    if (several && !anyNA(estimate) && kappa(cor(model.matrix(model)[, -1])) < 1e7) {
      expected$vif <- generalised_vif(model)
    }
  }
  case$expected <- expected
  jsonlite::toJSON(case, auto_unbox = TRUE, digits = I(11), na = "null")
}

answers <- sapply(readLines(file.path(folder, "models.txt")), record)
writeLines(answers, file.path(folder, "answers.jsonl"))
