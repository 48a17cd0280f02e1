"""The templates: a module for each lesson, and a function for each question."""
