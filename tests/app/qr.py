import cv2
import numpy as np

_HALVES = {"█": (255, 255), "▀": (255, 0), "▄": (0, 255), " ": (0, 0)}


def scanned(lines, halves=(0, 1)):
    """What a camera reads from a QR code that a terminal shows in white blocks on black."""
    rows = [[_HALVES[block][half] for block in line] for line in lines for half in halves]
    # OpenCV's other detector fails on about one good code in fifty.
    return cv2.QRCodeDetectorAruco().detectAndDecode(np.kron(rows, np.ones((6, 6))).astype(np.uint8))[0]
