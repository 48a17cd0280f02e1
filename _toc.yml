# The book's contents. To drop a lesson, delete its line: links to it become plain text.
format: jb-book
root: notebooks/welcome
parts:
  - caption: Before you begin
    chapters:
      - file: notebooks/00-getting-started
  - caption: I. Lines
    chapters:
      - file: notebooks/01-correlation
      - file: notebooks/02-least-squares
      - file: notebooks/03-regression-table
      - file: notebooks/review-1
  - caption: II. Groups
    chapters:
      - file: notebooks/04-categorical-predictors
      - file: notebooks/05-parallel-slopes
      - file: notebooks/06-interactions
      - file: notebooks/review-2
  - caption: III. Many predictors
    chapters:
      - file: notebooks/07-regression-plane
      - file: notebooks/08-confounding
      - file: notebooks/09-collinearity
      - file: notebooks/10-effect-sizes
      - file: notebooks/11-anova
      - file: notebooks/review-3
  - caption: IV. Judgement
    chapters:
      - file: notebooks/12-choosing-a-model
      - file: notebooks/13-checking-a-model
      - file: notebooks/14-significance
      - file: notebooks/15-which-variables
      - file: notebooks/16-case-study
      - file: notebooks/review-4
  - caption: V. Going further
    chapters:
      - file: notebooks/17-logs-and-curves
      - file: notebooks/18-simulation
      - file: notebooks/19-missing-data
      - file: notebooks/20-yes-or-no
      - file: notebooks/21-logistic-models
      - file: notebooks/22-prediction
      - file: notebooks/algebra
      - file: notebooks/review-5
  - caption: For reference
    chapters:
      - file: notebooks/your-own-data
      - file: notebooks/r-to-python
      - file: notebooks/glossary
      - file: notebooks/data-catalogue
      - file: notebooks/reference
      - file: notebooks/credits
      - file: notebooks/for-instructors
