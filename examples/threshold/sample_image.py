"""Write a photograph from scikit-image as a float32 .npy file, with a few dead pixels as NaN."""

import sys

import numpy as np
from skimage import data

image = data.camera().astype(np.float32)
image[np.random.default_rng(0).random(image.shape) < 0.01] = np.nan
np.save(sys.argv[1], image)
