"""Live pictures with sliders, one for each lesson's idea: `cu.explore.least_squares()`.

They work alike in JupyterLab and in the book. `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
