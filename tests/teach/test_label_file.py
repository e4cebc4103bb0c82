import pytest

from setsight.errors import DatasetError
from setsight.game.words import STANDARD_WORDS
from setsight.teach.label_file import read_label_file


@pytest.mark.parametrize(
    ("text", "picture", "spot"),
    [
        ("a.jpg 3 2 blue striped heart", "a.jpg", 3),
        ("# mine\n\nmy photo 1.JPG #3: two blue striped heart  # sure\r\n", "my photo 1.JPG", 3),
        ('picture,card,label\n"a.jpg",3,"2 blue striped heart"\n,,', "a.jpg", 3),
        ("a.jpg;3;2;blue;striped;heart", "a.jpg", 3),
        ("a.jpg 310 52 2 blue striped heart", "a.jpg", (310, 52)),
        ("a.jpg 3 2 2-blue-striped-heart", "a.jpg", (3, 2)),
        ("a.jpg,0.31,0.5,2 blue striped heart", "a.jpg", (0.31, 0.5)),
        ("a.jpg;0,31;0,5;2 blue striped heart", "a.jpg", (0.31, 0.5)),
        ("a.jpg,310,52,2,blue,striped,heart", "a.jpg", (310, 52)),
        ('[{"file": "a.jpg", "cards": [[0.31, 0.5, "2 blue striped heart"]]}]', "a.jpg", (0.31, 0.5)),
    ],
)
def test_forms(tmp_path, text, picture, spot):
    (tmp_path / "labels").write_text(text, "utf-8-sig")
    (entry,) = read_label_file(tmp_path / "labels")
    assert (entry.picture, entry.spot) == (picture, spot)
    assert str(STANDARD_WORDS.parse(entry.label)) == "2 blue striped heart"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no labels"),
        ("\na.jpg 2 blue striped heart", "line 2"),
        ("a.jpg 3 2 blue heart", "line 1"),
        ('{"a.jpg": 3}', "not JSON of this form"),
        ('[{"file": "a.jpg",\n"cards": [],}]', "line 2 is not JSON"),
    ],
)
def test_mistakes(tmp_path, text, message):
    (tmp_path / "labels").write_text(text)
    with pytest.raises(DatasetError, match=message):
        read_label_file(tmp_path / "labels")
