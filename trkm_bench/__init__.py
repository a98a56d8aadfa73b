"""Twin kernel machines as scikit-learn estimators, a fast grid search for them, and whole experiments."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Loaded on first use, so that `trkm-bench --help` and `stats` do not pay for numba and scikit-learn.
_HOMES = {
    **dict.fromkeys(["load_dataset", "open_run", "run"], "api"),
    **dict.fromkeys(["DataUnavailableError", "InputError", "NoResultsError"], "errors"),
    "CTSVM": "models.ctsvm",
    "ELM": "models.elm",
    "GBTSVM": "models.gbtsvm",
    "IFTSVM": "models.iftsvm",
    "LSTBSVM": "models.lstbsvm",
    "PathSearchCV": "search",
    "PinGTSVM": "models.pin_gtsvm",
    "PinSVM": "models.pin_svm",
    "RELSTSVM": "models.relstsvm",
    "RFLSTSVM": "models.rflstsvm",
    "RKMClassifier": "models.rkm",
    "RKMRegressor": "models.rkm",
    "RVFL": "models.rvfl",
    "SVM": "models.svm",
    "SVR": "models.svm",
    "TBSVM": "models.tbsvm",
    "TRKMClassifier": "models.trkm",
    "TRKMRegressor": "models.trkm",
    "TSVM": "models.tsvm",
    "TSVQR": "models.tsvqr",
    "TSVR": "models.tsvr",
    "WMLSRTBSVM": "models.wmrtbsvm",
    "WMRTBSVM": "models.wmrtbsvm",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
