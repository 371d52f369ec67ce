"""Other libraries' algorithms, on our arrays."""

import numpy as np

import warpsmith as ws
from support import generator, need, run_script

ESTIMATORS = """
import sklearn
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.mixture import GaussianMixture

sklearn.set_config(array_api_dispatch=True)
x = np.random.default_rng(0).standard_normal((200, 6))
for fit in [
    lambda a: PCA(3, svd_solver="full").fit_transform(a),
    lambda a: PCA(3, svd_solver="covariance_eigh").fit_transform(a),
    lambda a: Ridge(solver="svd").fit(a, a[:, 0] - a[:, 3]).coef_,
    lambda a: GaussianMixture(2, init_params="random", random_state=0).fit(a).means_,
]:
    np.testing.assert_allclose(fit(ws.asarray(x)).get(), fit(x), 1e-6, 1e-9)
"""


def test_scikit_learn():
    need("sklearn")
    run_script(ESTIMATORS, SCIPY_ARRAY_API=1, WARPSMITH_DEVICE="cpu")


def chunks():
    host = generator().standard_normal((200, 6))
    need("warpsmith.dask")
    return host, need("dask.array").from_array(
        ws.asarray(host, device="cpu"), (50, 6), asarray=False
    )


def test_dasks_tall_svd():
    host, x = chunks()
    u, s, vh = need("dask").compute(*need("dask.array").linalg.svd(x))
    np.testing.assert_allclose((u * s @ vh).get(), host, 0, 1e-12)
