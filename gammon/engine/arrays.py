"""Array type aliases. mypy 0.961 cannot parse numpy's stubs, so it reads them as `Any`."""

import numpy as np
from numpy.typing import NDArray

BoardArray = NDArray[np.int8]  # the last axis has SLOT_COUNT checker counts
FloatArray = NDArray[np.floating]
IntegerArray = NDArray[np.integer]
Record = np.void  # one element of a structured dtype; kernels pass it as a pointer
RecordArray = NDArray[np.void]  # holds one Record; numba unboxes it far faster than a Record
