import numpy as np
import pytest

from trkm_bench.solvers.linalg.schur import between_sets


@pytest.mark.parametrize("length", [2, 4])
def test_answers_of_the_wrong_length_are_refused(length):
    _, to_planes = between_sets(np.eye(5), np.ones(5), np.arange(2), np.arange(2, 5), 0.1)
    with pytest.raises(ValueError, match="shape"):
        to_planes(np.ones((1, length)))
