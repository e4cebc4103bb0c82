from tests.fakes.panel import fake_pi

__all__ = ["fake_pi"]
