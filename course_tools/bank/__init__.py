"""Questions drawn from real data, for exams and practice. docs/bank.md is the guide."""
