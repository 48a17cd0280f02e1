"""The explorers, one a module."""
