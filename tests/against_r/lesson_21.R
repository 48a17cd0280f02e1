# Records R's answers for lesson 21. From the repository's root, with jsonlite and sandwich:
#     Rscript tests/against_r/lesson_21.R
resumes <- read.csv("data/resume.csv")
women <- read.csv("data/mroz.csv")
fit <- function(formula, data, family = binomial) {
  glm(formula, family, data, control = list(epsilon = 1e-14))
}

calls <- fit(received_callback ~ race + job_city + years_experience + honors, resumes)
named <- function(name) predict(calls, transform(resumes, race = name), type = "response")
work <- fit(inlf ~ kidslt6 + educ + age + exper + nwifeinc, women)
bigger <- fit(update(formula(work), ~ . + kidsge6 + city), women)
pairs <- outer(fitted(work)[women$inlf == 1], fitted(work)[women$inlf == 0], "-")
articles <- fit(art ~ ment + kid5, read.csv("data/biochemists.csv"), poisson)

answers <- list(
  calls = coef(calls),
  name_effect = mean(named("white") - named("black")),
  experience_effect = mean(dlogis(predict(calls))) * coef(calls)[["years_experience"]],
  by_city = coef(fit(received_callback ~ race * job_city, resumes)),
  work = coef(work),
  test_p_value = anova(work, bigger, test = "LRT")[2, "Pr(>Chi)"],
  auc = mean((pairs > 0) + (pairs == 0) / 2),
  articles = coef(articles),
  robust_errors = sqrt(diag(sandwich::vcovHC(articles, "HC0")))
)
jsonlite::write_json(answers, "tests/against_r/lesson_21.json",
  digits = I(10), auto_unbox = TRUE, pretty = TRUE
)
