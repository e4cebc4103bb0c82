from PIL import Image

from harness.stories import Replay
from setsight.sources.folder import FolderSource


def test_a_palette_frame_is_doubted_as_in_solve(scene, reader, tmp_path):
    Image.fromarray(scene.picture[..., ::-1]).quantize(64, Image.Quantize.FASTOCTREE).save(tmp_path / "0.png")
    readings = []

    def read(picture):
        readings.append(reader.read(picture))
        return readings[-1]

    Replay(FolderSource(tmp_path).frames(), read)
    assert readings[0].cards == reader.read(tmp_path / "0.png").cards
