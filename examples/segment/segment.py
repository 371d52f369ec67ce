"""Finds the coins in a photograph, and paints each in its own colour.

python examples/segment/segment.py coins.png
"""

import sys

from skimage import data
from skimage.io import imsave

import warpsmith as ws
from warpsmith.scipy import ndimage

COLOURS = [[230, 80, 60], [60, 170, 90], [60, 120, 230], [240, 190, 40], [170, 90, 210]]


def segment(photograph: ws.Array) -> tuple[ws.Array, int]:
    smooth = ndimage.median_filter(photograph.astype(ws.float32), 5)
    # The light is uneven. An opening wider than any coin leaves only the background.
    raised = ndimage.white_tophat(smooth, 71)
    solid = ndimage.binary_opening(ndimage.binary_fill_holes(raised > 45), iterations=6)
    labels, count = ndimage.label(solid)
    return labels, count


def paint(photograph: ws.Array, labels: ws.Array) -> ws.Array:
    grey = photograph[..., None].astype(ws.float32)
    tinted = (grey + ws.asarray(COLOURS, ws.float32)[labels % len(COLOURS)]) / 2
    return ws.where(labels[..., None] > 0, tinted, grey).astype(ws.uint8)


def main(path: str) -> None:
    photograph = ws.asarray(data.coins())
    labels, count = segment(photograph)
    areas = ndimage.sum_labels(labels > 0, labels, ws.arange(1, count + 1))
    print(f"{count} coins, of {areas.min():.0f} to {areas.max():.0f} pixels, on {labels.device}")
    imsave(path, paint(photograph, labels).get())


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "coins.png")
