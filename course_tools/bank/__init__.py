"""Questions drawn from real data, for exams and practice. docs/exams.md is the guide."""
