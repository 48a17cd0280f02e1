from tests.teach.conftest import kernels, warm

__all__ = ["kernels", "warm"]
