"""The matrices here are small, and NumPy's and SciPy's thread pools would only fight over them."""

import scipy.linalg  # noqa: F401 (loads the second pool, so that it is found)
from threadpoolctl import ThreadpoolController

one_thread = ThreadpoolController().wrap(limits=1, user_api="blas")
