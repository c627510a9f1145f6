"""Model-based testing: real code is led along the paths of a spec, and compared after each step."""

from xval.driving.coverage import Coverage
from xval.driving.divergence import Divergence
from xval.driving.interface import DriverError, refuses
from xval.driving.session import drive

__all__ = ["Coverage", "Divergence", "DriverError", "drive", "refuses"]
