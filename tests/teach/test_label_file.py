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
        ("sep=,\npicture,card,label\na.jpg,3,2 blue striped heart", "a.jpg", 3),
        ("sep=;\na.jpg;3;2 blue striped heart", "a.jpg", 3),
        ("My photos\n\nid,Label,Note,File name,Card\n7,2 blue striped heart,see b.jpg,a.jpg,3", "a.jpg", 3),
        ("shape\tfill\tcolour\tnumber\ty\tx\tfile\nheart\tstriped\tblue\t2.0\t52\t1,410\ta.jpg", "a.jpg", (1410, 52)),
        ("file;x;y;label\na.jpg;1.410;3,105E+02;2 blue striped heart", "a.jpg", (1410, 310.5)),
        ("file,where,what\na.jpg,3,2 blue striped heart", "a.jpg", 3),
        ("picture card label\nmy photo.jpg 3 2 blue striped heart", "my photo.jpg", 3),
        ('file,note,place,label\na.jpg,"bent, and\nsee b.jpg",3,2 blue striped heart', "a.jpg", 3),
        ('# mine,"all of them\nfile;place;label\n"a; b, c.jpg";3;2 blue striped heart', "a; b, c.jpg", 3),
        ("file,note,place,label\na.jpg,“bent” a bit,3,2 blue striped heart", "a.jpg", 3),
        ('file,note,place,label\na.jpg,"a “bent”, ""old"" , one",3,2 blue striped heart', "a.jpg", 3),
        ("file,note,place,label\n“a.jpg”,“bent, a bit”,3,“2 blue striped heart”", "a.jpg", 3),
        ("“my photo.jpg” 3 “2 blue striped heart”", "my photo.jpg", 3),
        ('file    , place, label\n"a.jpg" , 3    , 2 blue striped heart', "a.jpg", 3),
        ("a.jpg\t\t310\t52\t\t2 blue striped heart", "a.jpg", (310, 52)),
        ("# picture,y,x,label\na.jpg,52,310,2 blue striped heart", "a.jpg", (310, 52)),
        ('"my photo.jpg" 3 2 blue, striped, heart', "my photo.jpg", 3),
        ("index,file,place,label\n7,a.jpg,3,2 blue striped heart", "a.jpg", 3),
        ("index,file,card,label\n7,a.jpg,3,2 blue striped heart", "a.jpg", 3),
        ("index,file,x,y,label\n0,a.jpg,310,52,2 blue striped heart", "a.jpg", (310, 52)),
        ("label,index,file\n2 blue striped heart,3,a.jpg", "a.jpg", 3),
        ("file,place,x,y,label\na.jpg,3,310,52,2 blue striped heart", "a.jpg", (310, 52)),
        ("file,place,x,y,label\na.jpg,3,,,2 blue striped heart", "a.jpg", 3),
        ("file,x,y,count,color,pattern,shape\na.jpg,310,52,2,blue,striped,heart", "a.jpg", (310, 52)),
        ("file,x,top,number,color,fill,shape\na.jpg,10,52,2,blue,striped,heart", "a.jpg", (10, 52)),
        ("picture place number colour fill shape\na.jpg 310 52 2 blue striped heart", "a.jpg", (310, 52)),
        ("# picture place number colour fill shape\nmy photo.jpg 3 2 blue striped heart", "my photo.jpg", 3),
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
        ("photo 3 2 blue striped heart\na.jpg 3 2 blue striped heart", "line 1"),
        ("7,a.jpg,3,2 blue striped heart,bent", "line 1"),
        ("file,x,y,label\na.jpg,,5,2 blue striped heart", "line 2"),
        ("file\tx\ty\tlabel\na.jpg\t\t5\t2 blue striped heart", "line 2"),
        ("a.jpg,5,,2 blue striped heart", "line 1"),
        ("index,file,place,label\n7,a.jpg,,2 blue striped heart", "line 2"),
        ("picture y x label\na.jpg 52 310 2 blue striped heart", "line 1"),
        ('file,place,label,note\na.jpg,3,not a card,"bent\na.jpg,4,not a card,', "line 2 cannot be read as CSV"),
        ('file,place,label,note\na.jpg,3,not a card,"two\nlines"\na.jpg,4,blue', "line 4"),
        ("file,place,label", "no labels"),
        ("a.jpg 310 52 2 striped heart", "line 1"),
        ("file,x,y,number,colour,fill,shape\na.jpg,310,52,two,,striped,heart", "line 2"),
        ('[{"file": "", "cards": [[1, 1, "not a card"]]}]', 'the "file" of picture 1 is not'),
        ('{"a.jpg": 3}', "not JSON of this form"),
        ('[{"file": "a.jpg",\n"cards": [],}]', "line 2 is not JSON"),
    ],
)
def test_mistakes(tmp_path, text, message):
    (tmp_path / "labels").write_text(text)
    with pytest.raises(DatasetError, match=message):
        read_label_file(tmp_path / "labels")


def test_two_words_in_a_column_of_their_own_are_one_value(tmp_path):
    (tmp_path / "labels").write_text("file,place,number,color,fill,shape\na.jpg,3,2,light blue,striped,heart")
    assert read_label_file(tmp_path / "labels")[0].label == "2 light-blue striped heart"


def test_a_mistake_in_a_json_file_is_named_as_one_of_json(tmp_path):
    (tmp_path / "labels.json").write_text('// mine\n[{"file": "a.jpg", "cards": []}]')
    with pytest.raises(DatasetError, match="line 1 is not JSON"):
        read_label_file(tmp_path / "labels.json")
