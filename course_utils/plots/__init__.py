"""Figures of fitted models and causal diagrams."""
