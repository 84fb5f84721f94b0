import numpy as np
import pytest
import pywt
from kymatio.scattering2d.frontend.numpy_frontend import ScatteringNumPy2D
from scipy import stats
from skimage.feature import graycomatrix, graycoprops

from occupancy_ml.inference import Linear, Model, ModelError, Pipeline
from occupancy_ml.thermal import FrameClassifier
from occupancy_ml.thermal.classifier import FEATURES
from occupancy_ml.thermal.scattering import Scattering
from occupancy_ml.thermal.texture import glcm_features, wavelet_bands, wavelet_features
from occupancy_ml_tools.simulation.thermal import ThermalRoom


def picture(shape):
    return ThermalRoom(shape).frame([(0.3, 0.4)]) - 22


@pytest.mark.parametrize("shape", [(8, 8), (24, 32)])
def test_glcm_features_match_scikit_image(shape):
    image = picture(shape)
    levels = np.digitize(image, np.linspace(image.min(), image.max(), 6)[1:-1])
    matrix = graycomatrix(levels, [1], [0], levels=5, normed=True)
    names = ("contrast", "homogeneity", "correlation", "energy")
    np.testing.assert_allclose(glcm_features(image), [graycoprops(matrix, n).item() for n in names])


@pytest.mark.parametrize("wavelet", ["haar", "db2", "sym2"])
@pytest.mark.parametrize("shape", [(8, 8), (23, 32)])
def test_wavelet_bands_and_statistics_match_pywavelets(wavelet, shape):
    image = picture(shape)
    approximation, details = pywt.dwt2(image, wavelet)
    np.testing.assert_allclose(wavelet_bands(image, wavelet), [approximation, *details], atol=1e-9)
    bands = np.reshape([approximation, *details], (4, -1)).T
    shares = 100 * np.sum(bands**2, axis=0) / np.sum(bands**2)
    moments = [bands.mean(0), bands.var(0), stats.skew(bands), stats.kurtosis(bands, fisher=False)]
    expected = np.ravel([*moments, shares])
    np.testing.assert_allclose(wavelet_features(image, wavelet), expected, atol=1e-7)


@pytest.mark.parametrize(
    ("shape", "scales", "rotations"),
    [((8, 8), 2, 5), ((24, 32), 3, 5), ((21, 30), 2, 8), ((120, 160), 5, 5)],
)
def test_scattering_matches_kymatio(shape, scales, rotations):
    image = picture(shape)
    expected = ScatteringNumPy2D(scales, shape, rotations)(image)
    ours = Scattering(shape, scales, rotations)(image)
    np.testing.assert_allclose(ours, expected, rtol=1e-3, atol=1e-6)


def test_scattering_gives_the_papers_276_features():
    assert FEATURES["scattering"](picture((120, 160))).shape == (276,)


@pytest.mark.parametrize("name", FEATURES)
@pytest.mark.parametrize("shape", [(8, 8), (2, 160)])
def test_an_even_picture_has_finite_features(name, shape):
    assert np.isfinite(FEATURES[name](np.zeros(shape))).all()


GOOD = {"features": ["glcm"], "shape": [8, 8], "in_degrees": True, "counts": [0, 1]}
PIPELINES = {"count": Pipeline(4, [Linear(np.ones((4, 2)), np.zeros(2))])}


def test_a_models_description_survives_a_round_trip():
    model = Model("thermal", PIPELINES, GOOD)
    assert FrameClassifier.from_model(model).to_model().metadata == GOOD


@pytest.mark.parametrize(
    "fault",
    [
        {"features": ["sift"]},
        {"features": ["haar"]},
        {"features": [["glcm"]]},
        {"shape": [100_000, 100_000]},
        {"counts": [0, 1, 2]},
        {"counts": [0, 10**9]},
        {"in_degrees": None},
    ],
)
def test_a_model_that_does_not_add_up_is_refused(fault):
    with pytest.raises(ModelError, match="thermal counter"):
        FrameClassifier.from_model(Model("thermal", PIPELINES, GOOD | fault))
